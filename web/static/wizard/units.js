// Step 4: making units and objectives out of the tags on the table.

import { button, card, html, small, svg, toast } from "../dom.js";
import { dropDown, folded, textBox } from "../forms.js";
import { inside } from "../map/hit-testing.js";
import { typedArmyNames } from "../setup/armies.js";
import { dictionaryOffer, fetchDictionary } from "../setup/dictionary.js";
import { askWhereTagLies, mountForNewBase, needsTap, isVehicle } from "../setup/hull.js";
import { once } from "../setup/once.js";
import { isSideMeant } from "../setup/sides.js";
import { UNTAGGED_ADVICE, hasTag, isBare, modelsOf, setModels } from "../setup/tagging.js";
import { MOUNTS, formatTags } from "../setup/units.js";
import { attempt, draft, save, paragraph, touches, typedInto } from "./draft.js";
import { dot, drawOverhead, refreshOverhead, nearest, overhead, seen, viewOf } from "./overhead.js";
import { idOf, listedCard, loadArmies, unsavedUnit } from "./unit-list.js";

const unit = { name: "", side: "red", base: "25mm", height: "30mm", mount: "topper", footprint: "", count: "" };
const chosen = new Set();
let lasso = [];
let dictionary = null;
let choosingMount = Promise.resolve();

const keeps = typedInto(
  () => ({ unit, chosen: [...chosen], sizeMm: seen.sizeMm, armyNames: [...typedArmyNames] }),
  (kept) => {
    Object.assign(unit, kept.unit);
    seen.sizeMm = kept.sizeMm;
    for (const tag of kept.chosen) chosen.add(tag);
    for (const [side, name] of kept.armyNames) typedArmyNames.set(side, name);
  },
);

const set = (key) => (value) => ((unit[key] = value), draft.redraw());
const unassignedTags = () => seen.tags.filter((tag) => !tag.of);
const picked = () => unassignedTags().filter(({ tag }) => chosen.has(tag));

// The mount follows the base, to a vehicle's flat tag and back again for the next unit.
function setBase(base) {
  const old = unit.base;
  set("base")(base);
  choosingMount = choosingMount.then(async () => {
    const { mount } = unit;
    const isSmallAgain = needsTap(unit) && (await isVehicle(old)) && !(await isVehicle(base));
    const suited = isSmallAgain ? "topper" : await mountForNewBase(mount, old, base);
    if (suited !== mount && unit.mount === mount) set("mount")(suited);
  });
}

const handlers = {
  tap(point) {
    const tag = unassignedTags()[nearest(unassignedTags(), point, (each) => each.at)]?.tag;
    if (tag !== undefined && !chosen.delete(tag)) chosen.add(tag);
    draft.redraw();
  },
  grab: (start) => ({
    move: (to) => ((lasso = [...(lasso.length ? lasso : [start]), to]), drawOverhead()),
    drop() {
      for (const { tag, at } of unassignedTags()) if (inside(lasso, at)) chosen.add(tag);
      lasso = [];
      draft.redraw();
    },
    cancel: () => (lasso = []),
  }),
  shapes: () => [
    seen.tags.map(({ tag, at, of }) =>
      dot(at, of ? 4 : 8, { class: of ? "taken" : chosen.has(tag) ? "chosen" : "stranger", "data-tag": tag }),
    ),
    svg("polygon", { points: lasso.join(" "), class: "drawing" }),
  ],
  // Tags that belong to nothing yet have no name, but no name may hide them.
  names: () =>
    [...new Set(seen.tags.map(({ of }) => of))].map((name) => [
      name,
      seen.tags.filter(({ of }) => of === name).map(({ at }) => at),
    ]),
};

async function saveAndRefresh(edit) {
  if (!(await save(edit))) return false;
  chosen.clear();
  Object.assign(unit, { name: "", footprint: "", count: "" });
  keeps.settle();
  await refreshOverhead();
  return true;
}

function unusedName() {
  const { units } = draft.form;
  for (let n = units.length + 1; ; n++) if (units.every(({ name }) => name !== `Unit ${n}`)) return `Unit ${n}`;
}

const addToUnit = (id) =>
  saveAndRefresh((form) => {
    const joined = form.units.find((each) => idOf(each) === id);
    const tags = picked().map(({ tag }) => tag);
    if (!isBare(joined)) return void (joined.tags = [...(joined.tags ?? []), ...tags]);
    // They are on models that the unit has already.
    const models = modelsOf(joined);
    for (const model of models) if (!hasTag(model)) model.tag = tags.shift();
    setModels(joined, [...models, ...tags.map((tag) => ({ tag }))]);
  });

async function placeTag(entry, view) {
  const mount = await askWhereTagLies(entry.name, entry, view);
  if (!mount) return;
  await save((form) => {
    for (const each of form.units) if (each.tags?.includes(entry.tags[0])) each.mount = mount;
  });
}

async function makeUnit() {
  if (!isSideMeant(draft.form, unit.side)) return;
  await choosingMount;
  const entry = {
    ...unit,
    name: unit.name || unusedName(),
    tags: picked().map(({ tag }) => tag),
  };
  if (entry.tags.length > 1 || !entry.footprint) entry.footprint = entry.count = null;
  if (seen.sizeMm) entry.tag_size = `${seen.sizeMm}mm`;
  if (!(await saveAndRefresh((form) => form.units.push(entry))) || !needsTap(entry)) return;
  // Not awaited, or the guard against a double tap would swallow taps on the question.
  placeTag(entry, viewOf(entry.tags));
}

// The chosen tags, if any, are on some of its models.
async function makeUntaggedUnit() {
  if (!unit.count) return toast("Write how many models it has.");
  if (!isSideMeant(draft.form, unit.side)) return;
  await choosingMount;
  const tags = picked().map(({ tag }) => tag);
  const entry = { ...unit, name: unit.name || unusedName(), footprint: null };
  Object.assign(entry, tags.length ? { tags, tag_size: seen.sizeMm && `${seen.sizeMm}mm` } : { mount: null });
  await saveAndRefresh((form) => form.units.push(entry));
}

const loadDictionary = () => attempt(async () => (dictionary = await fetchDictionary(draft.form)));

const takeDictionary = async (name) => (await save((form) => (form.table.dictionary = name))) && loadDictionary();

const makeObjectives = () =>
  saveAndRefresh((form) => {
    for (const { tag } of picked()) {
      const spare = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) =>
        form.objectives.every(({ name }) => name !== letter),
      );
      const name = (picked().length === 1 && unit.name) || spare || `Objective ${tag}`;
      form.objectives.push({ name, tag, mount: { size: "20mm", height: "2mm" } });
    }
  });

function makingCard() {
  const count = picked().length;
  const joinable = draft.form.units.filter((each) => !each.footprint).map((each) => [idOf(each), each.name]);
  return card(
    count
      ? `${count} chosen: ${formatTags(picked().map(({ tag }) => tag))}`
      : `${unassignedTags().length} new tags found`,
    paragraph("Put the models on the table, and look again. Then tap those of one unit, or draw a loop round them."),
    html(
      "div",
      { class: "fields" },
      textBox("Name", unit.name, set("name"), { placeholder: "Rifles" }),
      textBox("Side", unit.side, set("side")),
      textBox("Base", unit.base, setBase),
      textBox("Models' height", unit.height, set("height")),
      dropDown("Tag's mount", unit.mount, MOUNTS, set("mount")),
    ),
    folded(
      "No tags, or one on the leader",
      {},
      small(UNTAGGED_ADVICE),
      html(
        "div",
        { class: "fields" },
        textBox("How many models", unit.count, set("count"), { inputmode: "numeric" }),
        button(count ? `Add it, with ${count} tagged` : "Add it with no tags", once(makeUntaggedUnit)),
      ),
    ),
    folded(
      "One tag for a whole unit, or tags of another size",
      {},
      html(
        "div",
        { class: "fields" },
        textBox("The unit's footprint", unit.footprint, set("footprint"), {
          placeholder: "6x3in rect",
          disabled: count > 1,
        }),
        textBox("Models in it", unit.count, set("count"), { inputmode: "numeric", disabled: count > 1 }),
        textBox(
          "Tag size in mm",
          seen.sizeMm,
          (size) => ((seen.sizeMm = size.replace(/\s*mm/i, "")), refreshOverhead()),
        ),
      ),
      small("The tagged model stands in the middle. Rulings about such a unit are marked as approximate."),
    ),
    html(
      "div",
      { class: "line" },
      button("Make a unit", once(makeUnit), { class: "primary grow", disabled: !count }),
      button("Make objectives", once(makeObjectives), { disabled: !count }),
    ),
    html(
      "div",
      { hidden: !count || !joinable.length },
      dropDown("Or put them in a unit", "", [["", "…"], ...joinable], (id) => id && addToUnit(id)),
    ),
    html("a", { href: "/print", target: "_blank" }, "Print tags for an army"),
    dictionary && folded("More tags, for large armies", {}, dictionaryOffer(dictionary, takeDictionary)),
  );
}

export const unitsStep = {
  title: "Units",
  enter: () => loadArmies().then(loadDictionary).then(refreshOverhead),
  keeps,
  unsaved: () =>
    unsavedUnit() && `Your last change to ${idOf(unsavedUnit())} was refused. Correct it, or reload the page.`,
  touches: () =>
    draft.open_game.takes_units
      ? touches("The open game has not begun, so it takes these units too. A saved army changes only when you save it.")
      : touches("The open game keeps its own units and objectives. Changes here are for a new game.", true),
  cards: () =>
    html(
      "div",
      { class: "columns beside" },
      overhead(handlers),
      html("div", { class: "stack" }, makingCard(), listedCard(unit.side)),
    ),
};
