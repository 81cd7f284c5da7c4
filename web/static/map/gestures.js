// Taps, drags, pinches and the wheel, in the map's own pixels.

const WOBBLE = 7; // pixels that a tap may wander

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const between = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

// `grab(at)` returns `{ move(to), drop(to), cancel() }` for something that can be dragged, or nothing to pan.
export function listen(element, { tap, grab, move }) {
  const fingers = new Map();
  let start, held, wandered;
  const at = (event) => {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at(event));
    held?.cancel();
    [start, wandered] = [at(event), fingers.size > 1];
    held = fingers.size === 1 ? grab(start) : null;
  });

  element.addEventListener("pointermove", (event) => {
    const [was, now] = [fingers.get(event.pointerId), at(event)];
    if (!was || !(wandered ||= apart(start, now) > WOBBLE)) return;
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    fingers.set(event.pointerId, now);
    if (other) move(between(was, other), between(now, other), apart(now, other) / (apart(was, other) || 1));
    else if (held) held.move(now);
    else move(was, now, 1);
  });

  const lift = (event) => {
    if (!fingers.delete(event.pointerId)) return;
    if (event.type === "pointercancel") held?.cancel();
    else if (!wandered) tap(start);
    else held?.drop(at(event));
    held = null;
  };
  element.addEventListener("pointerup", lift);
  element.addEventListener("pointercancel", lift);

  const wheel = (event) => (event.preventDefault(), move(at(event), at(event), event.deltaY < 0 ? 1.2 : 1 / 1.2));
  element.addEventListener("wheel", wheel, { passive: false });
}
