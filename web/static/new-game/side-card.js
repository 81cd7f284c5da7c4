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
import { allLoaded, draft, fetchForm, gameOf, inTurn, largerDictionary } from "./draft.js";

const draw = () => draft.redraw();

export const capitalised = (name) =>
  name === name.toLowerCase() ? name.replace(/(^|\s)\S/g, (letter) => letter.toUpperCase()) : name;

const reloadArmies = () => inTurn(async () => (draft.armies = (await fetchForm(draft.game, "example")).armies));

const gameToBe = () => allLoaded().then(() => draft.game);

function useArmy(side, army) {
  const { form } = draft;
  draft.trouble = "";
  form.units = form.units.filter((unit) => unit.side !== side.name);
  side.changedTags = null;
  // Two armies that swap sides end with their own tags.
  for (const other of draft.sides)
    if (other.changedTags && restoreTags(form, other.name, other.changedTags)) other.changedTags = null;
  side.changedTags = addArmy(form, army, side.name);
  form.units = draft.sides.flatMap(({ name }) => form.units.filter((unit) => unit.side === name));
}

// Takes an army that was on offer. If another game or table has been loaded since, it takes the one of that name.
function takeArmy(side, offered) {
  const found = draft.armies.includes(offered) ? offered : draft.armies.find(({ label }) => label === offered.label);
  if (!found || !draft.sides.includes(side))
    return toast(`${offered.label} is not on offer now. Choose an army again.`);
  const { trouble, rolls, ...army } = found;
  const face = rolls && crypto.getRandomValues(new Uint32Array(1))[0] % 6;
  if (trouble || rolls) toast(trouble ?? `The die shows ${face + 1}.`);
  if (!trouble) useArmy(side, rolls ? { units: rolls[face] } : army);
}

export function sideCard(side, number) {
  const { form, armies: offered } = draft;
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
  const chooseArmy = (which) => inTurn(() => takeArmy(side, offered[which]));
  // A list is dropped with its game, which the player has agreed to.
  const useList = (army) => game.name === draft.game && useArmy(side, army);
  const chooseTagging = (tagging) => (setTagging(form, units, tagging), (side.changedTags = null), draw());
  const taken = () => form.units.filter((unit) => unit.side !== side.name).flatMap(tagsOf);
  const dictionary = { ...draft.dictionary.now, offer: largerDictionary };
  const armies = [["", "An army…"], ...offered.map(({ label }, n) => [`${n}`, label])];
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
    importer(side, draft.game, taken, dictionary, useList, draw, form.rules, gameToBe),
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
