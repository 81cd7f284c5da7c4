// Armies: bringing one to a table, and saving one side's units to use on any other.

import { button, html } from "../dom.js";
import { folded, textBox } from "../forms.js";
import { copyOf } from "../values.js";
import { mergeList } from "./lists.js";
import { once } from "./once.js";
import { saveAs } from "./saving.js";
import { freeBlock, spareTags, tagsOf, usedTags } from "./tagging.js";
import { formatTags } from "./units.js";

// By side, the names that armies have been saved under, and those that are only typed so far.
const savedNames = new Map();
export const typedArmyNames = new Map();
const nameOf = (side) => typedArmyNames.get(side) ?? savedNames.get(side) ?? side;

// Adds an army to a form, on one side. Names and tags that are in use on the table give way to others.
// It gives the tags that were changed, as a map from each old one to the new.
export function addArmy(form, army, side) {
  const { units, lists = {} } = copyOf(army);
  const isTaken = (name) => form.units.some((unit) => `${unit.name}`.toLowerCase() === `${name}`.toLowerCase());
  const used = usedTags(form);
  for (const [key, entries] of Object.entries(lists)) mergeList(form[key], entries, key, units);
  for (const unit of units) {
    const { name } = unit;
    for (let n = 1; isTaken(unit.name); n++) unit.name = `${name} (${side}${n > 1 ? ` ${n}` : ""})`;
    form.units.push(Object.assign(unit, { side }));
  }
  const clashing = units.flatMap(tagsOf).filter((tag) => used.has(tag));
  const spares = spareTags(form, clashing.length, freeBlock(used));
  const changed = new Map(clashing.map((tag, n) => [tag, spares[n]]));
  changeTags(units, changed);
  return changed;
}

// Gives a side back the tags that `addArmy` changed, if they have come free. It says whether it did.
export function restoreTags(form, side, changed) {
  const used = usedTags(form);
  if ([...changed.keys()].some((tag) => used.has(tag))) return false;
  const units = form.units.filter((unit) => unit.side === side);
  changeTags(units, new Map([...changed].map(([old, now]) => [now, old])));
  return true;
}

function changeTags(units, changes) {
  const changed = (tag) => changes.get(Number(tag)) ?? tag;
  for (const unit of units) {
    unit.tags &&= unit.tags.map(changed);
    for (const model of unit.models ?? []) model.tag = changed(model.tag);
  }
}

// What to tell the players of the tags that `addArmy` changed.
export const changedTagsNotice = (changed) =>
  changed?.size > 0
    ? `Tags ${formatTags([...changed.keys()])} are in use, so this army has ${formatTags([...changed.values()])} ` +
      "instead. Print those for its models."
    : "";

// A form's lists whose entries have names, such as weapons. They belong to the armies, whose units refer to them.
export const namedLists = (game, form) =>
  Object.fromEntries(
    game.lists.filter(({ fields }) => fields[0].name === "name").map(({ name }) => [name, form[name]]),
  );

// The folded form that saves a side's units as an army.
export function armySaver(side, game, form, done) {
  const units = form.units.filter((unit) => unit.side === side).map((unit) => ({ ...unit, fresh: null }));
  const keep = async () => {
    const army = { name: nameOf(side), game: game.name, lists: namedLists(game, form), units };
    if (!(await saveAs("/api/armies", army))) return;
    savedNames.set(side, army.name);
    typedArmyNames.delete(side);
    await done();
  };
  return (
    units.length > 0 &&
    folded(
      `Save the ${side} army`,
      { "data-key": `army:${side}` },
      html(
        "div",
        { class: "fields" },
        textBox("Army's name", nameOf(side), (name) => typedArmyNames.set(side, name)),
        button("Save army", once(keep)),
      ),
    )
  );
}
