// A unit as one shape: its bases with a margin, and the ground between neighbours. It never takes in a stranger.

import { svg } from "../dom.js";
import { modelsOf, sideOf, state } from "../state.js";

export const MARGIN = 0.22; // inches round each base
const NEIGHBOURLY = 2.2; // inches between bases
const FURTHEST = 8; // inches: a model beyond this stands apart
const TOUCHING = 0.8; // inches
const TINTS = [0.27, 0.55, 0.04, 0.42];
const THREAD = 0.12; // half the width of what ties a straggler to the rest

const radiusOf = ({ base }) => Math.min(base.width, base.depth) / 2;
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) - radiusOf(a) - radiusOf(b);

// A function that gives the point so far ahead of a place and to its left, as a path writes it.
const from =
  ({ x, y }, angle) =>
  (ahead, left) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return `${(x + ahead * cos - left * sin).toFixed(2)} ${(y + ahead * sin + left * cos).toFixed(2)}`;
  };

// Every part runs anticlockwise, so that together they fill as one.
function widened(model) {
  const at = from(model, (model.heading * Math.PI) / 180);
  const [deep, wide] = [model.base.depth / 2 + MARGIN, model.base.width / 2 + MARGIN];
  if (model.base.shape === "rect")
    return `M${at(deep, wide)} ${at(-deep, wide)} ${at(-deep, -wide)} ${at(deep, -wide)}Z`;
  // Quarters, since rounding the ends of a half would shift its centre.
  const arc = `A${deep.toFixed(2)} ${wide.toFixed(2)} ${model.heading.toFixed(0)} 0 1 `;
  return `M${[at(deep, 0), at(0, wide), at(-deep, 0), at(0, -wide), at(deep, 0)].join(arc)}Z`;
}

function bridge(a, b, halfWidthAt) {
  const [start, end] = [a, b].map((model) => from(model, Math.atan2(b.y - a.y, b.x - a.x)));
  const [near, far] = [a, b].map(halfWidthAt);
  return `M${start(0, -near)} ${end(0, -far)} ${end(0, far)} ${start(0, near)}Z`;
}

function standsBetween(piece, a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const along = ((piece.x - a.x) * dx + (piece.y - a.y) * dy) / (dx * dx + dy * dy);
  const aside = Math.hypot(a.x + along * dx - piece.x, a.y + along * dy - piece.y);
  return along > 0 && along < 1 && aside < Math.max(radiusOf(a), radiusOf(b)) + radiusOf(piece) / 2;
}

// The path of some models' shape, which keeps clear of the `strangers`.
function shapeOf(models, strangers) {
  const pairs = models.flatMap((a, n) => models.slice(n + 1).map((b) => ({ a, b, apart: gap(a, b) })));
  const groups = new Map(models.map((model) => [model, model]));
  const parts = models.map(widened);
  for (const { a, b, apart } of pairs.filter(({ apart }) => apart < FURTHEST).sort((p, q) => p.apart - q.apart)) {
    const [ours, theirs] = [groups.get(a), groups.get(b)];
    if (apart < NEIGHBOURLY && !strangers.some((piece) => standsBetween(piece, a, b)))
      parts.push(bridge(a, b, (model) => radiusOf(model) + MARGIN));
    else if (ours !== theirs) parts.push(bridge(a, b, () => THREAD));
    if (ours !== theirs) groups.forEach((group, model) => group === theirs && groups.set(model, ours));
  }
  return parts.join("");
}

// Each unit on the table, with its path. Units of one side that touch get different tints.
export function unitPaths() {
  const paths = [];
  for (const { name, side } of state.layout.units) {
    const models = modelsOf(name);
    const strangers = state.piecesOnTable.filter(({ unit }) => unit && unit !== name);
    const touches = (other) =>
      other.side === side && other.models.some((a) => models.some((b) => gap(a, b) < TOUCHING));
    const taken = paths.filter(touches).map(({ tint }) => tint);
    const tint = TINTS.find((each) => !taken.includes(each)) ?? TINTS[0];
    if (models.length) paths.push({ name, side, models, tint, d: shapeOf(models, strangers) });
  }
  return paths;
}

// A unit's rim, and the tint within it. The rim's fill hides the seams between the parts. A `look` highlights it.
export const unitShape = ({ name, d, tint }, look) =>
  svg(
    "g",
    { class: ["unit-shape", look], colour: sideOf(name).colour, "data-unit-shape": !look && name },
    svg("path", { class: "rim", d }),
    svg("path", { class: "tint", d, "fill-opacity": tint }),
  );
