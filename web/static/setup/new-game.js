// Setting up a game: its rules, its table, two armies and the options.

import { button, card, html, show, toast } from "../dom.js";
import { dropDown, fieldBox, folded, textBox, tickBox } from "../forms.js";
import { requestJson, download } from "../server.js";
import { armySaver } from "./armies.js";
import { importer } from "./importing.js";
import { listCard, mergeList } from "./lists.js";
import { forServer, newUnit, tagsOf, unitEditor } from "./units.js";

const choices = await requestJson("/api/setup");
const draft = { seed: "", trouble: "", muster: {} };
const gameOf = (name) => choices.games.find((game) => game.name === name);
const sideKey = (name) => name.trim().toLowerCase();

async function load(game, table) {
  try {
    const { form, armies } = await requestJson(`/api/setup/form?${new URLSearchParams({ game, table })}`);
    const names = [...new Set(form.units.map((unit) => sideKey(`${unit.side}`)))];
    for (const unit of form.units) unit.side = sideKey(`${unit.side}`);
    for (const spare of ["red", "blue"]) if (names.length < 2 && !names.includes(spare)) names.push(spare);
    if (game !== draft.game) draft.options = game === choices.now.game ? { ...choices.now.options } : {};
    Object.assign(draft, { game, table, form, armies, trouble: "", sides: names.map((name) => ({ name })) });
  } catch (error) {
    toast(error.message);
  }
  draw();
}

// Loads a game's form. Someone who is trying the ready-made table of one game will want that of the next.
const chooseGame = (name) =>
  load(name, draft.table === "now" && choices.now.ready_made && name !== choices.now.game ? "example" : draft.table);

async function reloadArmies() {
  draft.armies = (await requestJson(`/api/setup/form?table=example&game=${draft.game}`)).armies;
  draw();
}

function sideCard(side, number) {
  const { form } = draft;
  const game = gameOf(draft.game);
  const units = form.units.filter((unit) => unit.side === side.name);
  const rename = (typed) => {
    const name = sideKey(typed);
    if (!name || draft.sides.some((other) => other !== side && other.name === name))
      toast("Each side needs a name of its own.");
    else [side, ...units].forEach((each) => (each[each === side ? "name" : "side"] = name));
    draw();
  };
  const useArmy = ({ units: listed, lists = {} }) => {
    const army = listed.map((unit) => ({ ...unit, side: side.name }));
    const others = form.units.filter((unit) => unit.side !== side.name);
    const same = (a, b) => a.toLowerCase() === b.toLowerCase();
    for (const unit of army)
      if (others.some(({ name }) => same(`${name}`, `${unit.name}`))) unit.name += ` (${side.name})`;
    for (const [key, entries] of Object.entries(lists)) mergeList(form[key], entries, key, army);
    form.units = draft.sides.flatMap((each) =>
      each === side ? army : others.filter((unit) => unit.side === each.name),
    );
  };
  const chooseArmy = (which) => {
    const { trouble, rolls, ...army } = structuredClone(draft.armies[which]);
    const face = rolls && crypto.getRandomValues(new Uint32Array(1))[0] % 6;
    if (trouble || rolls) toast(trouble ?? `The die shows ${face + 1}.`);
    if (!trouble) useArmy(rolls ? { units: rolls[face] } : army);
    draw();
  };
  const taken = () => form.units.filter((unit) => unit.side !== side.name).flatMap(tagsOf);
  const armies = [["", "An army…"], ...draft.armies.map(({ label }, n) => [`${n}`, label])];
  return card(
    `Side ${number + 1}`,
    html(
      "div",
      { class: "fields" },
      textBox(
        "Side's name",
        side.name.replace(/(^|\s)\S/g, (letter) => letter.toUpperCase()),
        rename,
      ),
      dropDown("Replace its units with", "", armies, (which) => which && chooseArmy(which)),
    ),
    importer(side, draft.game, taken, useArmy, draw),
    html("p", { class: "quiet", hidden: !draft.muster[side.name] }, draft.muster[side.name]),
    game.has_rules && tickBox("The app plays this side", side.automatic, (on) => ((side.automatic = on), draw())),
    html(
      "div",
      {},
      units.map((unit) => unitEditor(form, unit, game.profile, draw)),
    ),
    button("Add a unit", () => (form.units.push(newUnit(form, side.name)), draw())),
    armySaver(side.name, draft.game, units, draft.armies, reloadArmies, namedLists()),
  );
}

function optionsCard() {
  const set = (name) => (value) => ((draft.options[name] = value), draw());
  return card(
    null,
    folded(
      "Rule options and dice",
      {},
      html(
        "div",
        { class: "fields wide" },
        gameOf(draft.game).options.map((field) => fieldBox(field, draft.options[field.name], set(field.name))),
        textBox("Seed for the app's dice (empty for truly random)", draft.seed, (seed) => (draft.seed = seed), {
          inputmode: "numeric",
        }),
      ),
    ),
  );
}

async function start() {
  const { game, table, form, options, seed, sides } = draft;
  try {
    if (!/^\d{0,15}$/.test(seed)) throw new Error("The seed must be a whole number, or empty.");
    const automatic = sides.filter((side) => side.automatic).map((side) => side.name);
    await requestJson("/api/games", {
      game,
      table,
      form: forServer(form),
      options,
      automatic,
      seed: seed ? +seed : null,
    });
    location.assign("/");
  } catch (error) {
    draft.trouble = error.message;
    draw();
  }
}

const printTags = () =>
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

// The game's lists whose entries have names, such as weapons, which are saved with an army.
const namedLists = () =>
  Object.fromEntries(
    gameOf(draft.game)
      .lists.filter(({ fields }) => fields[0].name === "name")
      .map(({ name }) => [name, draft.form[name]]),
  );

function draw() {
  refreshArmySummaries();
  const game = ({ name, title, summary }) =>
    tickBox(title, name === draft.game, () => chooseGame(name), { note: summary, type: "radio", name: "game" });
  show(
    document.getElementById("page"),
    card(
      "Game and table",
      choices.games.map(game),
      dropDown("Table", draft.table, Object.entries(choices.tables), (table) => load(draft.game, table)),
    ),
    html("div", { class: "columns" }, draft.sides.map(sideCard)),
    gameOf(draft.game).lists.map((list) => listCard(list, draft.form, draw)),
    optionsCard(),
    button("Print tags for these armies", printTags),
    html(
      "div",
      { class: "foot stack" },
      html("p", { class: "notice grave", role: "alert", hidden: !draft.trouble }, draft.trouble),
      button("Start the game", start, { class: "primary" }),
    ),
    html("p", { class: "quiet" }, "The game on the table now is kept, under Past games."),
  );
}

await load(choices.now.game, "now");
