// What this screen knows: the server's news, and its own player's choices.

import { html } from "./dom.js";

const KEPT = "tablesight.1";

// What each device remembers.
const OWN = {
  metric: false,
  quarterTurns: 0,
  sound: true,
  distances: { within: 6, engaged: 1, coherency: 2, neighbours: 1, arrive: 9 },
};

export const state = {
  layout: null,
  live: null,
  game: null,
  inContact: true,
  tab: "table",
  picked: [],
  measured: null,
  resting: false,
  faces: null,
  roller: { count: 1, needs: null },
  dragged: [],
  placing: null,
  asking: null,
  answer: null,
  toPointer: null,
  ...OWN,
  ...JSON.parse(localStorage.getItem(KEPT)),
};

const watchers = [];
export const watch = (watcher) => watchers.push(watcher);

export function change(changes) {
  Object.assign(state, changes);
  if (changes.layout || changes.live) index();
  if (Object.keys(OWN).some((key) => key in changes)) {
    localStorage.setItem(KEPT, JSON.stringify(Object.fromEntries(Object.keys(OWN).map((key) => [key, state[key]]))));
  }
  if (state.layout && state.live && state.game) watchers.forEach((watcher) => watcher(changes));
}

function index() {
  const now = new Map(state.live?.pieces.map((piece) => [piece.id, piece]));
  state.sides = new Map(state.layout.sides.map((side) => [side.name, side]));
  state.units = new Map(state.layout.units.map((unit) => [unit.name, unit]));
  state.pieces = new Map(
    state.layout.pieces.map((piece) => {
      const side = state.sides.get(state.units.get(piece.unit)?.side);
      return [piece.id, { ...piece, ...now.get(piece.id), side }];
    }),
  );
  state.standing = [...state.pieces.values()].filter((piece) => piece.state && piece.state !== "missing");
}

export const modelsOf = (unit) => state.standing.filter((piece) => piece.unit === unit);

export const isBare = () => [...state.pieces.values()].every((piece) => piece.pointer);
export const pointers = () => state.standing.filter((piece) => piece.pointer);
export const sideOf = (unit) => state.sides.get(state.units.get(unit)?.side);

// A name in its side's colour, behind its side's sign.
export const inLivery = (side, name = side?.label) =>
  side
    ? html(
        "span",
        { class: "side", colour: side.colour },
        html("span", { "aria-hidden": "true" }, `${side.sign}\u00a0`),
        name,
        state.units.get(name)?.approximate && html("span", { title: "It has one tag, so this is approximate" }, " ≈"),
      )
    : name;

export const length = (inches) => (state.metric ? `${(inches * 2.54).toFixed(1)} cm` : `${inches.toFixed(1)}"`);

export const margin = (inches) => (state.metric ? `±${(inches * 2.54).toFixed(1)} cm` : `±${inches.toFixed(2)}"`);
