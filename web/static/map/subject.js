// What the game's question is about: which units, and which part of the table.

import { modelsOf, state } from "../state.js";

const unitOf = (piece) => state.pieces.get(piece)?.unit;
const distinct = (units) => [...new Set(units)].filter((unit) => state.units.has(unit));

// The units that a sentence names. "Scouts" is not named by "Wolf Scouts", nor a unit by its side's name.
function namedIn(sentence) {
  const isWordy = (letter) => /[\p{L}\p{N}]/u.test(letter ?? "");
  const found = [];
  for (const name of [...state.units.keys()].sort((a, b) => b.length - a.length)) {
    const at = sentence.indexOf(name);
    if (at < 0 || isWordy(sentence[at - 1]) || isWordy(sentence[at + name.length])) continue;
    if (!state.layout.sides.some(({ label }) => label === name)) found.push(name);
    sentence = sentence.replaceAll(name, "·");
  }
  return found;
}

const unitsOfChoices = (choices) => distinct(choices.map(({ unit, piece }) => unit ?? unitOf(piece)));

// The units that the question is about. A roll's other party is named in its detail.
export function askedAbout(question) {
  if (!question) return [];
  const words = `${question.prompt} ${question.dice || question.draw ? question.detail : ""}`;
  return distinct([...question.about.map(unitOf), ...namedIn(words)]);
}

export const legalChoices = () => (state.game.question?.choices ?? []).filter((choice) => !choice.why_not);

// The units that a tap would choose, or choose from.
export const offeredUnits = () => unitsOfChoices(legalChoices());

const around = ({ x, y }, radius) => [-radius, radius].map((by) => [x + by, y + by]);
const extentOf = (piece, place = piece) => around(place, Math.hypot(piece.base.width, piece.base.depth) / 2);

function extentOfMark({ shape, points, radius, piece, place }) {
  if (shape === "ghost") return state.pieces.has(piece) ? extentOf(state.pieces.get(piece), place) : [];
  return points.flatMap(([x, y]) => around({ x, y }, radius));
}

// The points that must be in view for the question. There are none if the player may need the whole table:
// to move, lift, place or measure something, or to throw dice.
export function pointsAskedAbout() {
  const { question, scene } = state.game;
  if (!question || question.kind === "move" || question.goals.length || question.thrown) return [];
  if (state.picked.length || state.placing || state.query) return [];
  if (scene.marks.some(({ shape, piece }) => shape === "ghost" && state.pieces.get(piece)?.removed)) return [];
  const [about, choosable] = [askedAbout(question), unitsOfChoices(question.choices)];
  // A lone unit's name, with plain buttons, may well be its turn to move.
  if (question.kind === "pick" && !question.about.length && !choosable.length && about.length < 2) return [];
  const ghosts = scene.marks.filter(({ shape, tone }) => shape === "ghost" && tone !== "plain");
  const marked = [...question.marks, ...ghosts];
  const badged = marked.filter(({ shape }) => shape === "badge").map(({ unit, piece }) => unit ?? unitOf(piece));
  const models = distinct([...about, ...choosable, ...badged]).flatMap(modelsOf);
  const points = [...models.flatMap((model) => extentOf(model)), ...question.marks.flatMap(extentOfMark)];
  return points.length ? [...points, ...ghosts.flatMap(extentOfMark)] : [];
}
