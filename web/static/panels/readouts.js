// Distances that are read from across the table, and the sound for a move that is too long.

import { html, small } from "../dom.js";
import { sideLabel, formatLength, formatError, inChosenUnits, sideOf, state } from "../state.js";

// The large readings. A unit that is picked on this screen takes the place of the one that moved last.
export function readouts(isWanted = () => true) {
  const { toPointer, picked, game } = state;
  const ruler = picked.length === 1 && toPointer?.tape && (toPointer.units ?? toPointer);
  const own = ruler && {
    label: `${picked[0].unit ?? picked[0].name} to the pointer`,
    length: ruler.distance,
    note: formatError(ruler.error) + (ruler.rise ? `, ${formatLength(ruler.rise)} in height` : ""),
  };
  return (own ? [own] : game.scene.readouts.filter(isWanted)).map(({ label, length: inches, note, unit, tone }) =>
    html(
      "div",
      { class: "card readout" },
      html("span", { class: ["number", tone] }, formatLength(inches)),
      html("span", {}, sideLabel(sideOf(unit), label), small(inChosenUnits(note))),
    ),
  );
}

let audio;
let wasOver = true;

// Starts the audio at the first touch. A browser lets a page make a sound only once it has been touched.
export const allowSound = () => document.addEventListener("pointerup", () => (audio ??= new AudioContext()).resume());

// Beeps when a unit's move first becomes too long.
export function soundIfTooFar() {
  const over = state.game.scene.readouts.find(({ tone }) => tone === "bad")?.unit;
  if (over && wasOver !== true && over !== wasOver && state.sound && audio) {
    const [note, quieter] = [new OscillatorNode(audio, { frequency: 660 }), new GainNode(audio, { gain: 0.3 })];
    note.connect(quieter).connect(audio.destination);
    note.start();
    note.stop(audio.currentTime + 0.35);
    navigator.vibrate?.(200);
  }
  wasOver = over;
}
