// A plan of the mission's markers and zones.

import { svg } from "../dom.js";
import { ground } from "../map/shapes.js";
import { centreOf } from "./outlines.js";

export function plan(draft) {
  const { size, markers, reach, zones } = draft.layout;
  const [width, depth] = size;
  const high = width / 28;
  const taken = [];
  // A name keeps within the plan, and steps up or down from one that is already there.
  const label = ([wantedX, wantedY], name, classes) => {
    const half = Math.min(name.length * high * 0.28, width / 2);
    const x = Math.min(Math.max(wantedX, half), width - half);
    const isFree = (y) => taken.every((at) => Math.abs(at.x - x) > at.half + half || Math.abs(at.y - y) > high);
    const y = [0, -1.3, 1.3, -2.6, 2.6].map((lines) => wantedY + lines * high).find(isFree) ?? wantedY;
    taken.push({ x, y, half });
    return svg("text", { x, y: depth - y, "font-size": high, class: classes }, name);
  };
  const placed = markers.filter(({ at }) => at);
  return svg(
    "svg",
    { class: "plan on-mat", viewBox: `0 0 ${width} ${depth}`, role: "img", "aria-label": "A plan of the mission" },
    svg(
      "g",
      { transform: `translate(0 ${depth}) scale(1 -1)` },
      ground(draft.layout),
      placed.map(({ at: [cx, cy] }) => svg("circle", { class: "reach held", cx, cy, r: reach })),
    ),
    placed.map(({ at, name }) => label(at, name)),
    zones.map(({ outline, name }) => label(centreOf(outline), name, "of-zone")),
  );
}
