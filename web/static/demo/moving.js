// Moving pieces in the demo's simulated world. Outlines show where they were put, until the tracker finds them there.

import { onTable } from "../map/hit-testing.js";
import { send } from "../server.js";
import { modelsOf, onStateChange, setState, state } from "../state.js";

const PATIENCE = 3000; // ms that an outline waits for the tracker
const LESSONS = ["clear-table", "learn-table", "choose-lesson", "lift-unit", "set-down", "loop-unit", "await-camera"];
const SAME_PLACE = 0.3; // inches
const SAME_HEADING = 3; // degrees

let fading = null; // a timer, while the outlines are of pieces that have been let go

const goals = () => state.game.question?.goals ?? [];
export const isTeaching = () => LESSONS.includes(state.game.question?.type);

// Whether the game is about single models just now: they act alone, or it wants only some of a unit lifted or put back.
function isAboutModels() {
  const wanted = new Set(goals().map(([id]) => id));
  const isSplit = ({ name, models }) =>
    models.some((id) => wanted.has(id)) && modelsOf(name).some(({ id }) => !wanted.has(id));
  return !isTeaching() && (state.layout.models_act_singly || state.layout.units.some(isSplit));
}

// Whether a drag takes a whole unit. The switch holds until the game wants something else.
export function dragsUnits() {
  const usual = !isAboutModels();
  return state.dragSwitchedFrom === usual ? !usual : usual;
}

export function switchDragging() {
  const usual = !isAboutModels();
  setState({ dragSwitchedFrom: state.dragSwitchedFrom === usual ? null : usual });
}

// The pieces that move with this one. A casualty leaves its unit behind, and a unit leaves its fallen.
export function movingWith(piece) {
  if (!piece.unit || !dragsUnits()) return [piece];
  const unit = modelsOf(piece.unit);
  if (piece.removed) return unit.length ? [piece] : casualties().filter((each) => each.unit === piece.unit);
  return piece.held ? [piece] : unit.filter(({ held }) => !held);
}

// The models that have been removed but not yet lifted. The map has only their outlines.
export const casualties = () =>
  state.game.scene.marks
    .filter(({ piece, place }) => place && state.pieces.get(piece)?.removed)
    .map(({ piece, place }) => ({ ...state.pieces.get(piece), ...place }));

// Shows outlines of pieces that are in the hand.
export function hold(pieces) {
  clearTimeout(fading);
  fading = null;
  setState({ dragged: pieces });
}

export const letGo = () => hold([]);

// The same pieces, shifted together just enough to bring any that are over the edge back on.
export function keptOnTable(pieces) {
  const [dx, dy] = ["x", "y"].map((key, axis) => {
    const side = state.layout.size[axis];
    const back = ({ [key]: at, base }) => (at < 0 ? base.width / 2 - at : at > side ? side - base.width / 2 - at : 0);
    return pieces.map(back).reduce((most, each) => (Math.abs(each) > Math.abs(most) ? each : most), 0);
  });
  return shifted(pieces, [dx, dy]);
}

const shifted = (pieces, [dx, dy]) => pieces.map((each) => ({ ...each, x: each.x + dx, y: each.y + dy }));

// Sets pieces down, on a ruin's floor of this height.
export function setDown(pieces, floor = 0) {
  hold(pieces);
  fading = setTimeout(letGo, PATIENCE);
  move(pieces, ({ x, y, heading }) => [x, y, heading], floor);
}

function lift(pieces) {
  letGo();
  move(pieces, () => null);
}

function move(pieces, placeOf, floor) {
  setState({ hasBegun: true });
  send("/api/demo/move", { places: Object.fromEntries(pieces.map((piece) => [piece.id, placeOf(piece)])), floor });
}

function isFound({ id, x, y, heading, bare, removed }) {
  const seen = state.pieces.get(id);
  if (!seen || removed) return true;
  const askew = Math.abs(((((seen.heading - heading) % 360) + 540) % 360) - 180);
  return seen.state === "seen" && Math.hypot(seen.x - x, seen.y - y) < SAME_PLACE && (bare || askew < SAME_HEADING);
}

onStateChange(({ live }) => live && fading && state.dragged.every(isFound) && queueMicrotask(letGo));

const isToBeLifted = (piece) => piece.removed || goals().some(([id, place]) => id === piece.id && !place);

// Begins a drag of a piece, and of those that move with it. They are lifted if that piece leaves the table.
// The table's edge may be far off on a zoomed map, so one that is to be lifted need only leave the view.
export function grabInDemo(piece, view) {
  const held = movingWith(piece);
  const isLifted = ([dx, dy]) => {
    const point = [piece.x + dx, piece.y + dy];
    const [across, down] = view.toScreen(point);
    const isInView = across > 0 && across < view.width && down > 0 && down < view.height;
    return !onTable(point) || (isToBeLifted(piece) && !isInView);
  };
  return {
    move: (by) => hold(isLifted(by) ? shifted(held, by) : keptOnTable(shifted(held, by))),
    drop(by) {
      setState({ inHand: piece.id });
      if (isLifted(by)) lift(held);
      else setDown(keptOnTable(shifted(held, by)));
    },
    cancel: letGo,
  };
}
