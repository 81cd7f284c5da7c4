// Setting up a game: its rules, its table, two armies and the options.

import { button, card, grow, html, show } from "../dom.js";
import { dropDown, fieldBox, folded, textBox, tickBox } from "../forms.js";
import { deploymentCard } from "../mission/deployments.js";
import { CONFLICT, requestJson, download } from "../server.js";
import { isImporting } from "../setup/importing.js";
import { listCard } from "../setup/lists.js";
import { once } from "../setup/once.js";
import { sideNames } from "../setup/sides.js";
import { tagsOf, usedTags } from "../setup/tagging.js";
import { forServer } from "../setup/units.js";
import {
  BUILD_FIRST,
  FREE,
  allLoaded,
  choices,
  chooseGame,
  chooseOption,
  chooseRuleSet,
  chooseTable,
  draft,
  dropArmies,
  formToStart,
  gameOf,
  largerDictionary,
  ruleSetFor,
} from "./draft.js";
import { ruleSetButtons } from "./rule-sets.js";
import { capitalised, sideCard } from "./side-card.js";
import { begin, keeper } from "./unstarted.js";

function dictionaryCard() {
  const isShort = Math.max(...[...usedTags(draft.form)].filter(Number.isFinite)) >= draft.dictionary.now.tags;
  return isShort
    ? card("These armies need more tags", largerDictionary())
    : card(null, folded("More tags, for large armies", {}, largerDictionary()));
}

function deploying() {
  const apply = (change, tap) => (change(draft.form), (draft.deploying = [...draft.deploying, tap]), draw());
  return deploymentCard(draft.form, sideNames(draft.form).map(capitalised), apply, draw);
}

function optionBox(field) {
  return fieldBox(field, draft.options[field.name], (value) => chooseOption(field, value));
}

const isAboutTerrain = ({ name }) => name === BUILD_FIRST;

function optionsCard() {
  const options = gameOf(draft.game).options.filter((field) => !isAboutTerrain(field));
  return card(
    null,
    folded(
      "Rule options and dice",
      {},
      html(
        "div",
        { class: "fields wide" },
        options.map(optionBox),
        textBox("Seed for the app's dice (empty for truly random)", draft.seed, (seed) => (draft.seed = seed), {
          inputmode: "numeric",
        }),
      ),
    ),
  );
}

async function start(doubleTapOver) {
  if (!(await allLoaded())) return;
  const { game, table, options, seed, sides } = draft;
  try {
    if (!/^\d{0,15}$/.test(seed)) throw new Error("The seed must be a whole number, or empty.");
    const waiting = sides.find(isImporting);
    if (waiting) throw new Error(`${capitalised(waiting.name)}'s list is not in use yet. Finish it, or cancel it.`);
    const automatic = sides.filter((side) => side.automatic && gameOf(game).has_rules);
    const people = sides.filter((side) => !side.automatic && gameOf(game).has_rules);
    const withDice = (kind) => people.filter(({ dice }) => dice === kind).map(({ name }) => name);
    await requestJson("/api/games", {
      game,
      table,
      ...ruleSetFor(game),
      form: await formToStart(),
      options,
      automatic: automatic.map((side) => side.name),
      gentle: automatic.filter((side) => side.gentle).map((side) => side.name),
      real_dice: withDice("typed"),
      camera_dice: withDice("camera"),
      seed: seed ? +seed : null,
      open_game: choices.now.id,
    });
    keeper.finish();
    await doubleTapOver;
    location.assign("/");
  } catch (error) {
    draft.trouble = error.message;
    if (error.status === CONFLICT) {
      draft.trouble = "Another game has been opened since this page was. Tap again to put it away and start yours.";
      choices.now.id = (await requestJson("/api/setup")).now.id;
    }
    draw();
  }
}

const printTags = async () =>
  (await allLoaded()) &&
  download("/api/setup/tags.pdf", "tablesight-armies.pdf", {
    method: "POST",
    body: JSON.stringify({ game: draft.game, table: draft.table, form: forServer(draft.form) }),
  });

let lastSummarised;

// Fetches what the game says of each army, such as its points, if the form has changed.
async function refreshArmySummaries() {
  const body = { game: draft.game, table: draft.table, form: forServer(draft.form) };
  if (lastSummarised === (lastSummarised = JSON.stringify(body))) return;
  draft.muster = await requestJson("/api/setup/muster", body).catch(() => ({}));
  draw();
}

function tableCard() {
  const chosen = { ...draft, ...draft.awaited };
  const game = ({ name, title, summary }) => [
    tickBox(title, name === chosen.game, () => chooseGame(name), { note: summary, type: "radio", name: "game" }),
    name === FREE &&
      ruleSetButtons(choices.rule_sets, draft.ruleSet, draft.ownRules, draft.game === FREE, chooseRuleSet),
  ];
  const offer = (words, label, table) =>
    html("div", { class: "notice line wrap" }, grow(words), button(label, once(table)));
  return card(
    "Game and table",
    choices.games.map(game),
    dropDown("Table", chosen.table, Object.entries(choices.tables), chooseTable),
    draft.form.terrain.length > 0 && gameOf(draft.game).options.filter(isAboutTerrain).map(optionBox),
    html(
      "div",
      { class: "stack" },
      draft.notice && html("p", { class: "notice" }, draft.notice),
      draft.keptArmies && offer("Your armies have come with you.", "Use this table's own", dropArmies),
      draft.table === "now" &&
        choices.now.differs_from_set_up &&
        offer("Set-up has other units, objectives or terrain.", "Use Set-up's", () => chooseTable("file")),
      html(
        "p",
        { class: "quiet" },
        "What you change here is for this game only. Set-up and saved armies stay as they are.",
      ),
    ),
  );
}

function draw() {
  refreshArmySummaries();
  show(
    document.getElementById("page"),
    keeper.notice(),
    tableCard(),
    html("div", { class: "columns" }, draft.sides.map(sideCard)),
    gameOf(draft.game).lists.map((list) => listCard(list, draft.form, draw)),
    draft.game === FREE && deploying(),
    optionsCard(),
    dictionaryCard(),
    button("Print tags for these armies", printTags, { hidden: !draft.form.units.some((unit) => tagsOf(unit).length) }),
    html(
      "div",
      { class: "foot stack" },
      html("p", { class: "notice grave", role: "alert", hidden: !draft.trouble }, draft.trouble),
      button("Start the game", once(start), { class: "primary" }),
    ),
    html("p", { class: "quiet" }, "The game on the table now is kept, under Past games."),
  );
  keeper.drawn();
}

await begin();
draft.redraw = draw;
draw();
