// What the three buttons will do, and the keys that stand in for them.

import { pressButton } from "../commands.js";
import { button, html, small } from "../dom.js";
import { setState, state } from "../state.js";

const HOLD = 1000; // ms
const KEYS = { ArrowRight: "next", n: "next", Enter: "confirm", " ": "confirm", ArrowLeft: "back", b: "back" };
const hasKeyboard = matchMedia("(pointer: fine) and (min-width: 700px)");

// Whether this screen shows the three buttons: they are wired up, or keys stand in for them.
export const showsButtons = () =>
  Boolean(
    state.buttons?.wired ||
    (!state.keysOff && (state.usesKeys || (state.demo && state.game.has_rules && hasKeyboard.matches))),
  );

export function buttonBar() {
  if (!showsButtons()) return null;
  const { wired, next, confirm, back } = state.buttons;
  const cell = (name, title, key, does) =>
    button([small(title, !wired && [" ", html("kbd", {}, key)]), does || "–"], () => pressButton(name), {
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
    if (!state.usesKeys) setState({ usesKeys: true });
    if (name === "back") holding = setTimeout(() => ((holding = null), pressButton("undo")), HOLD);
    else pressButton(name);
  });
  document.addEventListener("keyup", (event) => {
    // Someone who tabs to a control means Enter for that control.
    if (event.key === "Tab" && state.usesKeys) setState({ usesKeys: false });
    if (KEYS[event.key] !== "back" || !holding) return;
    clearTimeout(holding);
    holding = null;
    pressButton("back");
  });
}
