// One side of a new game: its name, its army, and who plays it.

import { diceBox } from "../dice/whose.js";
import { button, card, html, toast } from "../dom.js";
import { dropDown, textBox, tickBox } from "../forms.js";
import { addArmy, armySaver, changedTagsNotice, restoreTags } from "../setup/armies.js";
import { importer } from "../setup/importing.js";
import { once } from "../setup/once.js";
import { sideKey } from "../setup/sides.js";
import { UNTAGGED_ADVICE, isBare, setTagging, taggingBox, taggingOf, tagsOf } from "../setup/tagging.js";
import { newUnit, unitEditor } from "../setup/units.js";
import { draft, fetchForm, gameOf, largerDictionary } from "./draft.js";

const draw = () => draft.redraw();

export const capitalised = (name) =>
  name === name.toLowerCase() ? name.replace(/(^|\s)\S/g, (letter) => letter.toUpperCase()) : name;

async function reloadArmies() {
  draft.armies = (await fetchForm(draft.game, "example")).armies;
  draw();
}

export function sideCard(side, number) {
  const { form } = draft;
  const game = gameOf(draft.game);
  const units = form.units.filter((unit) => unit.side === side.name);
  const sides = draft.sides.map(({ name }) => name);
  const muster = draft.muster[side.name.toLowerCase()];
  const rename = (typed) => {
    const name = typed.replace(/\s+/g, " ");
    if (!name || draft.sides.some((other) => other !== side && sideKey(other.name) === sideKey(name)))
      toast("Each side needs a name of its own.");
    else [side, ...units].forEach((each) => (each[each === side ? "name" : "side"] = name));
    draw();
  };
  const useArmy = (army) => {
    draft.trouble = "";
    form.units = form.units.filter((unit) => unit.side !== side.name);
    side.changedTags = null;
    // Two armies that swap sides end with their own tags.
    for (const other of draft.sides)
      if (other.changedTags && restoreTags(form, other.name, other.changedTags)) other.changedTags = null;
    side.changedTags = addArmy(form, army, side.name);
    form.units = draft.sides.flatMap(({ name }) => form.units.filter((unit) => unit.side === name));
  };
  const chooseArmy = (which) => {
    const { trouble, rolls, ...army } = draft.armies[which];
    const face = rolls && crypto.getRandomValues(new Uint32Array(1))[0] % 6;
    if (trouble || rolls) toast(trouble ?? `The die shows ${face + 1}.`);
    if (!trouble) useArmy(rolls ? { units: rolls[face] } : army);
    draw();
  };
  const chooseTagging = (tagging) => (setTagging(form, units, tagging), (side.changedTags = null), draw());
  const taken = () => form.units.filter((unit) => unit.side !== side.name).flatMap(tagsOf);
  const armies = [["", "An army…"], ...draft.armies.map(({ label }, n) => [`${n}`, label])];
  return card(
    `Side ${number + 1}`,
    html(
      "div",
      { class: "fields" },
      textBox("Side's name", capitalised(side.name), rename),
      dropDown("Replace its units with", "", armies, (which) => which && chooseArmy(which)),
      units.length > 0 && taggingBox("This army has", taggingOf(units), chooseTagging),
    ),
    html("p", { class: "quiet", hidden: !units.some(isBare) }, UNTAGGED_ADVICE),
    html("p", { class: "notice", hidden: !side.changedTags?.size }, changedTagsNotice(side.changedTags)),
    importer(side, draft.game, taken, { ...draft.dictionary.now, offer: largerDictionary }, useArmy, draw, form.rules),
    html("p", { class: "quiet", hidden: !muster }, muster),
    game.has_rules && tickBox("The app plays this side", side.automatic, (on) => ((side.automatic = on), draw())),
    game.has_rules && side.automatic && strengthBox(side),
    game.has_rules && !side.automatic && diceBox("Its dice", side.dice, (kind) => ((side.dice = kind), draw())),
    html(
      "div",
      {},
      units.map((unit) => unitEditor(form, unit, sides, game.profile, draw)),
    ),
    button(
      "Add a unit",
      once(() => (form.units.push(newUnit(form, side.name)), draw())),
    ),
    armySaver(side.name, game, form, reloadArmies),
  );
}

function strengthBox(side) {
  const strengths = [
    ["strong", "Strong: it plays to win"],
    ["gentle", "Gentle: for a first game"],
  ];
  const set = (strength) => ((side.gentle = strength === "gentle"), draw());
  return dropDown("Its strength", side.gentle ? "gentle" : "strong", strengths, set);
}
