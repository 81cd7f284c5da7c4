// The game that is being set up: loading its table, and choosing its rules.

import { toast } from "../dom.js";
import { isSame } from "../drafts/drafts.js";
import { deployAgain } from "../mission/deployments.js";
import { requestJson } from "../server.js";
import { namedLists } from "../setup/armies.js";
import { dictionaryOffer, fetchDictionary } from "../setup/dictionary.js";
import { isImporting } from "../setup/importing.js";
import { sideKey, sideNames } from "../setup/sides.js";
import { forServer } from "../setup/units.js";
import { copyOf } from "../values.js";

export const FREE = "free";
export const BUILD_FIRST = "build_table";
const OF_A_RULE_SET = ["rules", "control", "measuring", "mission", "side_goals"];

export const choices = await requestJson("/api/setup");
// `deploying` lists the taps on the Deployment card, to be made again on any table that is loaded.
// `awaited` has the game and the table that have been chosen, while they load.
export const draft = { seed: "", trouble: "", muster: {}, sides: [], deploying: [], awaited: {}, redraw: () => {} };
export const gameOf = (name) => choices.games.find((game) => game.name === name);

let queue = null; // the end of the last choice, while any is unfinished

// Runs a choice once those before it have ended, so that quick choices end as slow ones would.
export function inTurn(choice, awaited = {}) {
  Object.assign(draft.awaited, awaited);
  const turn = Promise.resolve(queue)
    .then(choice)
    .catch((error) => toast(error.message))
    .then(() => {
      if (queue === turn) [queue, draft.awaited] = [null, {}];
      draft.redraw();
    });
  return (queue = turn);
}

// Waits for every choice so far. It says whether the game and the table are then those that were chosen.
export async function allLoaded() {
  const { awaited } = draft;
  while (queue) await queue;
  return Object.entries(awaited).every(([key, chosen]) => draft[key] === chosen);
}

// The parts of the form that go with the players from table to table.
export const armiesIn = (form) => ({ units: form.units, ...namedLists(gameOf(form.game), form) });
export const armiesAreChanged = () => !isSame(armiesIn(draft.form), draft.armiesAsLoaded);

// The sides of a table that has just been loaded. The app goes on playing those that it was to play, and a list that
// is being imported stays if it was read for this game. Each is the same object, as a list may be on its way to it.
function sidesOf(form) {
  const names = sideNames(form);
  for (const spare of ["red", "blue"]) if (names.length < 2 && !names.map(sideKey).includes(spare)) names.push(spare);
  const isKnown = names.every((name) => draft.sides.some((side) => side.name === name));
  const before = (name, n) => (isKnown ? draft.sides.find((side) => side.name === name) : draft.sides[n]);
  return names.map((name, n) => {
    const side = before(name, n) ?? {};
    const list = form.game === draft.game && isImporting(side) ? side.list : undefined;
    return Object.assign(side, { name, list, changedTags: undefined });
  });
}

// The rule set to ask the server for. With none, a table keeps its own.
export const ruleSetFor = (game) => (game === FREE && draft.ruleSet !== undefined ? { rule_set: draft.ruleSet } : {});

export async function fetchForm(game, table, ruleSet = ruleSetFor(game)) {
  const reply = await requestJson(`/api/setup/form?${new URLSearchParams({ game, table, ...ruleSet })}`);
  const { units } = reply.form;
  const firstSpelling = ({ side }) => units.find((unit) => sideKey(unit.side) === sideKey(side)).side;
  for (const unit of units) unit.side = `${firstSpelling(unit)}`.trim();
  return reply;
}

// Gives a form the larger dictionary if the players have taken it and it costs them no tag. It gives what the form has.
async function settleDictionary(form) {
  const choice = await fetchDictionary(form);
  if (!(draft.enlarged && choice.keeps_tags)) return choice;
  form.table.dictionary = choice.larger.name;
  return fetchDictionary(form);
}

async function enlarge() {
  draft.enlarged = true;
  Object.assign(draft, { dictionary: await settleDictionary(draft.form), trouble: "" });
  toast(`This game now has tags for ${draft.dictionary.now.models} models.`);
}

// Anchors belong to the station, so a dictionary that changes them is for Set-up to take.
export const largerDictionary = () =>
  dictionaryOffer(draft.dictionary, draft.dictionary.keeps_tags && (() => inTurn(enlarge)));

// Fetches a table's form, with the deployment that has been chosen. The draft stays as it is.
async function fetchTable(game, table) {
  const { form, armies, notice } = await fetchForm(game, table);
  const { rules: ownRules } = "rule_set" in ruleSetFor(game) ? (await fetchForm(game, table, {})).form : form;
  const dictionary = await settleDictionary(form);
  // More taps may come while these are made.
  for (let made = 0; game === FREE && made < draft.deploying.length;) {
    const taps = draft.deploying.slice(made);
    await deployAgain(form, taps);
    made += taps.length;
  }
  return { game, table, form, armies, notice, ownRules, dictionary };
}

function useTable(fetched, sides = sidesOf(fetched.form)) {
  const { game, table, form } = fetched;
  if (game !== draft.game) draft.options = game === choices.now.game ? { ...choices.now.options } : {};
  // A saved layout is seldom on the table already.
  if (game === FREE && (table !== draft.table || game !== draft.game))
    draft.options[BUILD_FIRST] = table.startsWith("layout:") && form.terrain.length > 0;
  Object.assign(draft, fetched, { sides, armiesAsLoaded: copyOf(armiesIn(form)), keptArmies: false, trouble: "" });
}

export const load = async (game, table) => useTable(await fetchTable(game, table));

// Puts armies in place of the table's own. They were made from the armies `asLoaded`, here or on another table.
export function bringArmies(armies, asLoaded) {
  Object.assign(draft.form, armies);
  if (!isSame(asLoaded, draft.armiesAsLoaded)) for (const entry of Object.values(armies).flat()) entry.was = null;
}

// Moves to another table. Armies that have been changed come too.
export async function moveTo(table) {
  const fetched = await fetchTable(draft.game, table);
  if (!armiesAreChanged()) return useTable(fetched);
  const { form, sides, armiesAsLoaded } = draft;
  useTable(fetched, sides);
  bringArmies(armiesIn(form), armiesAsLoaded);
  draft.keptArmies = true;
}

export const chooseTable = (table) => inTurn(() => moveTo(table), { table });

const workOnArmies = () => copyOf([armiesIn(draft.form), draft.sides.map(isImporting)]);

// Loads a table with its own armies. Work that was done on the old ones meanwhile is dropped only if `mayDrop()`.
async function startAgain(game, table, mayDrop) {
  const before = workOnArmies();
  const fetched = await fetchTable(game, table);
  if (isSame(before, workOnArmies()) || mayDrop()) useTable(fetched);
}

export const dropArmies = () =>
  inTurn(() => startAgain(draft.game, draft.table, () => confirm("Drop the changes that you have just made, too?")));

async function changeGame(name) {
  const hasWork = () => armiesAreChanged() || draft.sides.some(isImporting);
  const mayDrop = () =>
    !hasWork() || confirm("Another game starts again from the table's own armies. Drop your changes?");
  if (name === draft.game || !mayDrop()) return;
  // Someone who is trying the ready-made table of one game will want that of the next.
  const isTrying = draft.table === "now" && choices.now.ready_made && name !== choices.now.game;
  await startAgain(name, isTrying ? "example" : draft.table, mayDrop);
}

export const chooseGame = (game) => inTurn(() => changeGame(game), { game });

// Takes a rule set, and free play with it. In free play already, the armies on the page stay as they are.
async function changeRuleSet(ruleSet) {
  const before = draft.ruleSet;
  if (draft.game === FREE) {
    const { form } = await fetchForm(FREE, draft.table, { rule_set: ruleSet });
    for (const key of OF_A_RULE_SET) draft.form[key] = form[key];
  }
  draft.ruleSet = ruleSet;
  try {
    await changeGame(FREE);
  } finally {
    if (draft.game !== FREE) draft.ruleSet = before;
  }
}

export const chooseRuleSet = (ruleSet) => inTurn(() => changeRuleSet(ruleSet), { game: FREE });

// Sets an option, and sets it again after any load, if the game still has it.
export function chooseOption(field, value) {
  draft.options[field.name] = value;
  inTurn(() => gameOf(draft.game).options.some((each) => isSame(each, field)) && (draft.options[field.name] = value));
}

// The form to start with. What this page does not show, such as terrain, may have changed since it was loaded.
export async function formToStart() {
  const { form } = await fetchForm(draft.game, draft.table);
  for (const { name } of gameOf(draft.game).lists) form[name] = draft.form[name];
  if (draft.game === FREE) await deployAgain(form, draft.deploying);
  await settleDictionary(form);
  return forServer({ ...form, units: draft.form.units });
}
