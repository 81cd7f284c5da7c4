// What the map's labels say, and which come first. They stay upright and one size.

import { formatLength, inChosenUnits, modelsOf, sideOf, state } from "../../state.js";
import { inside } from "../hit-testing.js";
import { middle } from "../points.js";
import { boxRound, LabelPlacer } from "./placer.js";
import { shortNames } from "./short-names.js";
import { MARGIN } from "../unit-shapes.js";

const SURELY_READ = 4; // so many of the nearest enemies get their distances, however crowded the map
const ROOMY = 600; // pixels across: on a narrower map, long lines to names would hide the models
const INSISTS = { insists: true };

const oneLine = (text, look) => ({ lines: [[{ text }]], ...look });

const namesByLayout = new WeakMap();

function shortName(unit) {
  const { layout } = state;
  if (!namesByLayout.has(layout)) {
    const reserved = layout.sides.map(({ label }) => label);
    namesByLayout.set(layout, shortNames([...state.units.keys()], reserved));
  }
  return namesByLayout.get(layout).get(unit);
}

// The upright box round a piece, in pixels.
function boxOf({ x, y, heading, base, unit }, view) {
  const angle = ((heading + 90 * view.quarterTurns) * Math.PI) / 180;
  const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
  const across = (a, b) => (base.shape === "rect" ? a + b : Math.hypot(a, b));
  const half = (a, b) => (across(a * base.depth, b * base.width) / 2 + (unit ? MARGIN : 0)) * view.scale + 1;
  const centre = view.toScreen([x, y]);
  return { x: centre[0], y: centre[1], wide: half(cos, sin), high: half(sin, cos) };
}

// Points within an outline, in pixels, from its middle outwards.
function spotsIn(outline, view) {
  const { x, y, wide, high } = boxRound(outline);
  const steps = [0, -0.25, 0.25, -0.5, 0.5, -0.75, 0.75];
  const away = ([atX, atY]) => Math.hypot(atX - x, atY - y);
  return steps
    .flatMap((across) => steps.map((up) => [x + across * wide, y + up * high]))
    .filter((point) => inside(outline, point))
    .sort((a, b) => away(a) - away(b))
    .map((point) => view.toScreen(point));
}

// Writes the map's labels, in pixels, for as long as neither a piece nor the view moves.
export class Labeller {
  #named = new Set();

  // `type` is the labels' size and family, and `covered` the boxes of what floats over the map.
  constructor(view, type, covered) {
    this.boxes = new Map(state.piecesOnTable.map((piece) => [piece.id, boxOf(piece, view)]));
    this.placer = new LabelPlacer(view, type, [...this.boxes.values()], covered);
    this.view = view;
  }

  // All of the labels. The `chosen` units are tapped or asked about, the `offered` may be tapped,
  // and `enemies` have their distances shown.
  labels({ marks, ruler, chosen, offered, enemies }) {
    this.placer.clear();
    this.#named.clear();
    this.readings = new Map(enemies.map(({ name, distance }) => [name, distance]));
    this.texts = marks.filter(({ text }) => text).map((mark) => ({ ...mark, text: inChosenUnits(mark.text) }));
    const badged = marks.filter(({ shape, unit }) => shape === "badge" && unit).map(({ unit }) => unit);
    const largestFirst = [...state.layout.units].sort((a, b) => b.models.length - a.models.length);
    if (ruler) this.#ruler(ruler);
    chosen.forEach((name) => this.#unitName(name, { insists: true, look: "chosen" }));
    enemies.slice(0, SURELY_READ).forEach(({ name }) => this.#unitName(name, INSISTS));
    state.live.objectives.forEach((objective) => this.#objective(objective));
    this.#marks();
    state.layout.zones.filter(({ use }) => use !== "held").forEach((zone) => this.#zone(zone));
    [...enemies.map(({ name }) => name), ...badged].forEach((name) => this.#unitName(name));
    // Those on offer keep their usual order, so that few names move from one question to the next.
    largestFirst.filter(({ name }) => offered.includes(name)).forEach(({ name }) => this.#unitName(name));
    largestFirst.forEach(({ name }) => this.#unitName(name));
    if (this.view.width > ROOMY) largestFirst.forEach(({ name }) => this.#unitName(name, { far: true }));
    state.layout.terrain.forEach((each) => this.#terrain(each));
    return this.placer.drawn;
  }

  #ruler({ tape, distance }) {
    const [[x, y], { size }] = [this.view.toScreen(middle(tape)), this.placer];
    const spots = [0, -1.5, 1.5, -3, 3].flatMap((down) =>
      [0, 3, -3].map((right) => [x + right * size, y + down * size]),
    );
    this.placer.atOneOf(spots, oneLine(formatLength(distance), { scale: 1.5, class: "length" }), INSISTS);
  }

  // A unit's name, with its distance and its badges. Where that finds no room, the badges go alone.
  #unitName(name, { look, ...reach } = {}) {
    if (this.#named.has(name)) return;
    const boxes = modelsOf(name).map(({ id }) => this.boxes.get(id));
    const badges = this.texts
      .filter(({ shape, unit, piece }) => shape === "badge" && !piece && unit === name)
      .map(({ text, tone }) => ({ text: ` ${text}`, class: tone }));
    const reading = this.readings.has(name)
      ? [{ text: ` ${formatLength(this.readings.get(name))}`, class: "length" }]
      : [];
    const [title, notes] = [{ text: shortName(name) }, [...reading, ...badges]];
    const label = { colour: sideOf(name).colour, class: look, scale: look ? 1.1 : 0.92, "data-label-of": name };
    const isLong = notes.map(({ text }) => text).join("").length > 4;
    const lines = isLong ? [[title], notes] : [[title, ...notes]];
    const isPlaced =
      this.placer.beside(boxes, { ...label, lines }, reach) ||
      (badges.length && this.placer.beside(boxes, { ...label, lines: [badges] }, INSISTS));
    if (isPlaced) this.#named.add(name);
  }

  // An objective's name, and each side's count once anyone is there.
  #objective({ id, name, units, unsure }) {
    const zone = state.layout.zones.find((each) => each.id === id);
    const counts = state.layout.sides.map(({ name: side, sign, colour }, n) => ({
      colour,
      text: `${n ? " " : ""}${sign}${units[side]}${unsure.includes(side) ? "?" : ""}`,
    }));
    const isEmpty = !unsure.length && !Object.values(units).some(Boolean);
    const label = {
      lines: isEmpty ? [[{ text: name }]] : [[{ text: name }], counts],
      class: "objective",
      "data-label-of": id,
    };
    if (zone && this.placer.atOneOf(spotsIn(zone.outline, this.view), label)) return;
    const box = zone ? boxRound(zone.outline.map((point) => this.view.toScreen(point))) : this.boxes.get(id);
    if (box) this.placer.beside([box], label, INSISTS);
  }

  // The text of the game's marks, but for the badges that go with a unit's name.
  #marks() {
    const isZoned = (points) => state.layout.zones.some(({ outline, side }) => side && `${outline}` === `${points}`);
    for (const { shape, piece, text, tone, points, side } of this.texts) {
      const label = oneLine(text, { class: tone, colour: state.sides.get(side)?.colour });
      if (shape === "badge") this.boxes.has(piece) && this.placer.beside([this.boxes.get(piece)], label, INSISTS);
      else if (shape === "zone") (side && isZoned(points)) || this.placer.atOneOf(spotsIn(points, this.view), label);
      else {
        const [x, y] = this.view.toScreen(middle(points));
        this.placer.atOneOf([[x, y]], label) || this.placer.beside([{ x, y, wide: 2, high: 2 }], label);
      }
    }
  }

  // A side's only zone goes by the side's name, as the game calls it. Names keep to the ends, clear of the fighting.
  #zone({ id, name, outline, side: key }) {
    const side = state.sides.get(key);
    const isOnly = side && state.layout.zones.filter((zone) => zone.side === key).length === 1;
    const look = { scale: 0.92, class: "place", colour: side?.colour, "data-label-of": id };
    const [label, spots] = [oneLine(isOnly ? `${side.label}'s zone` : name, look), spotsIn(outline, this.view)];
    if (!this.placer.atOneOf(side ? spots.reverse() : spots, label))
      this.placer.beside([boxRound(outline.map((point) => this.view.toScreen(point)))], label);
  }

  #terrain({ name, outline }) {
    this.placer.atOneOf([this.view.toScreen(middle(outline))], oneLine(name, { scale: 0.85, class: "place" }));
  }
}
