// The camera's picture, straightened to the table, to draw and tap on.

import { button, html, show, svg } from "../dom.js";
import { listenForGestures } from "../map/gestures.js";
import { LabelPlacer } from "../map/labels/placer.js";
import { Viewport } from "../map/viewport.js";
import { requestJson, request } from "../server.js";
import { attempt, draft } from "./draft.js";

const NAME_SIZE = 12; // pixels
const MARK = 5; // pixels round a named point, which every name keeps off

const element = svg("svg", { id: "overhead", class: "on-mat", role: "img", "aria-label": "The table from above" });
const view = new Viewport();
let picture = null;
let step = { shapes: () => [] };

export const seen = { tags: [], region: null, camera: null, sizeMm: "" };

const toTable = (at) => view.toTable(at).map((along, axis) => along + seen.region[axis]);
const pixelsAsInches = (pixels) => pixels / view.scale;

listenForGestures(element, {
  tap: (at) => seen.region && step.tap?.(toTable(at)),
  grab: (at) => {
    const drag = seen.region && step.grab?.(toTable(at));
    return drag && { move: (to) => drag.move(toTable(to)), drop: drag.drop, cancel: drag.cancel };
  },
  move: (from, to, factor) => seen.region && (view.move(from, to, factor), drawOverhead()),
});
new ResizeObserver(() => drawOverhead()).observe(element);

async function look() {
  Object.assign(
    seen,
    await requestJson(`/api/wizard/tags${seen.sizeMm && `?size_mm=${encodeURIComponent(seen.sizeMm)}`}`),
  );
  const blob = await (await request("/api/wizard/overhead")).blob();
  URL.revokeObjectURL(picture);
  picture = URL.createObjectURL(blob);
}

// A slow look may fail after its step has been left. Its error would then stay on a step that nothing clears it from.
export const refreshOverhead = () =>
  attempt(() =>
    look().catch((error) => {
      if (document.getElementById("frame")) throw error;
    }),
  );

// The picture with the first of these tags that it shows, or null if it shows none.
export function viewOf(tags) {
  const tag = seen.tags.find((found) => tags.includes(found.tag));
  return picture && tag ? { picture, region: seen.region, camera: seen.camera, tag } : null;
}

// The picture and its buttons.
// `handlers` has `shapes()` in inches on the table, and may have `names()`, `tap(point)` and `grab(point)`.
export function overhead(handlers) {
  step = handlers;
  const zoom = () => (
    view.move(...Array(2).fill([view.width / 2, view.height / 2]), view.zoom < 3.9 ? 2 : 0),
    drawOverhead()
  );
  return html(
    "div",
    { class: "stack" },
    html("div", { id: "frame", "data-own-children": true }),
    html(
      "div",
      { class: "line" },
      button("Look again", refreshOverhead, { class: "grow" }),
      button("Zoom", zoom, { class: "grow" }),
    ),
  );
}

export function drawOverhead() {
  const frame = document.getElementById("frame");
  if (!frame) return;
  if (element.parentNode !== frame) frame.append(element);
  if (!picture) return;
  const [left, near, right, far] = seen.region;
  const box = element.getBoundingClientRect();
  view.fit([right - left, far - near], 0, box.width, box.height);
  const image = { href: picture, x: left, y: -far, width: right - left, height: far - near, transform: "scale(1 -1)" };
  show(
    element,
    svg(
      "g",
      { transform: view.matrix.translate(-left, -near).toString() },
      svg("image", { ...image, preserveAspectRatio: "none" }),
      svg("rect", { width: draft.size[0], height: draft.size[1], class: "edge" }),
      step.shapes(),
    ),
    labelsFor(step.names?.() ?? []),
  );
}

// Each name is given with the points that it is about. One that finds no room waits for a zoom.
function labelsFor(names) {
  const boxAt = (point) => {
    const [x, y] = view.toScreen(point.map((along, axis) => along - seen.region[axis]));
    return { x, y, wide: MARK, high: MARK };
  };
  const boxes = names.map(([, points]) => points.map(boxAt));
  const type = { size: NAME_SIZE, family: getComputedStyle(element).fontFamily };
  const placer = new LabelPlacer(view, type, boxes.flat(), []);
  placer.clear();
  names.forEach(([text], n) => text && placer.beside(boxes[n], { lines: [[{ text }]] }, { far: true }));
  return placer.drawn;
}

export const dot = ([cx, cy], pixels, attributes) => svg("circle", { cx, cy, r: pixels / view.scale, ...attributes });

// The index of the item within a finger's width of a point, or -1.
export function nearest(items, point, placeOf = (item) => item) {
  const gaps = items.map((item) => Math.hypot(...placeOf(item).map((at, axis) => at - point[axis])));
  const least = Math.min(...gaps);
  return least < pixelsAsInches(16) ? gaps.indexOf(least) : -1;
}

// The spot on the table under something that shows at a point and is this high.
// It is nearer than the point to the spot under the camera.
export const footOf = (point, height) =>
  point.map((at, axis) => at + ((seen.camera[axis] - at) * height) / seen.camera[2]);
