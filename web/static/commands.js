// Sending commands to the game. Each names the state that was on show, so it is never carried out twice.

import { send } from "./server.js";
import { setState, state } from "./state.js";

const DOUBLE_TAP = 300; // ms

export const sendCommand = (command) => send("/api/command", { token: state.game.token, command });

// Sends a command that answers the game's question.
export const sendAnswer = (command) =>
  sendOnce(
    command,
    (state.picked.length > 0 || state.query) && { picked: [], measured: null, query: null, queryResult: null },
  );

// Sends a command that a double tap must not repeat, and makes these changes to the screen's state.
// The next state can appear within a double tap, under the same finger, so taps are ignored for a moment.
export function sendOnce(command, changes) {
  if (state.tapsLocked) return;
  const reply = sendCommand(command);
  setState({ ...changes, tapsLocked: true });
  // The page is not drawn again until the result comes.
  showLock(document);
  setTimeout(() => setState({ tapsLocked: false }), DOUBLE_TAP);
  return reply;
}

// Shows whether taps are being ignored, on controls that are not being drawn again.
export const showLock = (within) =>
  within.querySelectorAll("[aria-disabled]").forEach((each) => each.setAttribute("aria-disabled", state.tapsLocked));

// Presses one of the station's three buttons, from a screen or a key. A replay has no token, and a press ends it.
export const pressButton = (button) => send("/api/press", { token: state.game.token ?? "", button });
