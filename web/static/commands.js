// Telling the game things. Each command names the state that was on show, so it is never carried out twice.

import { send } from "./server.js";
import { change, state } from "./state.js";

const DOUBLE_TAP = 300; // ms

export const tell = (command) => send("/api/command", { token: state.game.token, command });

// The next question can appear within a double tap, under the same finger, so answers rest for a moment.
export function answer(command) {
  if (state.resting) return;
  change({ resting: true, picked: [], measured: null, asking: null, answer: null });
  setTimeout(() => change({ resting: false }), DOUBLE_TAP);
  return tell(command);
}

export const press = (button) => send("/api/press", { token: state.game.token, button });
