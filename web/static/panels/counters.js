// Counters: those that players keep as they go, points with their reasons, and corrections.

import { sendCommand, sendOnce } from "../commands.js";
import { button, card, grow, html, rows, stepper, toast } from "../dom.js";
import { folded, textBox } from "../forms.js";
import { sideLabel, sideOf, state } from "../state.js";

function counterRow({ key, label, value, least, most }) {
  const set = (value) => sendCommand({ do: "set-counter", key, value });
  if (least !== 0 || most !== 1) return [grow(label), stepper(label, value, [least, most], set)];
  const flip = () => sendOnce({ do: "set-counter", key, value: 1 - value });
  const yesOrNo = value ? "Yes" : "No";
  return [
    grow(label),
    button(yesOrNo, flip, {
      "aria-pressed": `${value === 1}`,
      "aria-label": `${label}: ${yesOrNo}`,
      "aria-disabled": `${state.tapsLocked}`,
    }),
  ];
}

const counterRows = (wanted) => rows(state.game.scene.counters.filter(wanted).map(counterRow));

export function countersCard() {
  const units = [...new Set(state.game.scene.counters.map((counter) => counter.unit))];
  const of = (unit) => counterRows((counter) => counter.unit === unit);
  const unitSection = (unit) => folded(sideLabel(sideOf(unit), unit), { "data-key": unit, class: "aside" }, of(unit));
  return units.length > 0 && card("Counters", of(null), units.filter(Boolean).map(unitSection));
}

// The counters of one model and its unit.
export function countersOf({ id, unit }) {
  const wanted = (counter) => counter.unit === unit && [null, id].includes(counter.piece);
  return state.game.scene.counters.some(wanted) && folded("Wounds and state", { class: "aside" }, counterRows(wanted));
}

const typed = { points: "1", why: "" };

async function addPoints({ key, value }) {
  const points = Number(typed.points.replace("−", "-"));
  if (!Number.isInteger(points) || !points) return toast("Write a whole number of points, such as 3 or -1.");
  const { why } = typed;
  typed.why = "";
  if (!(await sendOnce({ do: "set-counter", key, value: value + points, why }))) typed.why = why;
}

// The card for the counters that players keep, and for adding points by hand.
export function scoreSheetCard() {
  const scores = state.game.scene.counters.filter(({ kind }) => kind === "points");
  const box = (label, key, attributes) =>
    textBox(label, typed[key], () => {}, { oninput: ({ target }) => (typed[key] = target.value), ...attributes });
  const give = (score) =>
    button(["Add to ", sideLabel(state.sides.get(score.side))], () => addPoints(score), {
      "aria-disabled": `${state.tapsLocked}`,
    });
  return (
    scores.length > 0 &&
    card(
      null,
      counterRows(({ kind, unit }) => kind === "keep" && !unit),
      folded(
        "Add points by hand",
        { class: "aside" },
        html(
          "div",
          { class: "pairs" },
          box("Points", "points"),
          box("What for", "why", { maxlength: 200 }),
          scores.map(give),
        ),
      ),
    )
  );
}
