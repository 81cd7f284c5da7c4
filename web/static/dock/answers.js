// The controls that answer the game's question, sorted by how near to hand each must be.

import { sendAnswer, sendOnce } from "../commands.js";
import { takeRow, thrownDice } from "../dice/taking.js";
import { diceChoice } from "../dice/whose.js";
import { button, grow, html, rows, small } from "../dom.js";
import { folded } from "../forms.js";
import { showsButtons } from "../panels/buttons.js";
import { cardPad } from "../panels/cards.js";
import { dicePad } from "../panels/dice.js";
import { setState, sideLabel, sideOf, state } from "../state.js";

const FEW = 4; // so many choices all fit at the foot
const BRIEF = 25; // letters that fit in half a row

// A button that answers the question. `key` is the name that the three buttons' cursor knows it by.
export const control = (key, label, act, classes, attributes) =>
  button(label, act, {
    class: ["choice", classes, showsButtons() && state.buttons.cursor === key && "cursor"],
    "data-key": key,
    "aria-disabled": `${state.tapsLocked}`,
    ...attributes,
  });

export const isAppsTurn = () => state.game.automatic.includes(state.game.question?.side);
const choose = (choice, override = isAppsTurn()) => sendAnswer({ do: "pick", key: choice.key, override });
const named = ({ label, unit, piece }) => sideLabel(sideOf(unit ?? state.pieces.get(piece)?.unit), label);

// The function that answers for a tap on this model, if just one choice is about it, or else about its unit.
export function choiceAbout(item) {
  const offered = (item?.unit && !isAppsTurn() && state.game.question?.choices) || [];
  const own = offered.filter((choice) => choice.piece === item.id);
  const about = own.length ? own : offered.filter((choice) => choice.unit === item.unit);
  return about.length === 1 && !about[0].why_not ? () => choose(about[0]) : null;
}

const keyOf = (choice) => `pick:${choice.key}`;
const pickControl = (choice, label, classes, attributes) =>
  control(keyOf(choice), label, () => choose(choice), classes, attributes);
const offer = (choice, classes) => pickControl(choice, [named(choice), choice.detail && small(choice.detail)], classes);
const tick = (choice) => pickControl(choice, choice.label, null, { "aria-pressed": `${choice.look === "ticked"}` });
const isShort = ({ label, detail, unit }) => !detail && !unit && label.length < BRIEF;
const group = (look, controls) => controls.length > 0 && html("div", { class: look }, controls);

function offers(choices) {
  const isBrief = choices.length > 1 && choices.every(({ detail }) => detail.length < BRIEF);
  return group(
    isBrief ? "pairs offers" : "stack offers",
    choices.map((choice) => offer(choice)),
  );
}

const looking = ({ choices }, ...looks) =>
  choices.filter(({ why_not: whyNot, look }) => !whyNot && looks.includes(look));

// The one choice that is plainly the way forward, if the question has one.
function leadingChoice(question) {
  const legal = looking(question, "button");
  if (question.dice || question.draw || looking(question, "key").length) return null;
  // An offer to teach the camera must not take the weight off the game's own way forward.
  const own = legal.filter(({ key }) => !key.startsWith("learn:"));
  if (own.length === 1 && question.kind !== "wait" && !question.goals.length) return own[0];
  const isFreeTurn = !state.game.has_rules && question.side && !legal[0]?.unit && !legal[0]?.piece;
  return isFreeTurn ? legal[0] : legal.find(({ key }) => key === "learn:clear");
}

// The choices that are illegal, each with its reason and a way to allow it.
function refusals({ choices }) {
  const refusal = (choice) => [
    grow(named(choice), small(choice.why_not)),
    button("Allow", () => choose(choice, true), { "aria-label": `Allow ${choice.label} anyway` }),
  ];
  const illegal = choices.filter((choice) => choice.why_not);
  if (!illegal.length) return null;
  const list = rows(illegal.map(refusal));
  // With no legal unit to choose, the reasons are what a player needs to read.
  const isAside =
    illegal.length > FEW || choices.some(({ why_not: whyNot, unit, piece }) => !whyNot && (unit || piece));
  return isAside ? folded(`${illegal.length} that may not, and why`, { class: "aside" }, list) : list;
}

function rareChoices(question) {
  const rare = looking(question, "rare");
  const isPointedAt = showsButtons() && rare.some((choice) => keyOf(choice) === state.buttons.cursor);
  const attributes = { class: "aside", "data-key": isPointedAt ? "rare-open" : "rare", open: isPointedAt };
  return rare.length > 0 && folded("Other choices", attributes, offers(rare));
}

// The controls for a roll or a draw: by the app, by the camera, or with real dice or cards typed in.
function rollControls(question) {
  const { dice, draw, side, thrown } = question;
  const isTyping = state.faces || state.buttons?.faces;
  const [verb, noun, count] = draw ? ["Draw", "cards", draw.count] : ["Roll", "dice", dice.count];
  const roll = () => sendAnswer({ do: "roll" });
  const byApp = control("roll", `Let the app ${verb.toLowerCase()}`, roll);
  if (thrown && !isTyping)
    return { main: takeRow(question, control), first: thrownDice(question, control), spare: byApp };
  const useCamera = () => (thrown ? setState({ faces: null }) : sendOnce(diceChoice(side, "camera"), { faces: null }));
  const camera = (label) => dice?.sides <= 6 && (thrown ? state.faces : side) && control("camera", label, useCamera);
  if (isTyping || state.game.real_dice.includes(side) || question.type === "plain-roll") {
    const otherWays = html("div", { class: "line answers" }, camera("Use the camera"), byApp);
    return { main: [(draw ? cardPad : dicePad)(question, control), otherWays] };
  }
  const main = html(
    "div",
    { class: "line" },
    control("roll", count > 1 ? `${verb} ${count} ${noun}` : verb, roll, "primary grow"),
    control("real", `Real ${noun}`, () => setState({ faces: [] })),
    camera("Camera"),
  );
  return { main };
}

// Which controls stand at the foot (`main`), which in a `list` above it, and which `others` go with the detail.
function places(question) {
  const [legal, keys, leading] = [looking(question, "button"), looking(question, "key"), leadingChoice(question)];
  const except = (chosen) => legal.filter((each) => each !== chosen);
  if (question.dice || question.draw) return { ...rollControls(question), others: legal };
  const key = (choice) => pickControl(choice, choice.label);
  if (keys.length) return { main: group("pad", keys.map(key)), others: legal };
  if (leading && legal.length === 2 && legal.every(isShort))
    return {
      main: html("div", { class: "line answers" }, offer(except(leading)[0]), offer(leading, "primary")),
      others: [],
    };
  if (leading) return { main: offer(leading, "primary"), others: except(leading) };
  if (legal.length <= FEW && legal.every(({ detail }) => !detail)) return { main: offers(legal), others: [] };
  const done = legal.find(({ key }) => key === "done");
  return { list: offers(except(done)), main: done && offer(done, "way-out"), others: [] };
}

// The question's controls: the `main` ones, a `list` to choose from, and what goes `first`, `next` and `last` above them.
export function answers(question) {
  const { main, list, first, spare, others } = places(question);
  const ticks = group("ticks", looking(question, "ticked", "unticked").map(tick));
  // Choices share a row if they are plain, or must leave room for boxes to tick.
  const sharesRow = ticks || others.every(({ detail, unit }) => !detail && !unit);
  const row = [spare, ...(sharesRow ? others : []).map((choice) => offer(choice))].filter(Boolean);
  const next = [ticks, group("ticks", row), !sharesRow && offers(others)];
  return { main, list, first, next, last: [refusals(question), rareChoices(question)] };
}

// The leading choice as a button with no detail, for a tab that does not show the whole question.
export function leadingControl(question) {
  const choice = !isAppsTurn() && leadingChoice(question);
  return choice && pickControl(choice, named(choice), "primary");
}
