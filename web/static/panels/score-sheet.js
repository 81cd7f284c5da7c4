// The score sheet, and adding points to it by hand.

import { sendOnce } from "../commands.js";
import { button, html, small, toast } from "../dom.js";
import { dropDown, folded, textBox } from "../forms.js";
import { setState, sideLabel, state } from "../state.js";

// The sheet as a table. With room for only `most` columns, it shows those up to the one in play.
export function sheetTable({ columns, rows, notes }, most = Infinity) {
  const last = Math.max(columns.findIndex(({ is_now }) => is_now) + 2, most);
  const shown = (cells) => cells.slice(0, last).slice(-most);
  const heading = ({ heading, name, is_now }) =>
    html("th", { scope: "col", class: is_now && "now", title: name }, heading);
  const cell = ({ points, is_capped }) =>
    html("td", { class: points === null && "quiet" }, points ?? "–", is_capped && html("span", { class: "cut" }, "*"));
  const line = (row, n, own) =>
    html(
      "tr",
      {},
      n === 0 && html("th", { scope: "rowgroup", rowspan: own.length }, sideLabel(state.sides.get(row.side))),
      html("th", { scope: "row" }, row.label),
      shown(row.boxes).map(cell),
      html("td", { class: "total" }, row.total),
    );
  const sides = [...new Set(rows.map(({ side }) => side))];
  return html(
    "div",
    { class: "score-sheet", role: "group", "aria-label": "Score sheet", tabindex: 0 },
    html(
      "table",
      {},
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          html("th", { colspan: 2 }, "Round"),
          shown(columns).map(heading),
          html("th", { scope: "col" }, "Total"),
        ),
      ),
      sides.map((side) => html("tbody", {}, rows.filter((row) => row.side === side).map(line))),
    ),
    notes.map((note) => html("p", {}, small(note))),
  );
}

const OTHER = "Other"; // points that go straight to the total
const UNTYPED = { points: "1", why: "", row: "Side", column: "" };
export const typedPoints = { ...UNTYPED };

export const forgetTypedPoints = () => Object.assign(typedPoints, UNTYPED);

// The counter that the typed points go to: a box of the sheet, or else the side's `total`.
function counterFor(total) {
  const { sheet, counters } = state.game.scene;
  const row = sheet?.rows.find(({ side, label }) => side === total.side && label === typedPoints.row);
  const key = row?.boxes[sheet.columns.findIndex(({ name }) => name === chosenColumn(sheet))]?.counter;
  return counters.find((counter) => counter.key === key) ?? total;
}

const openColumns = ({ columns, rows }) =>
  columns.filter((_, n) => rows.every((row) => !isOpen(row) || row.boxes[n].counter));
const isOpen = (row) => row.boxes.some(({ counter }) => counter);

function chosenColumn(sheet) {
  const open = openColumns(sheet);
  return (open.find(({ name }) => name === typedPoints.column) ?? open.find(({ is_now }) => is_now)).name;
}

async function addPoints(total) {
  const points = Number(typedPoints.points.replace("−", "-"));
  if (!Number.isInteger(points) || !points) return toast("Write a whole number of points, such as 3 or -1.");
  const [{ key, value }, { why, column }] = [counterFor(total), typedPoints];
  // The next points are most likely for the round in play.
  Object.assign(typedPoints, { why: "", column: "" });
  if (!(await sendOnce({ do: "set-counter", key, value: value + points, why })))
    Object.assign(typedPoints, { why, column });
}

function whereTo(sheet) {
  const choose = (label, key, value, names) =>
    dropDown(
      label,
      value,
      names.map((name) => [name, name]),
      (name) => ((typedPoints[key] = name), setState({})),
    );
  const kinds = new Set([...sheet.rows.filter(isOpen).map(({ label }) => label), OTHER]);
  const rounds = openColumns(sheet).map(({ name }) => name);
  return [
    choose("Count them as", "row", typedPoints.row, [...kinds]),
    typedPoints.row === OTHER
      ? small("No cap cuts other points.")
      : choose("Won in", "column", chosenColumn(sheet), rounds),
  ];
}

// The folded form that adds to one of the `totals`, which are counters.
export function pointsByHand(totals) {
  const { sheet } = state.game.scene;
  const box = (label, key, attributes) =>
    textBox(label, typedPoints[key], () => {}, {
      oninput: ({ target }) => (typedPoints[key] = target.value),
      ...attributes,
    });
  const give = (total) =>
    button(["Add to ", sideLabel(state.sides.get(total.side))], () => addPoints(total), {
      "aria-disabled": `${state.tapsLocked}`,
    });
  return folded(
    "Add points by hand",
    { class: "aside" },
    html(
      "div",
      { class: "pairs" },
      box("Points", "points"),
      box("What for", "why", { maxlength: 200 }),
      sheet && whereTo(sheet),
      totals.map(give),
    ),
  );
}
