// Counters: those that players keep as they go, points with their reasons, and corrections.

import { sendCommand, sendOnce, showLock } from "../commands.js";
import { lazyFold } from "../dashboard/lazy-fold.js";
import { button, card, grow, html, rows, steadyCard, stepper } from "../dom.js";
import { sideLabel, sideOf, state } from "../state.js";
import { pointsByHand, sheetTable, typedPoints } from "./score-sheet.js";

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
  const of = (unit) => counterRows((counter) => counter.unit === unit && counter.kind !== "box" && !counter.group);
  const unitSection = (unit) => lazyFold(unit, sideLabel(sideOf(unit), unit), () => of(unit));
  return units.length > 0 && card("Counters", of(null), units.filter(Boolean).map(unitSection));
}

// The counters of one model and its unit.
export function countersOf({ id, unit }) {
  const wanted = (counter) => !counter.group && counter.unit === unit && [null, id].includes(counter.piece);
  return (
    state.game.scene.counters.some(wanted) && lazyFold("fold:wounds", "Wounds and state", () => counterRows(wanted))
  );
}

const sheetCard = steadyCard();

// The card for the score sheet, the counters that players keep, and adding points by hand.
export function scoreSheetCard() {
  const { counters, sheet } = state.game.scene;
  const totals = counters.filter(({ kind }) => kind === "points");
  if (!totals.length) return null;
  const shown = sheetCard([state.layout, counters, JSON.stringify([sheet, typedPoints])], () => [
    html("div", {}, sheet && sheetTable(sheet)),
    counterRows(({ kind, unit }) => kind === "keep" && !unit),
    pointsByHand(totals),
  ]);
  showLock(shown);
  return shown;
}
