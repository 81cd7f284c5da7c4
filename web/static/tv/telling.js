// What the big screen says: what to do next, and what has just happened.

import { html, small } from "../dom.js";
import { showsButtons } from "../panels/buttons.js";
import { caption, throws } from "../panels/dice.js";
import { troubles } from "../panels/header.js";
import { verdict } from "../panels/question.js";
import { readouts } from "../panels/readouts.js";
import { state } from "../state.js";

const CHOICES_SHOWN = 4;
const THROWS_SHOWN = 4;

const say = (text, classes) => text && html("p", { class: classes }, text);

// A page of the three buttons' menu, the one that has the cursor.
function choices() {
  if (!showsButtons()) return state.game.question && !state.buttons?.leaving && small("Answer on your phone.");
  const { items, cursor } = state.buttons;
  const at = Math.max(
    items.findIndex(({ key }) => key === cursor),
    0,
  );
  const first = at - (at % CHOICES_SHOWN);
  const detail = (key) => state.game.question?.choices.find((choice) => `pick:${choice.key}` === key)?.detail;
  const row = ({ key, label }) =>
    html("li", { class: key === cursor && "cursor" }, label, key === cursor && detail(key) && small(detail(key)));
  const more = items.length - first - CHOICES_SHOWN;
  return html(
    "ul",
    { id: "choices" },
    items.slice(first, first + CHOICES_SHOWN).map(row),
    more > 0 && html("li", {}, small(`and ${more} more`)),
  );
}

function asked(question) {
  const { stage, automatic, scene } = state.game;
  const theApp = automatic.includes(question.side);
  const needsHands = question.kind === "move" && !state.demo;
  return [
    stage !== question.prompt && small(stage),
    html("h2", { colour: state.sides.get(question.side)?.colour, "data-key": "prompt" }, question.prompt),
    troubles().slice(0, 1),
    question.warnings.slice(0, 1).map((text) => say(text, "notice")),
    theApp && say(needsHands ? "Please put the app's models on the yellow outlines." : "The app is playing.", "warn"),
    readouts().slice(0, 1),
    say(scene.hint, "good") || (!theApp && say(question.detail)),
    !theApp && choices(),
  ];
}

export function whatNow() {
  const { question, outcome, title } = state.game;
  if (state.buttons?.leaving)
    return [
      html("h2", {}, "Start afresh for the next visitor?"),
      say(showsButtons() ? "This game will be saved." : "On your phone, choose More, and Next visitor."),
      choices(),
    ];
  if (outcome) return [html("h2", {}, verdict(outcome)), troubles().slice(0, 1), say(outcome.reason), choices()];
  return question ? asked(question) : [html("h2", {}, title), troubles().slice(0, 2), readouts()];
}

export const invitation = () => [
  small(state.game.stage),
  html("h2", {}, state.buttons.wired ? "Press any button to play" : "Move a model to play"),
  say("A camera above the table follows the models, measures every move and keeps the score."),
];

// The dice stay until the next thing is said.
export function lastRuling() {
  const log = state.game.log.filter(({ undone, kind }) => !undone && (kind !== "end" || state.replaying));
  const last = log.findLast(({ kind }) => kind !== "stage");
  if (!last) return null;
  const step = log.filter((entry) => entry.step === last.step);
  const rolls = step.filter(({ kind }) => kind === "roll");
  const isRuling = ({ kind, rules }) => kind === "ruling" && rules.length;
  const thrownAt = step.indexOf(rolls.at(-1));
  const [cause, effect] = [step.slice(0, thrownAt).findLast(isRuling), step.slice(thrownAt).find(isRuling)];
  const said = last.kind !== "end" && rolls.length ? [cause, effect ?? rolls.at(-1)].filter(Boolean) : [last];
  return html(
    "section",
    { class: "card", "data-key": `${last.step}`, "aria-label": "The last ruling" },
    rolls.length > 0 && throws(rolls.slice(-THROWS_SHOWN)),
    say(said.map(caption).join(" ")),
  );
}
