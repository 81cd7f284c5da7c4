// Drawing a zone on the plan, corner by corner. The form takes the outline whenever it is a sound one.

import { button, card, html, show, svg } from "../dom.js";
import { listenForGestures } from "../map/gestures.js";
import { path } from "../map/points.js";
import { ground } from "../map/shapes.js";
import { Viewport } from "../map/viewport.js";
import { once } from "../setup/once.js";
import { crossesItself, distance, distancesToEdges } from "./outlines.js";
import { inches } from "./places.js";

const SNAP = 0.5; // inches
const FINGER = 22; // pixels within which a corner is hit
const ON_EDGE = 10; // pixels
const MARGIN = 10; // pixels round the table, so that a corner on its edge shows whole

const element = svg("svg", { class: "sketch on-mat", role: "img", "aria-label": "The zone that is being drawn" });
const view = new Viewport();
let drawing = null; // { draft, redraw, zone, before, corners, chosen }

const inView = (at) => at.map((pixels) => pixels - MARGIN);
const toTable = (at) => view.toTable(inView(at));
const isSound = ({ corners }) => corners.length >= 3 && !crossesItself(corners);

// The nearest half inch, or the table's edge.
function snapped(point) {
  const snap = (at, side) => (at > side - SNAP / 2 ? side : Math.min(Math.max(Math.round(at / SNAP) * SNAP, 0), side));
  return point.map((at, axis) => snap(at, drawing.draft.layout.size[axis]));
}

// The index of the least of some distances in inches, if it is within so many pixels. Otherwise -1.
function nearest(distances, pixels) {
  const least = Math.min(...distances);
  return least * view.scale <= pixels ? distances.indexOf(least) : -1;
}

const cornerAt = (point) =>
  nearest(
    drawing.corners.map((corner) => distance(corner, point)),
    FINGER,
  );

function changed() {
  const { draft, zone, corners, redraw } = drawing;
  if (isSound(drawing)) {
    zone.outline = corners.map((corner) => inches(...corner));
    if (!draft.form.zones.includes(zone)) draft.form.zones.push(zone);
  }
  redraw();
}

// A tap picks a corner, or adds one: in the edge that was tapped, or else after the corner that is picked.
function tap(at) {
  const { corners, chosen } = drawing;
  const point = toTable(at);
  if ((drawing.chosen = cornerAt(point)) >= 0) return drawing.redraw();
  const edge = corners.length < 3 ? -1 : nearest(distancesToEdges(corners, point), chosen < 0 ? Infinity : ON_EDGE);
  drawing.chosen = (edge < 0 ? chosen : edge) + 1;
  corners.splice(drawing.chosen, 0, snapped(point));
  changed();
}

function grab(at) {
  const corner = cornerAt(toTable(at));
  const was = drawing.corners[corner];
  const put = (place) => ((drawing.corners[corner] = place), (drawing.chosen = corner), drawSketch());
  return was && { move: (to) => put(snapped(toTable(to))), drop: changed, cancel: () => put(was) };
}

const move = (from, to, factor) => (view.move(inView(from), inView(to), factor), drawSketch());
listenForGestures(element, { tap, grab, move });
new ResizeObserver(() => drawSketch()).observe(element);

function drawSketch() {
  const frame = document.getElementById("sketch");
  if (!(drawing && frame)) return;
  if (element.parentNode !== frame) frame.append(element);
  const { draft, zone, corners, chosen } = drawing;
  const { size, zones, markers } = draft.layout;
  element.style.aspectRatio = size.join("/");
  const box = element.getBoundingClientRect();
  view.fit(size, 0, box.width - 2 * MARGIN, box.height - 2 * MARGIN);
  const others = { ...draft.layout, zones: zones.filter(({ name }) => name !== zone.name) };
  const dot = ([cx, cy], pixels, classes) => svg("circle", { cx, cy, r: pixels / view.scale, class: classes });
  show(
    element,
    svg(
      "g",
      { transform: `translate(${MARGIN} ${MARGIN}) ${view.matrix}` },
      ground(others),
      markers.map(({ at }) => at && dot(at, 4, "marker")),
      svg("polygon", {
        points: path(corners),
        class: ["outline", corners.length > 2 && !isSound(drawing) && "crossed"],
      }),
      corners.map((corner, n) => dot(corner, n === chosen ? 9 : 6, ["corner", n === chosen && "chosen"])),
    ),
  );
  const [x, y] = corners[chosen]?.map((at) => +at.toFixed(2)) ?? [];
  const place = `This corner is ${x}" from the left and ${y}" from the near edge.`;
  show(document.getElementById("corner"), corners[chosen] ? place : "No corner is picked.");
}

// Begins to draw a zone. One that the form does not have yet joins it at its third corner.
export function startDrawing(draft, zone, redraw) {
  const corners = draft.layout.zones.find(({ name }) => name === zone.name)?.outline ?? [];
  drawing = { draft, redraw, zone, before: zone.outline, corners: corners.map((corner) => [...corner]), chosen: -1 };
  view.zoom = 1;
  redraw();
  requestAnimationFrame(() => document.getElementById("sketch")?.parentNode.scrollIntoView());
}

// The drawing as JSON can hold it, or nothing. `place` is its zone's in the form, or -1.
export function drawingSoFar() {
  if (!drawing) return null;
  const { draft, zone, before, corners, chosen } = drawing;
  return { place: draft.form.zones.indexOf(zone), zone, before, corners, chosen };
}

export function resumeDrawing(draft, { place, zone, ...rest }, redraw) {
  drawing = { draft, redraw, zone: draft.form.zones[place] ?? zone, ...rest };
}

// Ends the drawing, as when something else is about to change the zones.
export const stopDrawing = () => (drawing = null);

function cancel() {
  const { draft, zone, before, redraw } = drawing;
  if (before) zone.outline = before;
  else draft.form.zones = draft.form.zones.filter((each) => each !== zone);
  stopDrawing();
  redraw();
}

function removeCorner() {
  const { corners, chosen } = drawing;
  corners.splice(chosen, 1);
  drawing.chosen = corners.length ? (chosen + corners.length - 1) % corners.length : -1;
  changed();
}

// The card to draw in, or nothing if no zone is being drawn.
export function drawingCard() {
  // A saved mission or a removal may have taken the zone away.
  if (drawing?.zone.outline && !drawing.draft.form.zones.includes(drawing.zone)) stopDrawing();
  if (!drawing) return null;
  const { zone, corners, chosen, redraw } = drawing;
  const isCrossed = corners.length > 2 && !isSound(drawing);
  queueMicrotask(drawSketch);
  return card(
    `Draw ${zone.name}`,
    html("div", { id: "sketch", "data-key": "sketch", "data-own-children": true }),
    html("p", { id: "corner", "data-key": "corner", "data-own-children": true }),
    html(
      "div",
      { class: "line" },
      button("Remove corner", removeCorner, { disabled: chosen < 0 }),
      button("Cancel", once(cancel)),
      button(
        "Done",
        once(() => (stopDrawing(), redraw())),
        { class: "primary grow", disabled: !isSound(drawing) },
      ),
    ),
    html(
      "p",
      { class: isCrossed ? "notice" : "quiet", role: "status" },
      isCrossed
        ? "The outline runs over itself. Drag or remove a corner, so that it goes once round the zone."
        : "Tap the corners in order, or tap an edge to add one. Drag a corner to move it, and pinch to zoom.",
    ),
  );
}
