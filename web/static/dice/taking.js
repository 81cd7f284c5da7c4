// The dashboard's controls for thrown dice: taking them, settling a doubt and correcting a die.

import { sendAnswer, sendOnce } from "../commands.js";
import { button, html, small } from "../dom.js";
import { setState, state } from "../state.js";
import { die, FACES } from "./faces.js";
import { askedOf, diceTray, diePicture, EARLY, hindrance, pointedDice } from "./thrown.js";

// Opens a die's corrections, or with `null` closes them. The keyboard's focus follows.
export function tapDie(key) {
  const before = state.tappedDie;
  setState({ tappedDie: key });
  const tapped = [...document.querySelectorAll("[data-die]")].find(({ dataset }) => dataset.die === before);
  const next = key ? document.getElementById("one-die") : (tapped ?? document.querySelector('[data-key="take"]'));
  next?.focus({ preventScroll: !key });
}

// Takes back a roll that the camera read, and opens the corrections of a die that showed this face, if one is given.
export function correctTaken(face) {
  if (face && !confirm("Take this roll back, to correct the die?")) return;
  sendOnce({ do: "undo" }, { wrongFace: face, tab: "play" });
}

// What may be said of one die. `control` makes a button that the three buttons' cursor knows.
function answersFor({ key, face, counts, doubt, symbol }, control) {
  const fix = (name, label, said, classes) =>
    control(name, label, () => (sendOnce({ do: "fix-die", key, ...said }), tapDie(null)), classes);
  const line = (...answers) => html("div", { class: "line answers" }, answers);
  const [count, omit] = [fix("count", "Count it", { counts: true }), fix("omit", "Leave it out", { counts: false })];
  if (doubt === "nudge") return line(count, omit);
  const close = state.tappedDie === key && button("Close", () => tapDie(null));
  if (!counts) return line(count, close);
  const meanings = [6, 1].filter((each) => (symbol || doubt === "symbol") && each !== face);
  const symbols = meanings.map((each) => fix(`symbol:${each}`, `Symbol is ${each}`, { symbol: each }));
  const faces = FACES.map((each) => fix(`shows:${each}`, die(each), { face: each }));
  return [html("div", { class: "pad" }, faces), line(symbols, omit, close)];
}

// The one die that is asked about or being corrected, with its picture.
function oneDie(control) {
  const [pointed, ...more] = pointedDice();
  if (!pointed || more.length) return null;
  return html(
    "div",
    { id: "one-die", role: "group", "aria-labelledby": "asked-of-die", tabindex: "-1", "data-key": pointed.key },
    diePicture(pointed),
    html("p", { id: "asked-of-die" }, askedOf(pointed)),
    answersFor(pointed, control),
  );
}

const tappableDice = () =>
  diceTray((drawn, { key }) =>
    button(drawn, () => tapDie(state.tappedDie === key ? null : key), {
      "data-die": key,
      "aria-expanded": `${state.tappedDie === key}`,
    }),
  );

// What the camera has read so far, and the button that takes it. The row keeps its height as the dice come in.
export function takeRow({ thrown }, control) {
  const isReady = !thrown.why_not;
  const take = control("take", "Take", () => isReady && sendAnswer({ do: "take-dice" }), isReady && "primary");
  if (!isReady) take.setAttribute("aria-disabled", "true");
  return html(
    "div",
    { id: "thrown", class: "line taking", "data-key": "thrown" },
    html("p", { class: ["grow", !isReady && "warn"], role: "status" }, thrown.says),
    take,
    control("real", "Type", () => setState({ faces: [], tappedDie: null })),
  );
}

// The dice that the camera has read, under the one that is asked about.
export const thrownDice = ({ thrown }, control) =>
  html(
    "div",
    { class: "stack thrown-dice", "data-key": "thrown-dice" },
    html("div", { class: "stack" }, oneDie(control)),
    tappableDice(),
    small(thrown.early && `${EARLY} `, hindrance(thrown) || "Tap a die to correct it."),
  );
