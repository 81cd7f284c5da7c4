// Correcting an untagged model: which unit it is in, which model it is, and where its base is.

import { sendCommand } from "../commands.js";
import { button, html, small } from "../dom.js";
import { dropDown } from "../forms.js";
import { setState, sideLabel, sideOf, state } from "../state.js";

const MOST_CHIPS = 4;
const QUESTIONS = ["look-alikes", "model-returned", "spare-base", "model-vanished"];

export const isAskedAboutBases = () => QUESTIONS.includes(state.game.question?.type);

const untaggedModels = () => [...state.pieces.values()].filter((each) => each.bare && !each.removed);
const hasSameBase = (one, other) => JSON.stringify(one.base) === JSON.stringify(other.base);
const unitsOf = (pieces) => [...new Set(pieces.map(({ unit }) => unit))];

// The model's id is about to mean another base, so it does not stay picked.
function correct(command) {
  sendCommand(command);
  setState({ placing: null, picked: [], measured: null, query: null, queryResult: null });
}

const chipRow = (label, chips) =>
  chips.length > 0 &&
  html("div", { role: "group", "aria-label": label }, small(label), html("div", { class: "chips" }, chips));

// A button for each unit with bases like this model's, its own side's first, and a list of any others.
function unitChoices(piece) {
  const assign = (unit) => unit && correct({ do: "assign", piece: piece.id, unit });
  const others = untaggedModels().filter(({ unit }) => unit !== piece.unit);
  const alike = others.filter((each) => hasSameBase(each, piece));
  const likely = unitsOf([...alike.filter(({ side }) => side === piece.side), ...alike]).slice(0, MOST_CHIPS);
  const rest = unitsOf(others).filter((unit) => !likely.includes(unit));
  return [
    chipRow(
      "This model is in",
      likely.map((unit) => button(sideLabel(sideOf(unit), unit), () => assign(unit))),
    ),
    rest.length > 0 &&
      dropDown(
        likely.length ? "Or in" : "This model is in",
        "",
        [["", "…"], ...rest.map((unit) => [unit, unit])],
        assign,
      ),
  ];
}

// A button for each model of its unit that has something of its own, such as a leader or a wounded one.
function modelChoices(piece) {
  const models = untaggedModels().filter(
    (each) => each.unit === piece.unit && each.distinct && hasSameBase(each, piece),
  );
  const identify = ({ id, name }) => button(name, () => correct({ do: "identify", piece: piece.id, model: id }));
  return chipRow("This one is", models.map(identify));
}

// Buttons that turn its unit. Only a round base can face any way: an oblong one has two, and a square one four.
function turnChoices({ id, unit, base }) {
  const turn = (label, by) => button(label, () => sendCommand({ do: "turn", piece: id, by }));
  const about = turn("About", 180);
  if (base.width !== base.depth) return chipRow(`Turn ${unit}`, [about]);
  const step = base.shape === "rect" ? 90 : 45;
  return chipRow(`Turn ${unit}`, [turn("↺ Left", step), turn("↻ Right", -step), about]);
}

// The controls that say whose an untagged model's base is, and which way it faces. Any other piece has none.
export const baseChoices = (piece) =>
  piece?.bare &&
  piece.x !== null &&
  !state.game.outcome && [modelChoices(piece), unitChoices(piece), turnChoices(piece)];

// Those controls for a model that was tapped on the map, with the one that places it by hand.
export function baseCorrections(item) {
  const piece = state.pieces.get(item.id);
  if (!piece?.bare || state.game.outcome) return null;
  if (state.placing) return html("p", { class: "warn" }, `Now tap where the base of ${piece.name} is.`);
  return html(
    "div",
    { class: "stack", id: "base" },
    baseChoices(piece),
    button("Its base is somewhere else", () => setState({ placing: piece.id })),
  );
}
