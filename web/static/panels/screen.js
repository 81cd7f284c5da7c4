// The settings that each screen keeps for itself: which way up the map is, its ground, the units, and sound.

import { button, card, html, small } from "../dom.js";
import { tickBox } from "../forms.js";
import { setState, state } from "../state.js";
import { isGuest } from "./visitors.js";

const EDGES = { Near: 0, Left: 3, Far: 2, Right: 1 }; // the quarter turns that bring each edge to the bottom

// A row of buttons, one for each value that a setting may have.
const setting = (label, key, values) =>
  html(
    "div",
    { class: "setting", role: "group", "aria-label": label },
    small(label),
    html(
      "div",
      { class: "line" },
      Object.entries(values).map(([name, value]) =>
        button(name, () => setState({ [key]: value }), { class: "grow", "aria-pressed": `${state[key] === value}` }),
      ),
    ),
  );

export const screenCard = () =>
  card(
    "This screen",
    setting("Rotate the map to the edge where you stand", "quarterTurns", EDGES),
    setting("Measure in", "metric", { Inches: false, Centimetres: true }),
    !isGuest() && setting("The map's ground", "photoGround", { Drawn: false, "Camera's picture": true }),
    tickBox("Sound when a move is too long", state.sound, (sound) => setState({ sound })),
  );
