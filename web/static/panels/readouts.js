// Distances that are read from across the table, and the sound for a move that is too long.

import { html, small } from "../dom.js";
import { inLivery, length, margin, sideOf, state } from "../state.js";

// A unit that is picked on this screen takes the place of the one that moved last.
export function readouts() {
  const { toPointer, picked, game } = state;
  const ruler = picked.length === 1 && toPointer?.tape && (toPointer.units ?? toPointer);
  const own = ruler && {
    label: `${picked[0].unit ?? picked[0].name} to the pointer`,
    length: ruler.distance,
    note: margin(ruler.error) + (ruler.rise ? `, ${length(ruler.rise)} in height` : ""),
  };
  return (own ? [own] : game.scene.readouts).map(({ label, length: inches, note, unit, tone }) =>
    html(
      "div",
      { class: "card readout" },
      html("span", { class: ["number", tone] }, length(inches)),
      html("span", {}, inLivery(sideOf(unit), label), small(note)),
    ),
  );
}

let speaker;
let wasOver = true;

// A browser lets a page make a sound only once it has been touched.
export const allowSound = () => document.addEventListener("pointerup", () => (speaker ??= new AudioContext()).resume());

export function soundIfTooFar() {
  const over = state.game.scene.readouts.find(({ tone }) => tone === "bad")?.unit;
  if (over && wasOver !== true && over !== wasOver && state.sound && speaker) {
    const [note, quieter] = [new OscillatorNode(speaker, { frequency: 660 }), new GainNode(speaker, { gain: 0.3 })];
    note.connect(quieter).connect(speaker.destination);
    note.start();
    note.stop(speaker.currentTime + 0.35);
    navigator.vibrate?.(200);
  }
  wasOver = over;
}
