// What the three buttons will do, and the keys that stand in for them.

import { press } from "../commands.js";
import { button, html, small } from "../dom.js";
import { change, state } from "../state.js";

const HOLD = 1000; // ms
const KEYS = { ArrowRight: "next", n: "next", Enter: "confirm", " ": "confirm", ArrowLeft: "back", b: "back" };
const hasKeyboard = matchMedia("(pointer: fine) and (min-width: 700px)");

export const showsButtons = () =>
  Boolean(
    state.buttons?.wired ||
    (!state.keysOff && (state.usesKeys || (state.demo && state.game.has_rules && hasKeyboard.matches))),
  );

export function buttonBar() {
  if (!showsButtons()) return null;
  const { wired, next, confirm, back } = state.buttons;
  const cell = (name, title, key, does) =>
    button([small(title, !wired && [" ", html("kbd", {}, key)]), does || "–"], () => press(name), {
      "data-button": name,
      tabindex: "-1",
    });
  return [
    cell("back", "Back (hold: undo)", "←", back),
    cell("confirm", "Confirm", "Enter", confirm),
    cell("next", "Next", "→", next),
  ];
}

export function listenForKeys() {
  let holding = null;
  document.addEventListener("keydown", (event) => {
    const name = KEYS[event.key];
    const taken = event.target.closest(
      name === "confirm" && !state.usesKeys ? "input, select, button, a, summary" : "input, select",
    );
    if (!name || taken || !state.game || state.keysOff || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat) return;
    if (!state.usesKeys) change({ usesKeys: true });
    if (name === "back") holding = setTimeout(() => ((holding = null), press("undo")), HOLD);
    else press(name);
  });
  document.addEventListener("keyup", (event) => {
    // Someone who tabs to a control means Enter for that control.
    if (event.key === "Tab" && state.usesKeys) change({ usesKeys: false });
    if (KEYS[event.key] !== "back" || !holding) return;
    clearTimeout(holding);
    holding = null;
    press("back");
  });
}
