// Taps, drags, pinches and the wheel, in the map's own pixels.

const TAP_SLOP = 7; // pixels that a tap may wander

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const midpoint = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

// Calls `tap(at)` for a tap, and `move(from, to, factor)` for a pan or a zoom.
// `grab(at)` returns `{ move(to), drop(to), cancel() }` for something that can be dragged, or nothing to pan.
export function listenForGestures(element, { tap, grab, move }) {
  const fingers = new Map();
  let start, drag, wandered;
  const at = (event) => {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at(event));
    drag?.cancel();
    [start, wandered] = [at(event), fingers.size > 1];
    drag = fingers.size === 1 ? grab(start) : null;
  });

  element.addEventListener("pointermove", (event) => {
    const [was, now] = [fingers.get(event.pointerId), at(event)];
    if (!was || !(wandered ||= distance(start, now) > TAP_SLOP)) return;
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    fingers.set(event.pointerId, now);
    if (other) move(midpoint(was, other), midpoint(now, other), distance(now, other) / (distance(was, other) || 1));
    else if (drag) drag.move(now);
    else move(was, now, 1);
  });

  const lift = (event) => {
    if (!fingers.delete(event.pointerId)) return;
    if (event.type === "pointercancel") drag?.cancel();
    else if (!wandered) tap(start);
    else drag?.drop(at(event));
    drag = null;
  };
  element.addEventListener("pointerup", lift);
  element.addEventListener("pointercancel", lift);

  const wheel = (event) => (event.preventDefault(), move(at(event), at(event), event.deltaY < 0 ? 1.2 : 1 / 1.2));
  element.addEventListener("wheel", wheel, { passive: false });
}
