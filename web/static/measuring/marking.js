// What one tap can mark on the picked unit, such as a condition or a way to move.

import { sendCommand, sendOnce } from "../commands.js";
import { lazyFold } from "../dashboard/lazy-fold.js";
import { button, grow, html, rows, stepper } from "../dom.js";
import { state } from "../state.js";

const MOST_LETTERS = 40; // a group with longer labels would push the measurements off a phone
const WORDY = 20; // letters: a longer label, such as a real unit's name, needs half a row

const chip = ({ key, label, value }) =>
  button(label, () => sendOnce({ do: "set-counter", key, value: 1 - value }), {
    "aria-pressed": `${value === 1}`,
    "aria-disabled": `${state.tapsLocked}`,
  });

const stack = ({ key, label, value, least, most }) => [
  grow(label),
  stepper(label, value, [least, most], (value) => sendCommand({ do: "set-counter", key, value })),
];

function controls(name, counters) {
  const [switches, stacks] = [counters.filter(({ most }) => most === 1), counters.filter(({ most }) => most > 1)];
  const look = switches.some(({ label }) => label.length > WORDY) ? "pairs" : "chips";
  return [
    switches.length > 0 && html("div", { class: look, role: "group", "aria-label": name }, switches.map(chip)),
    stacks.length > 0 && rows(stacks.map(stack)),
  ];
}

export function markingControls({ id, unit }) {
  const own = state.game.scene.counters.filter(
    (counter) => counter.group && counter.unit === unit && [null, id].includes(counter.piece),
  );
  const inGroup = (name) => own.filter(({ group }) => group === name);
  const isLong = (name) => inGroup(name).reduce((letters, { label }) => letters + label.length, 0) > MOST_LETTERS;
  const long = [...new Set(own.map(({ group }) => group))].filter(isLong);
  const atHand = own.filter(({ group }) => !long.includes(group));
  return [
    controls("Mark the unit", atHand),
    long.map((name) => lazyFold(`marks:${name}`, name, () => controls(name, inGroup(name)))),
  ];
}
