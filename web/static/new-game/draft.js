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
export const draft = { seed: "", trouble: "", muster: {}, sides: [], deploying: [], redraw: () => {} };
export const gameOf = (name) => choices.games.find((game) => game.name === name);

// The parts of the form that go with the players from table to table.
export const armiesIn = (form) => ({ units: form.units, ...namedLists(gameOf(form.game), form) });
export const armiesAreChanged = () => !isSame(armiesIn(draft.form), draft.armiesAsLoaded);

// The sides of a table that has just been loaded. The app goes on playing those that it was to play, and a list that
// is being imported stays if it was read for this game.
function sidesOf(form) {
  const names = sideNames(form);
  for (const spare of ["red", "blue"]) if (names.length < 2 && !names.map(sideKey).includes(spare)) names.push(spare);
  const isKnown = names.every((name) => draft.sides.some((side) => side.name === name));
  const before = (name, n) => (isKnown ? draft.sides.find((side) => side.name === name) : draft.sides[n]);
  return names.map((name, n) => {
    const side = before(name, n) ?? {};
    const { automatic, gentle, dice, list } = side;
    return { name, automatic, gentle, dice, list: form.game === draft.game && isImporting(side) ? list : undefined };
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
  try {
    Object.assign(draft, { dictionary: await settleDictionary(draft.form), trouble: "" });
    toast(`This game now has tags for ${draft.dictionary.now.models} models.`);
  } catch (error) {
    toast(error.message);
  }
  draft.redraw();
}

// Anchors belong to the station, so a dictionary that changes them is for Set-up to take.
export const largerDictionary = () => dictionaryOffer(draft.dictionary, draft.dictionary.keeps_tags && enlarge);

// Loads a table's form, with the deployment that has been chosen.
export async function load(game, table) {
  const { form, armies, notice } = await fetchForm(game, table);
  const { rules: ownRules } = "rule_set" in ruleSetFor(game) ? (await fetchForm(game, table, {})).form : form;
  const dictionary = await settleDictionary(form);
  if (game === FREE) await deployAgain(form, draft.deploying);
  if (game !== draft.game) draft.options = game === choices.now.game ? { ...choices.now.options } : {};
  // A saved layout is seldom on the table already.
  if (game === FREE && (table !== draft.table || game !== draft.game))
    draft.options[BUILD_FIRST] = table.startsWith("layout:") && form.terrain.length > 0;
  Object.assign(draft, { sides: sidesOf(form), armiesAsLoaded: copyOf(armiesIn(form)), keptArmies: false });
  Object.assign(draft, { game, table, form, armies, notice, ownRules, dictionary, trouble: "" });
}

// Puts armies in place of the table's own. They were made from the armies `asLoaded`, here or on another table.
export function bringArmies(armies, asLoaded) {
  Object.assign(draft.form, armies);
  if (!isSame(asLoaded, draft.armiesAsLoaded)) for (const entry of Object.values(armies).flat()) entry.was = null;
}

// Moves to another table. Armies that have been changed come too.
export async function moveTo(table) {
  const { form, sides, armiesAsLoaded } = draft;
  await load(draft.game, table);
  if (isSame(armiesIn(form), armiesAsLoaded)) return;
  bringArmies(armiesIn(form), armiesAsLoaded);
  Object.assign(draft, { sides, keptArmies: true });
}

const thenRedraw = (work) => work.catch((error) => toast(error.message)).then(draft.redraw);

export const chooseTable = (table) => thenRedraw(moveTo(table));

export const dropArmies = () => thenRedraw(load(draft.game, draft.table));

async function changeGame(name) {
  const hasWork = armiesAreChanged() || draft.sides.some(isImporting);
  if (hasWork && !confirm("Another game starts again from the table's own armies. Drop your changes?")) return;
  // Someone who is trying the ready-made table of one game will want that of the next.
  const isTrying = draft.table === "now" && choices.now.ready_made && name !== choices.now.game;
  await load(name, isTrying ? "example" : draft.table);
}

export const chooseGame = (name) => thenRedraw(changeGame(name));

// Takes a rule set, and free play with it. In free play already, the armies on the page stay as they are.
export async function chooseRuleSet(ruleSet) {
  const before = draft.ruleSet;
  draft.ruleSet = ruleSet;
  try {
    if (draft.game === FREE) {
      const { form } = await fetchForm(draft.game, draft.table);
      if (draft.ruleSet === ruleSet) for (const key of OF_A_RULE_SET) draft.form[key] = form[key];
    } else await changeGame(FREE);
    if (draft.game !== FREE) draft.ruleSet = before;
  } catch (error) {
    draft.ruleSet = before;
    toast(error.message);
  }
  draft.redraw();
}

// The form to start with. What this page does not show, such as terrain, may have changed since it was loaded.
export async function formToStart() {
  const { form } = await fetchForm(draft.game, draft.table);
  for (const { name } of gameOf(draft.game).lists) form[name] = draft.form[name];
  if (draft.game === FREE) await deployAgain(form, draft.deploying);
  await settleDictionary(form);
  return forServer({ ...form, units: draft.form.units });
}
