// Which of a unit's models wear tags, in a table file's form, and which tags are free.

import { dropDown } from "../forms.js";
import { lastOf } from "../values.js";

const FIRST_TAG = 20; // those below are left to anchors and objectives
const OWNERS_BLOCKS = [20, 70, 120, 170];
const BLOCK = 50;
const TAGGINGS = [
  ["each", "Tags on all"],
  ["leader", "Tag on leader"],
  ["none", "No tags"],
];
export const UNTAGGED_ADVICE =
  "The camera learns each untagged unit as you set it down, so start with the table clear of models. " +
  "Give a leader a tag if two units look alike.";

// The tags that models wore before this page took them off, by unit and then by the model's number.
export const takenOff = new Map();

export const hasTag = ({ tag }) => /^\s*\d+\s*$/.test(`${tag}`);

// Whether the camera follows a unit's untagged models by their bases.
export const isBare = (unit) => Boolean(unit.count) && !unit.footprint;

// What each model has of its own, in the order that numbers them.
export function modelsOf(unit) {
  const entries = unit.models ?? [];
  const listed = (unit.tags ?? []).map((tag) => entries.find((each) => hasTag(each) && +each.tag === +tag) ?? { tag });
  const models = [...listed, ...entries.filter((entry) => !listed.includes(entry))];
  while (isBare(unit) && models.length < unit.count) models.push({});
  return models;
}

// Gives a unit these models, in this order. Those with no tag are `bare`, or else placed by hand.
export function setModels(unit, models, bare = isBare(unit)) {
  const isPlain = (model) => Object.entries(model).every(([key, value]) => key === "tag" || (value ?? "") === "");
  const untagged = models.findIndex((model) => !hasTag(model));
  const listed = untagged < 0 ? models : models.slice(0, untagged);
  const rest = models.slice(listed.length);
  if (!unit.footprint) unit.count = bare && rest.length > 0 ? models.length : null;
  while (bare && rest.length > 0 && isPlain(lastOf(rest)) && !hasTag(lastOf(rest))) rest.pop();
  // A model that is like the others keeps an entry if a later one needs it to hold its number.
  for (const model of rest) if (!hasTag(model)) model.tag = "none";
  const entries = [...listed.filter((model) => !isPlain(model)), ...rest];
  unit.tags = listed.length > 0 ? listed.map(({ tag }) => Number(tag)) : null;
  unit.models = entries.length > 0 ? entries : null;
  if (models.some((model) => hasTag(model) && !model.mount)) unit.mount ||= "topper";
}

export const tagsOf = (unit) =>
  modelsOf(unit)
    .filter(hasTag)
    .map(({ tag }) => Number(tag));

export const usedTags = (form) =>
  new Set([
    ...form.units.flatMap(tagsOf),
    ...(form.table.pointers ?? []).map(Number),
    ...[form.anchors, form.objectives, form.terrain].flat().map(({ tag }) => Number(tag)),
  ]);

// So many tags that nothing on the table uses.
export function spareTags(form, count, from = FIRST_TAG) {
  const used = usedTags(form);
  const spare = [];
  for (let tag = from; spare.length < count; tag++) if (!used.has(tag)) spare.push(tag);
  return spare;
}

// The first tag of an owner's block that has none of these in it, if there is one.
export const freeBlock = (used) =>
  OWNERS_BLOCKS.find((start) => ![...used].some((tag) => tag >= start && tag < start + BLOCK));

// Where to look for a side's next tag: after its last, or else in a block of its own.
export const nextTagOf = (form, side) =>
  lastOf(form.units.filter((unit) => unit.side === side).flatMap(tagsOf)) ?? freeBlock(usedTags(form));

function fits(unit, tagging) {
  const tagged = tagsOf(unit).length;
  if (tagging === "each") return !isBare(unit) || tagged === modelsOf(unit).length;
  return tagging === "none" ? tagged === 0 : tagged === 1 && (isBare(unit) || modelsOf(unit).length === 1);
}

// The choice that all these units share, if any. A unit with a footprint keeps its one tag, so it has no say.
export const taggingOf = (units) =>
  TAGGINGS.map(([key]) => key).find((key) => units.every((unit) => unit.footprint || fits(unit, key)));

// Leaves tags on just the models that `tagging` names. The leader is the first with a name, or else the first of all.
// A model gets back the tag that it had if that is still free, since it may have been printed.
export function setTagging(form, units, tagging) {
  const wanting = [];
  const changes = units.filter((unit) => !unit.footprint).map((unit) => [unit, modelsOf(unit)]);
  for (const [unit, models] of changes) {
    const key = JSON.stringify([unit.side, unit.id ?? unit.name]);
    const had = models.map((model, n) => (hasTag(model) ? Number(model.tag) : takenOff.get(key)?.[n]));
    takenOff.set(key, had);
    const leader = models.find(({ name }) => name) ?? models[0];
    models.forEach((model, n) => {
      if (tagging === "none" || (tagging === "leader" && model !== leader)) model.tag = null;
      else if (!hasTag(model)) wanting.push([model, had[n]]);
    });
  }
  const used = usedTags(form);
  for (const [model, tag] of wanting) if (tag !== undefined && !used.has(tag)) used.add((model.tag = tag));
  let next = nextTagOf(form, units[0]?.side) ?? FIRST_TAG;
  for (const [model] of wanting.filter(([each]) => !hasTag(each))) {
    while (used.has(next)) next++;
    model.tag = next++;
  }
  for (const [unit, models] of changes) setModels(unit, models, true);
}

// The choice between a tag on each model, one on the leader and none. With no `value`, it shows that there is a mix.
export const taggingBox = (label, value, set) =>
  dropDown(label, value ?? "", value ? TAGGINGS : [["", "A mix"], ...TAGGINGS], (key) => key && set(key));
