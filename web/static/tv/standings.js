// How the game stands, for the big screen's panel: the sheet, counters, goals, objectives, armies and latest events.

import { html } from "../dom.js";
import { caption, isRoll } from "../events.js";
import { sheetTable } from "../panels/score-sheet.js";
import { modelsOf, sideLabel, state } from "../state.js";
import { reversed } from "../values.js";
import { lastRoll, standingLog } from "./last-roll.js";
import { isAboutItsSide, keptCounters } from "./scoreboard.js";

const MOST_COLUMNS = 7; // of the score sheet
const MOST_SHEET_ROWS = 6;
const MOST_COUNTERS_ON_BOARD = 2; // for each of two sides
const [FEW_EVENTS, MOST_EVENTS] = [5, 12];

const clipped = (...words) => html("span", { class: "clipped" }, words);
const sum = (numbers) => numbers.reduce((total, number) => total + (number ?? 0), 0);
const statusRows = () => state.game.scene.rows ?? []; // a replay has none

// A side's rows of the sheet, added up into one.
function rowOfTotals(side, rows) {
  const boxAt = (_, column) => {
    const boxes = rows.map((row) => row.boxes[column]);
    const points = boxes.map((box) => box.points);
    return {
      points: points.every((each) => each === null) ? null : sum(points),
      is_capped: boxes.some((box) => box.is_capped),
    };
  };
  return { side, label: "", boxes: rows[0].boxes.map(boxAt), total: sum(rows.map(({ total }) => total)) };
}

// The score sheet. One that would be too tall has a row for each side.
export function scoreSheet() {
  const { sheet } = state.game.scene;
  if (!sheet) return null;
  const rowsOf = (side) => sheet.rows.filter((row) => row.side === side);
  const sides = [...new Set(sheet.rows.map(({ side }) => side))];
  const rows = sheet.rows.length > MOST_SHEET_ROWS ? sides.map((side) => rowOfTotals(side, rowsOf(side))) : sheet.rows;
  return sheetTable({ ...sheet, rows }, MOST_COLUMNS);
}

export const countersFitOnBoard = () =>
  state.layout.sides.length <= 2 &&
  state.layout.sides.every((side) => keptCounters(side).length <= MOST_COUNTERS_ON_BOARD);

// The counters that the scoreboard has no room for, each with every side's value.
export function counters() {
  if (countersFitOnBoard()) return null;
  const kept = state.layout.sides.map((side) => [side, keptCounters(side)]);
  const line = ({ name }, n) =>
    html(
      "li",
      {},
      clipped(name),
      kept.map(([side, own]) => html("b", {}, sideLabel(side, `${own[n].value}`))),
    );
  return html("ul", { "aria-label": "Counters" }, kept[0][1].map(line));
}

const isAboutAPiece = ({ label }) => state.units.has(label) || state.layout.pieces.some(({ name }) => name === label);
const otherRows = () => statusRows().filter((row) => !row.group && !isAboutItsSide(row));

// What bears on the whole game, such as how near each side is to winning, and the side goals that each holds.
export const goals = () => [
  otherRows()
    .filter((row) => !state.game.outcome && !isAboutAPiece(row))
    .map(({ label, value, side }) => html("p", {}, sideLabel(state.sides.get(side), `${label}: `), value)),
  state.layout.sides.map((side) => {
    const held = statusRows().filter((row) => row.group && row.side === side.name);
    return held.length > 0 && html("p", {}, sideLabel(side, `Goals: ${held.map(({ label }) => label).join(" · ")}`));
  }),
];

// Each objective, in its holder's colour.
export function objectives() {
  const chip = ({ name, held_by: holder, holder_in_doubt: inDoubt }) => {
    const side = state.sides.get(holder);
    return html("li", { class: "clipped", colour: side?.colour }, sideLabel(side, inDoubt ? `${name}?` : name));
  };
  const all = state.live.objectives.filter(({ name }) => name);
  return all.length > 0 && html("ul", { "aria-label": "Objectives" }, all.map(chip));
}

// Whether a unit has no part in the game so far, as with the trays that are kept for reinforcements.
function isSpare({ name, models }) {
  const pieces = models.map((id) => state.pieces.get(id));
  if (modelsOf(name).length) return false;
  if (state.replaying) return !pieces.some(({ removed }) => removed);
  return !statusRows().some(({ label }) => label === name || pieces.some((piece) => piece.name === label));
}

// A bar for each side, of how many of its models are on the table.
export function armies() {
  const line = (side) => {
    const units = state.layout.units.filter((unit) => unit.side === side.name && !isSpare(unit));
    const all = sum(units.map(({ models }) => models.length));
    const standing = units.flatMap(({ name }) => modelsOf(name)).filter(({ removed }) => !removed).length;
    return html(
      "li",
      { colour: side.colour },
      clipped(sideLabel(side)),
      html("progress", { max: all || 1, value: standing, "aria-label": `${side.label}'s models on the table` }),
      html("span", {}, `${standing} of ${all}`),
    );
  };
  return (
    state.layout.units.length > 0 && [
      html("h3", {}, "Models on the table"),
      html("ul", {}, state.layout.sides.map(line)),
    ]
  );
}

// What the game says of each unit or model, such as its hits, until there are events enough to fill the panel.
export const unitStates = () =>
  latestEvents().length < FEW_EVENTS &&
  otherRows()
    .filter(isAboutAPiece)
    .map(({ label, value, side, tone }) =>
      html(
        "li",
        {},
        clipped(sideLabel(state.sides.get(side), label)),
        html("span", { class: ["clipped", tone] }, value),
      ),
    );

// The latest events, newest first, but for those that the card of the last roll tells.
export function latestEvents() {
  const told = lastRoll()?.step;
  const isNews = (event) =>
    event.kind === "end" ? state.replaying : event.kind !== "stage" && !isRoll(event) && event.step !== told;
  return reversed(standingLog().filter(isNews).slice(-MOST_EVENTS)).map((event) =>
    html("li", { colour: state.sides.get(event.side)?.colour }, caption(event)),
  );
}
