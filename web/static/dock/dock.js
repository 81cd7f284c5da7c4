// The dock at the foot of the dashboard: the latest roll or reading, and the question.

import { button, byId, grow, html } from "../dom.js";
import { isAskedAboutBases } from "../corrections/bases.js";
import { latestRollCard } from "../panels/dice.js";
import { freshStartCard, outcomeCard, questionCard } from "../panels/question.js";
import { readouts } from "../panels/readouts.js";
import { isUndoBarred } from "../panels/visitors.js";
import { setState, state } from "../state.js";
import { leadingControl } from "./answers.js";

export const isPlainThrow = () => state.game.question?.type === "plain-roll";
const showsQuestion = () => state.tab === "play" || (state.tab === "dice" && isPlainThrow());

let before = {};
let newest; // what changed last: the "roll", the "move" that is measured, or the "question"
let isPickedSinceRoll = false;

// Notes what is new in the game, so that what is older can give way to it.
export function noteNews({ latest_roll: roll, question_key: question, scene }) {
  const moves = scene.readouts.filter(({ unit }) => unit);
  const now = { roll, move: moves.map(({ unit, length }) => `${unit} ${length.toFixed(1)}`).join(), question };
  const isNew = (what) => now[what] && now[what] !== before[what];
  newest = Object.keys(now).find(isNew) ?? newest;
  isPickedSinceRoll = state.picked.length > 0 && !isNew("roll") && (isPickedSinceRoll || !before.picked);
  before = { ...now, picked: state.picked.length > 0 };
}

// Whether the last roll belongs beside the question.
// It would crowd out one that breaks in, a later measurement or the next dice.
function isRollNews() {
  const { question } = state.game;
  return newest !== "move" && !isPickedSinceRoll && !isAskedAboutBases() && !question?.thrown && !state.faces;
}

const rollCard = () => !isUndoBarred() && !state.buttons?.leaving && latestRollCard();

// The last roll, once it has left the dock.
export const olderRollCard = () => !isRollNews() && rollCard();

// The readings that are still news. The pointers' always are.
export const freshReadouts = () =>
  ["play", "table"].includes(state.tab) && readouts(({ unit }) => !unit || newest === "move");

// One line for the question, on the tabs that are about something else. A game's bare title asks nothing.
function reminder() {
  const { question, outcome, title } = state.game;
  if (!question || outcome || question.prompt === title) return null;
  return html(
    "section",
    { class: "line", id: "reminder", colour: state.sides.get(question.side)?.colour, "aria-label": "The question" },
    grow(question.prompt),
    leadingControl(question) || button("Answer", () => setState({ tab: "play", placing: null })),
  );
}

export function dockCards() {
  if (!showsQuestion()) return reminder();
  const roll = state.tab === "play" && isRollNews() && rollCard();
  return [html("div", { id: "result" }, roll), freshStartCard() || questionCard() || outcomeCard()];
}

// Keeps passing messages just above the dock, where they cover no answer.
export function keepToastsAboveDock() {
  const [dock, toast] = [byId("dock"), byId("toast")];
  const place = () => toast.style.setProperty("--dock-top", `${innerHeight - dock.getBoundingClientRect().top}px`);
  const sizes = new ResizeObserver(place);
  for (const each of [dock, byId("buttons")]) sizes.observe(each);
}

// What the dock is busy with, by which the style sheet shares out the screen.
export function dockState() {
  const dock = byId("dock");
  if (dock.querySelector(".main .pad, .main [data-key^='suit:'], #thrown")) return "dice";
  return dock.querySelector("#roll, .readout, #outcome") ? "result" : "plain";
}
