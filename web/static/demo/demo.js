// What the demo lays over the dashboard's map: the drag switch, the turning handle and the bench.

import { button, html, show, small } from "../dom.js";
import { TurningHandle } from "../map/handle.js";
import { pieceNear } from "../map/hit-testing.js";
import { labelBoxes } from "../map/labels/placer.js";
import { onStateChange, state } from "../state.js";
import { benchButtons, listenToBench } from "./bench.js";
import {
  casualties,
  dragsUnits,
  grabInDemo,
  hold,
  keptOnTable,
  letGo,
  movingWith,
  setDown,
  switchDragging,
} from "./moving.js";
import { isOffering } from "./offers.js";

const FINGER = 10; // pixels

// Where every unit is one tray or one model, there is nothing to switch.
export const dragSwitch = () =>
  state.demo &&
  state.layout.units.some(({ models }) => models.length > 1) &&
  button([small("Drag: "), dragsUnits() ? "unit" : "model"], switchDragging, {
    id: "drag-switch",
    title: "Whether a drag moves a whole unit or one model",
  });

// What the handle is on: the last thing that was dragged or tapped, where it has last been put.
function inHand() {
  const piece = state.demo && !state.placing && state.piecesOnTable.find(({ id }) => id === state.inHand);
  if (!piece || piece.id.startsWith("objective:")) return null;
  const pieces = movingWith(piece).map((each) => state.dragged.find(({ id }) => id === each.id) ?? each);
  return { name: pieces.length > 1 ? piece.unit : piece.name, pieces };
}

// Begins a drag of the casualty whose outline is at a point, unless a model that is still in play is nearer.
function grabCasualty(from, view) {
  const apart = ({ x, y }) => Math.hypot(x - from[0], y - from[1]);
  const [nearest] = [...casualties(), ...state.piecesOnTable].sort((a, b) => apart(a) - apart(b));
  if (!nearest?.removed || apart(nearest) > FINGER / view.scale + Math.max(nearest.base.width, nearest.base.depth) / 2)
    return null;
  const drag = grabInDemo(nearest, view);
  let by;
  return { ...drag, move: (to) => drag.move((by = [to[0] - from[0], to[1] - from[1]])), drop: () => drag.drop(by) };
}

// Adds the handle and the bench to a map. It returns the functions that begin the demo's drags.
export function addDemoTo(map) {
  const drop = (pieces) => setDown(keptOnTable(pieces), pieces[0].z);
  const names = () => [...map.element.querySelectorAll(".map-label.chosen")].map((label) => labelBoxes.get(label));
  const handle = new TurningHandle(map.view, { target: inHand, names, hold, drop, cancel: letGo });
  const bench = html("div", { id: "bench", role: "group", "aria-label": "Off the table: drag one on", hidden: true });
  map.element.after(handle.element, bench);
  const redrawn = { subtree: true, childList: true, attributeFilter: ["transform"] };
  new MutationObserver(() => handle.draw()).observe(map.element, redrawn);
  listenToBench(bench, map);
  onStateChange(({ picked }) => {
    if (picked) state.inHand = picked.length === 1 ? picked[0].id : null;
    // A piece that is being moved may be missing for a moment.
    if (state.demo && state.live.camera.kind === "still") show(bench, benchButtons());
    bench.hidden = !bench.firstChild || state.tab === "camera";
    map.element.classList.toggle("above-bench", !bench.hidden);
    document.body.classList.toggle("offering", isOffering());
    handle.draw();
  });
  const grabHandle = (point) => handle.grab(point, Boolean(pieceNear(point, 0.05)));
  return {
    grabPiece: (piece) => state.demo && grabInDemo(piece, map.view),
    grabAt: (point) => state.demo && (grabHandle(point) ?? grabCasualty(point, map.view)),
  };
}
