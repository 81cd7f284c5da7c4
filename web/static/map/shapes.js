// The map's drawing, in inches on the table.

import { svg } from "../dom.js";
import { state } from "../state.js";
import { path } from "./points.js";

const GRID = 12;

const placed = ({ x, y, heading }) => `translate(${x} ${y}) rotate(${heading})`;
export const line = (points, classes, colour) => svg("polyline", { points: path(points), class: classes, colour });

function base({ shape, width, depth }, attributes) {
  if (shape !== "rect") return svg("ellipse", { rx: depth / 2, ry: width / 2, ...attributes });
  return svg("rect", { x: -depth / 2, y: -width / 2, width: depth, height: width, ...attributes });
}

// A piece's base, drawn at a place.
export const outline = (piece, place, classes, colour) =>
  base(piece.base, { class: classes, colour, transform: placed(place) });

// The mat, its grid, the terrain and the zones.
export function ground({ size: [width, depth], mat, terrain, zones, sides }) {
  const area = ({ use, outline, side }) =>
    svg("polygon", {
      class: ["area", use, side && "of-a-side"],
      points: path(outline),
      colour: sides.find(({ name }) => name === side)?.colour,
    });
  const every = (length) => Array.from({ length: Math.ceil(length / GRID) - 1 }, (_, n) => GRID * (n + 1));
  const grid = [...every(width).map((x) => `M${x} 0V${depth}`), ...every(depth).map((y) => `M0 ${y}H${width}`)];
  return [
    svg("rect", { class: "mat", width, height: depth, fill: mat }),
    svg("path", { class: "grid", d: grid.join("") }),
    svg("path", { class: "near-edge", d: `M0 0H${width}` }),
    [...terrain]
      .sort((a, b) => a.height - b.height)
      .map((each) => svg("polygon", { class: ["terrain", each.kind], points: path(each.outline), fill: each.colour })),
    zones.map(area),
  ];
}

// The area within which an objective is held, in its holder's colour.
export function objectiveRange(objective) {
  const marker = state.pieces.get(objective.id);
  const side = state.sides.get(objective.held_by);
  const classes = ["reach", side && "held", side?.hollow && "hollow", objective.holder_in_doubt && "doubt"];
  const zone = state.layout.zones.find(({ id }) => id === objective.id);
  if (zone) return svg("polygon", { class: classes, points: path(zone.outline), colour: side?.colour });
  return (
    marker?.state &&
    marker.state !== "missing" &&
    svg("circle", { class: classes, cx: marker.x, cy: marker.y, r: objective.reach, colour: side?.colour })
  );
}

// An area that is given as rings, which may have holes.
export const region = (rings) => svg("path", { d: rings.map((ring) => `M${ring.join(" ")}Z`).join("") });

// A piece's base, with an arrow for a model's facing.
export function pieceShape(piece) {
  if (piece.pointer)
    return svg(
      "g",
      { class: "piece", transform: placed(piece), "data-piece": piece.id },
      svg("polygon", { class: "base", points: "0,0 -0.5,0.5 -1.8,0.5 -1.8,-0.5 -0.5,-0.5" }),
    );
  const [nose, wing] = [piece.base.depth / 2, Math.min(piece.base.width, piece.base.depth) * 0.3];
  const classes = [
    "piece",
    piece.side?.hollow && "hollow",
    piece.by_hand ? "by-hand" : piece.state,
    piece.held && "held",
  ];
  // Points are placed here, since a browser paints a hundred transformed groups slowly.
  const [{ x, y }, angle] = [piece, (piece.heading * Math.PI) / 180];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const at = (ahead, left) => [x + ahead * cos - left * sin, y + ahead * sin + left * cos].map((n) => n.toFixed(3));
  const isRound = piece.base.shape !== "rect" && piece.base.width === piece.base.depth;
  const arrow = [at(nose, 0), at(nose - 1.8 * wing, wing), at(nose - 1.8 * wing, -wing)];
  return svg(
    "g",
    { class: classes, colour: piece.side?.colour, "data-piece": piece.id },
    isRound ? svg("circle", { class: "base", cx: x, cy: y, r: nose }) : outline(piece, piece, "base"),
    piece.unit && svg("polygon", { class: "facing", points: path(arrow) }),
  );
}

// One of the game's marks. Badges are drawn with the labels.
export function mark({ shape, points, radius, piece, place, side, tone }) {
  const [classes, colour] = [["mark", shape, tone], state.sides.get(side)?.colour];
  if (shape === "ring") return svg("circle", { class: classes, colour, cx: points[0][0], cy: points[0][1], r: radius });
  if (shape === "zone") return svg("polygon", { class: classes, colour, points: path(points) });
  if (shape === "ghost") return state.pieces.has(piece) && outline(state.pieces.get(piece), place, classes, colour);
  return shape !== "badge" && line(points, classes, colour);
}
