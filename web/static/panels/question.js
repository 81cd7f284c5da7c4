// What the game is asking, whichever game it is, and how it ended.

import { sendCommand } from "../commands.js";
import { demoMoves, demoThrows } from "../demo/hands.js";
import { answers, control, isAppsTurn } from "../dock/answers.js";
import { button, card, grow, html, rows, small } from "../dom.js";
import { folded } from "../forms.js";
import { offerPicture } from "../history/sharing.js";
import { rulesButton } from "../rulebook.js";
import { send } from "../server.js";
import { sideLabel, state } from "../state.js";
import { loopAdvice } from "./learning.js";
import { answerOffer, isGuest, isOthersResult, nextVisitor } from "./visitors.js";

// One of the camera's calls, with the buttons that overrule it.
export function callRow({ key, claim, rule, evidence, holds, close, by_players: byPlayers }) {
  const overruleButton = (label, says) =>
    button(label, () => sendCommand({ do: "overrule", key, holds: byPlayers && holds === says ? null : says }), {
      "aria-pressed": `${holds === says}`,
      "aria-label": `${claim}: ${label}`,
    });
  const whose = byPlayers ? "Your call. Tap it again for the camera's. " : close && "Check this at the table. ";
  return [
    grow(claim, " ", rule && rulesButton([rule]), small(whose && html("span", { class: "warn" }, whose), evidence)),
    overruleButton("Yes", true),
    overruleButton("No", false),
  ];
}

// The prompt, under the stage of the game that it belongs to.
const heading = (question, stage) =>
  html(
    "div",
    { class: "prompt" },
    small(
      [!question.prompt.startsWith(stage) && stage, question.approximate && "approximate: one tag"]
        .filter(Boolean)
        .join(" · "),
      " ",
      rulesButton(question.rules),
    ),
    html("h2", { "aria-live": "polite" }, question.prompt),
  );

// The question's card. Its prompt and its main controls keep their places, and what lies between them scrolls.
export function questionCard() {
  const { question, stage, token } = state.game;
  if (!question) return null;
  const side = state.sides.get(question.side);
  const theApp = isAppsTurn();
  const asksHands = theApp && !state.demo && question.kind === "move";
  const detail = question.detail && !(theApp && question.kind === "move") && html("p", {}, question.detail);
  const { main, list, first, next, last } = answers(question);
  const appsTurn = asksHands ? "Please put the app's models on the outlines." : "The app is playing this.";
  const moves = demoMoves();
  const middle = [
    theApp ? html("p", { class: "warn" }, appsTurn) : first,
    question.warnings.map((text) => html("p", { class: "notice" }, text)),
    moves ? html("div", { class: "with-hands" }, detail, moves) : detail,
    loopAdvice(),
    state.game.scene.hint && html("p", { class: "good" }, state.game.scene.hint),
    theApp ? folded("Answer for the app", { class: "aside", "data-key": token }, first, list, main, next, last) : next,
    demoThrows(),
    question.notes.length > 0 && rows(question.notes.map((note) => small(note))),
    !theApp && last,
    question.kind !== "call" &&
      question.calls.length > 0 &&
      folded("Overrule the camera", { class: "aside" }, rows(question.calls.map(callRow))),
  ];
  // Another kind of question gets new elements, which start at their tops. A tick keeps the place.
  const scrolling = (name, children) =>
    html("div", { class: ["stack scrolls", name], "data-key": `${question.type}:${stage}`, tabindex: "0" }, children);
  return html(
    "section",
    {
      class: ["card", list && !theApp && "listing"],
      id: "question",
      colour: side?.colour,
      "data-kind": question.kind,
      "data-type": question.type,
    },
    heading(question, stage),
    scrolling("middle", middle),
    scrolling("list", !theApp && list),
    html("div", { class: "stack main" }, !theApp && main),
  );
}

// The card that offers a fresh start to those who may play, in place of the game's question.
export const freshStartCard = () =>
  state.buttons?.leaving &&
  state.me?.may_play &&
  html(
    "section",
    { class: "card", id: "fresh-start" },
    html("h2", {}, "A game is under way. Start afresh?"),
    html(
      "div",
      { class: "pairs" },
      control("next-visitor", "Yes, start afresh", answerOffer(false), "primary"),
      control("stay", "Go on with this game", answerOffer(true)),
    ),
    small("If you start afresh, it is saved in Past games."),
  );

const playAgain = () => state.tapsLocked || send("/api/games/again", { token: state.game.token });

export const outcomeHeadline = ({ winner }) => (winner ? [sideLabel(state.sides.get(winner)), " wins"] : "A draw");

export function outcomeCard() {
  const { outcome } = state.game;
  if (!outcome) return null;
  return html(
    "section",
    { class: "card", id: "outcome" },
    isOthersResult() && small("The last game at this table. For a game of your own, choose Next visitor."),
    html("h2", { class: "reading" }, outcomeHeadline(outcome)),
    html("p", {}, outcome.reason),
    html(
      "div",
      { class: "pairs" },
      button("Share the result", () => state.tapsLocked || offerPicture(state.game.id), { class: "primary" }),
      html("a", { class: "button", href: `/games/${state.game.id}` }, "The battle report"),
      state.visit?.takes_turns
        ? control("next-visitor", "Next visitor", () => state.tapsLocked || nextVisitor())
        : control("again", "Play again", playAgain),
      !isGuest() && html("a", { class: "button", href: "/new" }, "Set up another"),
    ),
    state.game.characters.length + state.game.sitting_out.length > 0 &&
      html("a", { class: "button", href: "/campaign" }, "The campaign: after the battle"),
  );
}

const statusRow = ({ label, value, side, tone }) => [
  grow(sideLabel(state.sides.get(side), label)),
  html("span", { class: ["value", tone] }, value),
];

// A card for each group of the game's status rows, such as the side goals in hand.
export function statusGroupCards() {
  const all = state.game.scene.rows;
  const groups = new Set(all.map(({ group }) => group).filter(Boolean));
  return [...groups].map((title) => card(title, rows(all.filter(({ group }) => group === title).map(statusRow))));
}

// The card for the game's other status rows, and reminders of characters' rules and Oaths.
export function statusCard() {
  const reminders = state.game.characters
    .map(({ name, rules, oath }) => ({
      label: name,
      value: [...rules, oath && `sworn: ${oath}`].filter(Boolean).join(", "),
    }))
    .filter(({ value }) => value);
  const absent = state.game.sitting_out.map((label) => ({ label, value: "out of action: see Campaign", tone: "warn" }));
  const all = [...absent, ...reminders, ...state.game.scene.rows.filter(({ group }) => !group)];
  return all.length > 0 && card(null, rows(all.map(statusRow)));
}
