// A handle on the map that turns some pieces about their centre, by a finger, a mouse or the arrow keys.

import { html } from "../dom.js";
import { middle } from "./points.js";

const ARM = 34; // pixels from the pieces' edge to the knob
const KNOB = 22; // pixels from its centre within which a finger takes it
const RIM = 16; // pixels from its centre that it hides
const KEYS = { ArrowLeft: 1, ArrowUp: 1, ArrowRight: -1, ArrowDown: -1, PageUp: 15, PageDown: -15 };
const LAST_KEY = 400; // ms after which the pieces are set down

const RADIANS = Math.PI / 180;
const bearing = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]) / RADIANS;
const along = ([x, y], degrees, far) => [x + far * Math.cos(degrees * RADIANS), y + far * Math.sin(degrees * RADIANS)];
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const centreOf = (pieces) => middle(pieces.map(({ x, y }) => [x, y]));

function turned(pieces, degrees) {
  const centre = centreOf(pieces);
  return pieces.map((piece) => {
    const at = [piece.x, piece.y];
    const [x, y] = along(centre, bearing(centre, at) + degrees, apart(centre, at));
    return { ...piece, x, y, heading: (piece.heading + degrees + 720) % 360 };
  });
}

// The handle lies over the map but takes no touches itself, so a tap still reaches what is under it.
export class TurningHandle {
  #knob = null; // where it is on the table
  #side = 0; // degrees from the pieces' front
  #isHeld = false;
  #typing;

  // `target()` gives the `{ name, pieces }` to turn, or nothing.
  // `hold(pieces)` is called as they turn, and then `drop(pieces)` or `cancel()`.
  // `names()` gives the boxes, in pixels, of the labels that it should not hide.
  constructor(view, { target, names, hold, drop, cancel }) {
    Object.assign(this, { view, target, names, hold, drop, cancel });
    const slider = {
      id: "handle",
      class: "on-mat",
      role: "slider",
      tabindex: 0,
      "aria-valuemin": 0,
      "aria-valuemax": 359,
    };
    this.element = html("div", { ...slider, hidden: true, onkeydown: (event) => this.#key(event) }, html("i"), "↻");
  }

  // Puts the knob before the pieces, or on another side if the map ends there or their name is there.
  draw() {
    const { view, element } = this;
    const target = view.matrix && this.target();
    element.hidden = !target;
    if (!target) return void (this.#knob = null);
    const { name, pieces } = target;
    const [centre, { heading }] = [centreOf(pieces), pieces[0]];
    const reach = Math.max(...pieces.map(({ x, y, base }) => apart(centre, [x, y]) + base.depth / 2));
    const knobAt = (side) => along(centre, heading + side, reach + ARM / view.scale);
    const shows = (side) =>
      view.toScreen(knobAt(side)).every((at, axis) => at > KNOB && at < [view.width, view.height][axis] - KNOB);
    const hidesNoName = (side) => {
      const [x, y] = view.toScreen(knobAt(side));
      return this.names().every((box) => Math.abs(box.x - x) > box.wide + RIM || Math.abs(box.y - y) > box.high + RIM);
    };
    const sides = [0, 180, 90, 270].filter(shows);
    if (!this.#isHeld) this.#side = sides.find(hidesNoName) ?? sides[0] ?? 0;
    this.#knob = knobAt(this.#side);
    const [knob, middle] = [view.toScreen(this.#knob), view.toScreen(centre)];
    Object.assign(element.style, { left: `${knob[0]}px`, top: `${knob[1]}px` });
    Object.assign(element.firstChild.style, {
      width: `${apart(knob, middle)}px`,
      transform: `rotate(${bearing(knob, middle)}deg)`,
    });
    element.setAttribute("aria-label", `Turn ${name}`);
    element.setAttribute("aria-valuenow", Math.round(heading) % 360);
  }

  // Begins a turn if this point on the table is on the knob. A base that is right under the finger needs a truer aim.
  grab(from, isOnABase) {
    const target = this.#knob && this.target();
    if (!target || apart(from, this.#knob) * this.view.scale > (isOnABase ? KNOB / 2 : KNOB)) return null;
    const centre = centreOf(target.pieces);
    let pieces = target.pieces;
    const end = (how) => () => ((this.#isHeld = false), how(pieces));
    return {
      move: (to) => {
        this.#isHeld = true;
        this.hold((pieces = turned(target.pieces, bearing(centre, to) - bearing(centre, from))));
      },
      drop: end(this.drop),
      cancel: end(this.cancel),
    };
  }

  #key(event) {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    event.stopPropagation(); // the arrow keys also stand in for a station's buttons
    const pieces = turned(this.target().pieces, KEYS[event.key] * (event.shiftKey ? 5 : 1));
    this.hold(pieces);
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.drop(pieces), LAST_KEY);
  }
}
