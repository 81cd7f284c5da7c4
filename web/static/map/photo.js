// The camera's straightened picture, as the map's ground.

import { svg } from "../dom.js";
import { isGuest } from "../panels/visitors.js";
import { setState, state } from "../state.js";

const REFRESH = 3000; // ms
const WHILE_UNCHANGED = 20_000; // ms

// The picture in inches on the table. It has the far edge at its top.
export const photo = ([width, height]) =>
  svg("image", {
    href: state.overhead,
    y: -height,
    width,
    height,
    transform: "scale(1 -1)",
    preserveAspectRatio: "none",
  });

// The address of the latest picture, ready to be painted, or null if there is none.
async function fetchPicture() {
  const response = await fetch("/api/overhead");
  if (!response.ok) return null;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(await response.blob()) });
  await image.decode().catch(() => null);
  return image.src;
}

// Keeps `state.overhead`, the picture under the map, if this screen has chosen it or while `isNeeded()`.
// It returns a function to call whenever that may have changed.
export function watchOverhead(isNeeded) {
  let [fetching, fetchedAt, fetchedFor] = [false, -Infinity, null];
  const isWanted = () => state.live && (isNeeded() || (state.photoGround && !isGuest()));
  const showPicture = (overhead) => (URL.revokeObjectURL(state.overhead), setState({ overhead }));
  // A mere ground waits until the hands have gone, and is seldom fetched while nothing moves.
  const isDue = () => {
    const age = performance.now() - fetchedAt;
    if (isNeeded() || !state.overhead) return age >= REFRESH;
    return state.live.camera.kind !== "moving" && age >= (state.live === fetchedFor ? WHILE_UNCHANGED : REFRESH);
  };
  const refresh = async () => {
    if (!isWanted() && state.overhead) queueMicrotask(() => showPicture(null));
    if (!isWanted()) return void (fetchedAt = -Infinity);
    if (fetching || state.loop || document.hidden || !isDue()) return;
    [fetching, fetchedFor] = [true, state.live];
    const picture = await fetchPicture().catch(() => null);
    [fetching, fetchedAt] = [false, performance.now()];
    if (picture || state.overhead) showPicture(picture);
  };
  setInterval(refresh, REFRESH / 4);
  return refresh;
}
