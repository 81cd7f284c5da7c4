// The camera's picture, straightened to the table, to draw and tap on.

import { button, html, show, svg } from "../dom.js";
import { listen } from "../map/gestures.js";
import { View } from "../map/view.js";
import { ask, fetched } from "../server.js";
import { attempt, draft } from "./draft.js";

const element = svg("svg", { id: "overhead", role: "img", "aria-label": "The table from above" });
const view = new View();
let picture = null;
let step = { shapes: () => [] };

export const seen = { tags: [], region: null, camera: null, sizeMm: "" };

const toTable = (at) => view.toTable(at).map((along, axis) => along + seen.region[axis]);
const pixelsAsInches = (pixels) => pixels / view.scale;

listen(element, {
  tap: (at) => seen.region && step.tap?.(toTable(at)),
  grab: (at) => {
    const held = seen.region && step.grab?.(toTable(at));
    return held && { move: (to) => held.move(toTable(to)), drop: held.drop, cancel: held.cancel };
  },
  move: (from, to, factor) => seen.region && (view.move(from, to, factor), drawOverhead()),
});
new ResizeObserver(() => drawOverhead()).observe(element);

export const lookAgain = () =>
  attempt(async () => {
    Object.assign(seen, await ask(`/api/wizard/tags${seen.sizeMm && `?size_mm=${encodeURIComponent(seen.sizeMm)}`}`));
    const blob = await (await fetched("/api/wizard/overhead")).blob();
    URL.revokeObjectURL(picture);
    picture = URL.createObjectURL(blob);
  });

// `handlers` has `shapes()` in inches on the table, and may have `tap(point)` and `grab(point)`.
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
      button("Look again", lookAgain, { class: "grow" }),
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
  );
}

export const caption = ([x, y], words, classes) =>
  svg("text", { transform: `translate(${x} ${y}) scale(${1 / view.scale} ${-1 / view.scale})`, class: classes }, words);

export const dot = ([cx, cy], pixels, attributes) => svg("circle", { cx, cy, r: pixels / view.scale, ...attributes });

export function nearest(things, point, placeOf = (thing) => thing) {
  const gaps = things.map((thing) => Math.hypot(...placeOf(thing).map((at, axis) => at - point[axis])));
  const least = Math.min(...gaps);
  return least < pixelsAsInches(16) ? gaps.indexOf(least) : -1;
}

// Something that shows at a point, and is this high, stands nearer to the spot under the camera.
export const under = (point, height) =>
  point.map((at, axis) => at + ((seen.camera[axis] - at) * height) / seen.camera[2]);
