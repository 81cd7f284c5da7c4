// Finds room for labels, in pixels. None leaves the map, or covers a piece or another label.
// A box is `{ x, y, wide, high }`: its centre, and half of each side.

import { svg } from "../../dom.js";
import { lastOf } from "../../values.js";

const HALO = 0.14; // ems of dark edge round the letters
const LINE = 1.1; // ems from one line of a label to the next
const LEADERS = [0.7, 1.4, 2.3]; // ems that a label may stand off, at the end of a line
const LONG_LEADERS = [...LEADERS, 3.3, 4.5, 6, 8, 11];
const WAYS = [4, 12, 0, 8, 2, 6, 10, 14, 3, 5, 11, 13, 1, 7, 9, 15].map((sixteenths) => {
  const [x, y] = [Math.cos, Math.sin].map((ratio) => -ratio((sixteenths * Math.PI) / 8));
  return [x, y].map((part) => part / Math.max(Math.abs(x), Math.abs(y)));
});

const overlap = (a, b) => Math.abs(a.x - b.x) < a.wide + b.wide && Math.abs(a.y - b.y) < a.high + b.high;
const grown = ({ x, y, wide, high }, by) => ({ x, y, wide: wide + by, high: high + by });
const within = (value, centre, half) => Math.min(Math.max(value, centre - half), centre + half);

function hitsAny(box, boxes) {
  for (let n = 0; n < boxes.length; n++) if (overlap(box, boxes[n])) return true;
  return false;
}

function gap(a, b) {
  const [x, y] = [Math.abs(a.x - b.x) - a.wide - b.wide, Math.abs(a.y - b.y) - a.high - b.high];
  return x > 0 && y > 0 ? Math.sqrt(x * x + y * y) : Math.max(x, y, 0);
}

// The box round some points.
export function boxRound(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, wide: (right - left) / 2, high: (bottom - top) / 2 };
}

const cornersOf = ({ x, y, wide, high }) => [
  [x - wide, y - high],
  [x + wide, y + high],
];

// Whether a line, given as its bounding box and its direction, passes through a box, or through its middle `part`.
const crosses = (line, box, part = 1) =>
  overlap(line, box) &&
  Math.abs((box.x - line.x) * line.dy - (box.y - line.y) * line.dx) <
    part * (box.wide * Math.abs(line.dy) + box.high * Math.abs(line.dx));

// The line from a label to the rim of the nearest of some boxes.
function leaderTo(label, boxes) {
  const target = boxes.reduce((best, box) => (gap(label, box) < gap(label, best) ? box : best));
  const [x, y] = [within(target.x, label.x, label.wide), within(target.y, label.y, label.high)];
  const part = 1 - 1 / Math.max(Math.hypot((target.x - x) / target.wide, (target.y - y) / target.high), 1);
  const [dx, dy] = [(target.x - x) * part, (target.y - y) * part];
  return { x: x + dx / 2, y: y + dy / 2, wide: Math.abs(dx) / 2, high: Math.abs(dy) / 2, dx, dy };
}

// The box of each label's element, for those who would otherwise have the browser lay the map out to find it.
export const labelBoxes = new WeakMap();

const pen = document.createElement("canvas").getContext("2d");
const measured = new Map();

// The width and height of some text, in ems.
function sizeOf(text, font) {
  const key = `${font} ${text}`;
  if (measured.size > 2000) measured.clear();
  if (!measured.has(key)) {
    if (pen.font !== font) pen.font = font;
    const { width, fontBoundingBoxAscent: up = 95, fontBoundingBoxDescent: down = 25 } = pen.measureText(text);
    measured.set(key, [width / 100, (up + down) / 100]);
  }
  return measured.get(key);
}

// Places labels one by one, so the most wanted must come first.
// A label is `{ lines, scale, ...attributes }`. Each line is a list of `{ text, ...attributes }`.
// One placer serves until a piece or the view moves, and remembers what it has found and drawn.
export class LabelPlacer {
  #searches = new Map();
  #elements = new Map();
  #taken;
  #lines;

  // `pieces` and `covered`, which is what floats over the map, are boxes to keep off.
  constructor({ width, height }, { size, family }, pieces, covered) {
    Object.assign(this, { size, pieces, covered, font: `600 100px ${family}` });
    this.frame = { x: width / 2, y: height / 2, wide: width / 2, high: height / 2 };
  }

  // Starts again with no labels. Those that follow gather in `drawn`.
  clear() {
    [this.drawn, this.#taken, this.#lines] = [[], [...this.covered], []];
  }

  // Writes a label about some boxes: against them if nothing else is as near, or else at the end of a line.
  // One that may be `far` off may have a line that crosses pieces, and one that `insists` goes anywhere at all.
  // Returns whether it found room.
  beside(boxes, label, { insists = false, far = insists } = {}) {
    const [own, shape] = [boxes.filter((box) => overlap(box, this.frame)), this.#shapeOf(label)];
    if (!own.length || shape.wide > this.frame.wide) return false;
    const key = `${[shape.wide, shape.high, far, own.length, own[0].x, own[0].y, own[0].wide]}`;
    if (!this.#searches.has(key)) this.#searches.set(key, { found: [], rest: this.#spotsBy(own, shape, far) });
    const { found, rest } = this.#searches.get(key);
    for (let n = 0; (found[n] ??= rest.next().value); n++) {
      const { spot, line } = found[n];
      if (this.#isFree(spot) && !(line && this.#taken.some((box) => crosses(line, box))))
        return this.#write(spot, label, line);
    }
    return insists && this.#anywhere(shape, label, own);
  }

  // Writes a label at the first of some points that has room. One that `insists` may cover pieces.
  atOneOf(points, label, { insists = false } = {}) {
    const shape = this.#shapeOf(label);
    const spots = points
      .map(([x, y]) => ({ x, y, wide: 0, high: 0 }))
      .filter((point) => overlap(point, grown(this.frame, this.size)))
      .map((point) => this.#inFrame(shape, point));
    const spot = this.#firstFree(spots, insists);
    return Boolean(spot) && this.#write(spot, label);
  }

  // The spots for a label that cover no piece, the best first, each with its line if it needs one.
  *#spotsBy(own, shape, far) {
    const whole = boxRound(own.flatMap(cornersOf));
    const reach = grown(whole, 2 * shape.wide + this.size * (far ? 12 : 3.2));
    const near = this.pieces.filter((box) => overlap(box, reach));
    const others = near.filter((box) => !own.includes(box));
    const at = (box, way, off) =>
      this.#inFrame(shape, box, way[0] * (box.wide + shape.wide + off), way[1] * (box.high + shape.high + off));
    const isAlone = (spot, ems) => !hitsAny(grown(spot, ems * this.size), others);

    for (const box of own.length > 1 ? [whole, ...own] : [whole])
      for (const way of box === whole ? WAYS : WAYS.slice(0, 4)) {
        const spot = at(box, way, 0.1);
        if (hitsAny(spot, own) || !isAlone(spot, 0.55)) continue;
        // Off a corner, a box is much nearer than the round base within it.
        const { dx, dy } = leaderTo(spot, own);
        if (Math.hypot(dx, dy) < 0.3 * this.size) yield { spot };
      }

    const [crowded, crossing] = [[], []];
    for (const off of far ? LONG_LEADERS : LEADERS) {
      for (const way of WAYS) {
        const spot = at(whole, way, off * this.size);
        if (hitsAny(spot, near)) continue;
        const line = leaderTo(spot, own);
        if (line.wide + line.high < 2) continue;
        const isClear = isAlone(spot, 0.3) && !others.some((box) => crosses(line, box, 0.8));
        if (isClear && isAlone(spot, 0.8)) yield { spot, line };
        else (isClear ? crowded : crossing).push({ spot, line });
      }
      if (off < lastOf(LEADERS)) continue;
      yield* crowded.splice(0);
      if (far) yield* crossing.splice(0);
    }
  }

  // The last resort: the nearest room on the whole map, or failing that on top of the pieces.
  #anywhere(shape, label, own) {
    const spots = [];
    for (let x = 0; x < 2 * this.frame.wide; x += 1.5 * this.size)
      for (let y = 0; y < 2 * this.frame.high; y += this.size) spots.push(this.#inFrame(shape, { x, y }));
    spots.sort((a, b) => gap(a, own[0]) - gap(b, own[0]));
    const spot = this.#firstFree(spots, true);
    return Boolean(spot) && this.#write(spot, label, leaderTo(spot, own));
  }

  #firstFree(spots, mayCoverPieces) {
    const clear = spots.find((spot) => this.#isFree(spot) && !hitsAny(spot, this.pieces));
    return clear ?? (mayCoverPieces && spots.find((spot) => this.#isFree(spot)));
  }

  #shapeOf({ lines, scale = 1 }) {
    const sizes = lines.map((parts) => sizeOf(parts.map(({ text }) => text).join(""), this.font));
    const [size, width] = [this.size * scale, Math.max(...sizes.map(([each]) => each))];
    return { wide: size * (width / 2 + HALO), high: (size * (sizes[0][1] + LINE * (lines.length - 1))) / 2 + 1 };
  }

  #inFrame({ wide, high }, { x, y }, dx = 0, dy = 0) {
    const { frame } = this;
    return { x: within(x + dx, frame.x, frame.wide - wide), y: within(y + dy, frame.y, frame.high - high), wide, high };
  }

  // Whether a spot is clear of the other labels. Two names in a row must not read as one.
  #isFree(spot) {
    const spaced = { x: spot.x, y: spot.y, wide: spot.wide + 0.3 * this.size, high: spot.high };
    return !hitsAny(spaced, this.#taken) && !this.#lines.some((line) => crosses(line, spot));
  }

  #write(spot, label, line) {
    const key = JSON.stringify([spot.x, spot.y, label, Boolean(line)]);
    if (!this.#elements.has(key)) this.#elements.set(key, drawing(spot, label, line, this.size));
    this.drawn.push(this.#elements.get(key));
    this.#taken.push(spot);
    labelBoxes.set(this.#elements.get(key), spot);
    if (line) this.#lines.push(line);
    return true;
  }
}

function drawing({ x, y }, { lines, scale = 1, ...attributes }, line, usualSize) {
  const size = usualSize * scale;
  const row = (parts, n) =>
    svg(
      "text",
      { x: x.toFixed(1), y: (y + LINE * size * (n - (lines.length - 1) / 2)).toFixed(1) },
      parts.map(({ text, ...look }) => (Object.keys(look).length ? svg("tspan", look, text) : text)),
    );
  const leader = ({ x, y, dx, dy }) => [
    svg("path", { class: "leader", d: `M${x - dx / 2} ${y - dy / 2}l${dx} ${dy}` }),
    svg("circle", { class: "leader", cx: x + dx / 2, cy: y + dy / 2, r: 0.1 * size }),
  ];
  return svg(
    "g",
    { ...attributes, class: ["map-label", attributes.class], "font-size": size.toFixed(1) },
    lines.map(row),
    line && leader(line),
  );
}
