// Who this screen is at a club station, and making way for the next visitor.

import { button, grow, html, toast } from "../dom.js";
import { requestJson, signIn, send } from "../server.js";
import { setState, state } from "../state.js";

// Fetches what this screen may do, and tries again until the server answers.
export const loadIdentity = () =>
  requestJson("/api/me").then(
    (me) => setState({ me }),
    () => setTimeout(loadIdentity, 2000),
  );

// Whether this is a station's screen that the owner has not unlocked.
export const isGuest = () => Boolean(state.visit?.station_mode && !state.me?.owner);

export function seatNotice() {
  if (state.me?.may_play !== false) return null;
  const takeSeat = () => signIn("seat").catch((error) => toast(error.message));
  return html(
    "div",
    { class: "notice line", id: "watching" },
    grow(state.visit.free_seats ? "You are watching." : "You are watching. Both seats are taken."),
    button("Take a seat", takeSeat),
  );
}

export function nextVisitor() {
  const { id, log, outcome } = state.game;
  if (outcome || !log.length || confirm("Save this game, and start afresh?")) send("/api/next-visitor", { game: id });
}

export async function beginGuided() {
  if (await send("/api/games/guided")) location.assign("/");
}
