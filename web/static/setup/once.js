// Taps that must count once, however the page moves under the finger.

const DOUBLE_TAP = 400; // ms
const FINGER = 30; // pixels

// A click handler that runs `action`. While that runs, and for as long as a double tap takes, a second tap on the same
// button or spot does nothing. `action` gets a promise of the end of that moment, to wait for before it leaves the page.
export const once = (action) => async (tap) => {
  const tapped = tap.currentTarget;
  const watch = new AbortController();
  const swallow = (event) => {
    const apart = Math.hypot(event.clientX - tap.clientX, event.clientY - tap.clientY);
    if (apart > FINGER && !tapped.contains(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const options = { capture: true, signal: watch.signal };
  for (const type of ["pointerdown", "click"]) addEventListener(type, swallow, options);
  const moment = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP));
  try {
    await action(moment);
  } finally {
    // Someone who has gone on to type is past any double tap.
    await Promise.race([moment, new Promise((resolve) => addEventListener("input", resolve, options))]);
    watch.abort();
  }
};
