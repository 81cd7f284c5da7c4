// This screen's state: the server's updates, and its own player's choices.

import { html } from "./dom.js";

const STORAGE_KEY = "tablesight.1";

// The settings that each device remembers, with their defaults.
const PREFERENCES = {
  metric: false,
  quarterTurns: 0,
  photoGround: false,
  sound: true,
  distances: { within: 6, engaged: 1, coherency: 2, neighbours: 1, arrive: 9 },
};

export const state = {
  layout: null,
  live: null,
  game: null,
  serverReachable: true,
  tab: "table",
  picked: [], // up to two items tapped on the map
  measured: null, // the server's measurement of them
  allEnemies: false, // whether a tapped unit's further enemies are shown too
  oneEnemy: null, // the only enemy whose sight lines are drawn
  tapsLocked: false,
  faces: null, // the real dice or cards tapped in so far
  facesFor: null, // the key of the question that they answer
  tappedDie: null, // the key of the thrown die that is being corrected
  wrongFace: null, // the face of the die that a roll is being taken back for
  roller: { count: 1, needs: null, sides: 6 },
  dragged: [], // in the demo: pieces in the hand, or set down and not yet found by the tracker
  inHand: null, // the piece that the demo's turning handle is on
  dragSwitchedFrom: null, // what a drag usually took (true for a unit) when the demo's switch was tapped
  hasBegun: false, // whether the demo's visitor has tried anything
  placing: null, // the piece that is being placed by hand
  query: null, // a question about the table, such as who is within 6"
  queryResult: null,
  retyped: null, // the distances typed in place of a rule set's, and which game and rules they were typed for
  toPointer: null, // the ruler from the picked item to the pointer
  ...PREFERENCES,
  ...JSON.parse(localStorage.getItem(STORAGE_KEY)),
};

const listeners = [];
export const onStateChange = (listener) => listeners.push(listener);

// Merges changes into the state, and tells the listeners once there is enough to draw.
export function setState(changes) {
  Object.assign(state, changes);
  if (changes.layout || changes.live) buildIndexes();
  if (Object.keys(PREFERENCES).some((key) => key in changes)) {
    localStorage.setItem(
      STORAGE_KEY,
      JSON.stringify(Object.fromEntries(Object.keys(PREFERENCES).map((key) => [key, state[key]]))),
    );
  }
  if (state.layout && state.live && state.game) listeners.forEach((listener) => listener(changes));
}

// Builds the look-ups by name and id, joining each piece's description to its live position.
function buildIndexes() {
  const now = new Map(state.live?.pieces.map((piece) => [piece.id, piece]));
  state.sides = new Map(state.layout.sides.map((side) => [side.name, side]));
  state.units = new Map(state.layout.units.map((unit) => [unit.name, unit]));
  state.pieces = new Map(
    state.layout.pieces.map((piece) => {
      const side = state.sides.get(state.units.get(piece.unit)?.side);
      return [piece.id, { ...piece, ...now.get(piece.id), side }];
    }),
  );
  state.piecesOnTable = [...state.pieces.values()].filter((piece) => piece.state && piece.state !== "missing");
}

// A unit's models that are on the table.
export const modelsOf = (unit) => state.piecesOnTable.filter((piece) => piece.unit === unit);

// Whether the table has no models or objectives listed yet.
export const hasNoPieces = () => [...state.pieces.values()].every((piece) => piece.pointer);
export const pointers = () => state.piecesOnTable.filter((piece) => piece.pointer);
export const sideOf = (unit) => state.sides.get(state.units.get(unit)?.side);

// A name in its side's colour, behind its side's sign.
export const sideLabel = (side, name = side?.label) =>
  side
    ? html(
        "span",
        { class: "side", colour: side.colour },
        html("span", { "aria-hidden": "true" }, `${side.sign}\u00a0`),
        name,
        state.units.get(name)?.approximate && html("span", { title: "It has one tag, so this is approximate" }, " ≈"),
      )
    : name;

// A length in the units that this device has chosen.
export const formatLength = (inches) => (state.metric ? `${(inches * 2.54).toFixed(1)} cm` : `${inches.toFixed(1)}"`);

// One of the game's sentences, with its lengths in this device's units. A name such as 6" Gun stays as it is.
export function inChosenUnits(sentence) {
  if (!state.metric || !sentence) return sentence;
  const { units, pieces, terrain, zones } = state.layout;
  const names = [...units, ...pieces, ...terrain, ...zones].map(({ name }) => name);
  const isInName = (length, at) =>
    names.some((name) => name.includes(length) && sentence.startsWith(name, at - name.indexOf(length)));
  return sentence.replace(/\d+(\.\d+)?"/g, (length, _, at) =>
    isInName(length, at) ? length : formatLength(parseFloat(length)),
  );
}

// A measurement's error, such as ±0.05".
export const formatError = (inches) => (state.metric ? `±${(inches * 2.54).toFixed(1)} cm` : `±${inches.toFixed(2)}"`);
