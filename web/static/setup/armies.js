// Saving one side's units, to use on any table.

import { button, html, toast } from "../dom.js";
import { folded, textBox } from "../forms.js";
import { send } from "../server.js";

const names = new Map();

// The folded form that saves a side's units as an army.
export function armySaver(side, game, units, armies, done, lists = {}) {
  const keep = async () => {
    const name = names.get(side) ?? side;
    if (armies.some((army) => army.saved && army.label === name) && !confirm(`Replace the saved army ${name}?`)) return;
    if (!(await send("/api/armies", { name, game, lists, units: units.map((unit) => ({ ...unit, fresh: null })) })))
      return;
    toast(`${name} is saved.`);
    done();
  };
  return (
    units.length > 0 &&
    folded(
      `Save the ${side} army`,
      { "data-key": `army:${side}` },
      html(
        "div",
        { class: "fields" },
        textBox("Army's name", names.get(side) ?? side, (name) => names.set(side, name)),
        button("Save army", keep),
      ),
    )
  );
}
