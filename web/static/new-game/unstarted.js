// What New game keeps across a reload, until its game starts.

import { toast } from "../dom.js";
import { draftKeeper, isSame } from "../drafts/drafts.js";
import { typedArmyNames } from "../setup/armies.js";
import { takenOff } from "../setup/tagging.js";
import { copyOf } from "../values.js";
import { armiesAreChanged, armiesIn, bringArmies, choices, draft, fetchForm, gameOf, load, moveTo } from "./draft.js";

let untouched = null;

function choicesMade() {
  const { game, table, ruleSet, deploying, options, seed, enlarged, armiesAsLoaded, keptArmies } = draft;
  const lists = Object.fromEntries(gameOf(game).lists.map(({ name }) => [name, draft.form[name]]));
  return {
    ...{ game, table, ruleSet, deploying, options, seed, enlarged, armiesAsLoaded, keptArmies },
    armies: { ...armiesIn(draft.form), ...lists },
    sides: draft.sides.map((side) => ({ ...side, changedTags: side.changedTags ? [...side.changedTags] : undefined })),
    armyNames: [...typedArmyNames],
  };
}

function unstarted() {
  const made = choicesMade();
  const rest = { openGame: choices.now.id, hasOwnArmies: armiesAreChanged(), takenOff: [...takenOff] };
  return !isSame(made, untouched) && { ...made, ...rest };
}

export const keeper = draftKeeper("new-game", unstarted);

async function overtaken({ openGame, game, table, hasOwnArmies, armiesAsLoaded }) {
  if (openGame !== choices.now.id) return "Another game has been opened since you were here.";
  if (!(table in choices.tables)) return "The table that you chose has gone.";
  const isStale = hasOwnArmies && !isSame(armiesIn((await fetchForm(game, table, {})).form), armiesAsLoaded);
  return isStale && "This table's armies have changed since you were here.";
}

async function restore(work) {
  const { game, table, ruleSet, deploying, options, seed, enlarged, armies, armiesAsLoaded, keptArmies } = work;
  const isGone = ruleSet && !choices.rule_sets.some(({ key, trouble }) => key === ruleSet && !trouble);
  if (isGone) toast("The rule set that you chose is no longer on offer.");
  const sides = work.sides.map((side) => ({ ...side, changedTags: side.changedTags && new Map(side.changedTags) }));
  Object.assign(draft, { game, sides: copyOf(work.sides), deploying, enlarged, ruleSet: isGone ? undefined : ruleSet });
  await load(game, table in choices.tables ? table : "now");
  Object.assign(draft, { options, seed });
  // Armies that were left as they came give way to the table's newer ones.
  if (work.hasOwnArmies || isSame(armiesAsLoaded, draft.armiesAsLoaded)) {
    bringArmies(armies, armiesAsLoaded);
    Object.assign(draft, { sides, keptArmies });
  }
  for (const [side, name] of work.armyNames) typedArmyNames.set(side, name);
  for (const [unit, tags] of work.takenOff)
    takenOff.set(
      unit,
      tags.map((tag) => tag ?? undefined),
    );
}

// Loads the open game's table, then what was kept, then the table that a link asks for.
export async function begin() {
  const asked = new URLSearchParams(location.search).get("table");
  // Or a reload would go back to that table.
  history.replaceState(null, "", location.pathname);
  const start = () => load(choices.now.game, asked in choices.tables ? asked : "now");
  await start().catch((error) => (toast(error.message), load(choices.now.game, "now")));
  if (draft.table === "now") untouched = copyOf(choicesMade());
  const fresh = { ...draft };
  await keeper.resume(overtaken, (work) =>
    restore(work).catch((error) => {
      Object.assign(draft, { ruleSet: undefined, enlarged: undefined }, fresh);
      throw error;
    }),
  );
  if (fresh.table === asked && draft.table !== asked) await moveTo(asked).catch((error) => toast(error.message));
}
