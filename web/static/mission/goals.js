// A mission's side goals: how they are dealt, and the cards that the players make.

import { button, card, html } from "../dom.js";
import { dropDown, folded, textBox, tickBox } from "../forms.js";
import { once } from "../setup/once.js";
import { keyOf } from "../setup/units.js";
import { copyOf } from "../values.js";
import { lackedBy, needFields, newNeed } from "./goal-needs.js";
import { sideChoices } from "./places.js";
import { STARTER_GOALS } from "./starter-goals.js";
import { isOn, knownWord, plain } from "./typed.js";

const DEALS = { fixed: "Fixed for the game", refill: "Drawn, to refill a hand", "each turn": "Drawn, so many a turn" };
const DRAWERS = { app: "The app", players: "We do, and say which" };
const TIMES = {
  turn: "Our turn",
  "enemy turn": "The enemy's turn",
  "any turn": "Any turn",
  round: "The round",
  game: "The game",
};
const [MOST_TIERS, MOST_NEEDS] = [4, 4];
const justAdded = new WeakSet();

const number = (label, value, set, placeholder) => textBox(label, value, set, { placeholder, inputmode: "numeric" });

export function goalsCard({ form, layout }, redraw) {
  const goals = form.side_goals;
  const cards = goals.cards ?? [];
  const add = (...more) => ((goals.cards = [...cards, ...more]), redraw());
  const isFree = (name) => cards.every((each) => plain(each.name) !== plain(name));
  const starters = STARTER_GOALS.filter(({ name }) => isFree(name));
  const addStarter = (name) => name && add(...copyOf(starters.filter((each) => [each.name, "all"].includes(name))));
  const addOwn = () => {
    let n = 1;
    while (!isFree(`Goal ${n}`)) n++;
    const own = { name: `Goal ${n}`, tiers: [{ points: 3, needs: [newNeed()] }] };
    justAdded.add(own);
    add(own);
  };
  const offered = [["", "…"], ["all", "All of these"], ...starters.map(({ name }) => [name, name])];
  return card(
    "Side goals",
    cards.length > 0
      ? dealing(goals, redraw)
      : html("p", { class: "quiet" }, "Cards that score side points. The camera checks them, and asks."),
    html(
      "div",
      {},
      cards.map((goal) => goalEditor(goal, form, layout.sides, redraw)),
    ),
    html(
      "div",
      { class: "fields" },
      starters.length > 0 && dropDown("Add a ready-made goal", "", offered, addStarter),
      button("Make a goal", once(addOwn)),
    ),
  );
}

function dealing(goals, redraw) {
  const set = (key) => (value) => ((goals[key] = value), redraw());
  const deal = knownWord(goals.deal, DEALS, "fixed");
  const handLabel = { fixed: "Each side chooses", refill: "Cards in a hand", "each turn": "Cards a turn" }[deal];
  const isDrawn = deal !== "fixed";
  return [
    dropDown("The cards are", deal, Object.entries(DEALS), set("deal")),
    html(
      "div",
      { class: "fields" },
      number(handLabel, goals.hand, set("hand"), isDrawn ? "2" : "All"),
      isDrawn && dropDown("Who draws", knownWord(goals.by, DRAWERS, "app"), Object.entries(DRAWERS), set("by")),
    ),
    isDrawn && tickBox("A card may be discarded", isOn(goals.discard ?? true), set("discard")),
    isDrawn && tickBox("Reshuffle a deck that runs out", isOn(goals.reshuffle), set("reshuffle")),
  ];
}

const removal = (label, list, entry, redraw) =>
  button(
    label,
    once(() => (list.splice(list.indexOf(entry), 1), redraw())),
  );

function goalEditor(goal, form, sides, redraw) {
  const set = (key) => (value) => ((goal[key] = value), redraw());
  const owners = [["", "Every side"], ...sideChoices(sides)];
  const lacked = new Set(goal.tiers.flatMap(({ needs }) => needs ?? []).flatMap((need) => lackedBy(need, form)));
  const addTier = () => {
    const tier = { points: 1, needs: [newNeed()] };
    justAdded.add(tier);
    goal.tiers.push(tier);
    redraw();
  };
  return folded(
    [
      `${goal.name}: ${goal.tiers.map(({ points }) => points).join(" or ")}`,
      lacked.size > 0 && html("small", { class: "warn" }, ` The mission lacks ${[...lacked].join(" and ")}.`),
    ],
    { class: "entry", open: justAdded.has(goal), "data-key": keyOf(goal) },
    html(
      "div",
      { class: "fields" },
      textBox("Goal's name", goal.name, set("name")),
      dropDown("At the end of", knownWord(goal.scored, TIMES, "turn"), Object.entries(TIMES), set("scored")),
      number("From round", goal.from_round, set("from_round"), "1"),
      number("Most in a game", goal.most, set("most"), "No cap"),
      dropDown("Who has it", plain(goal.side), owners, set("side")),
    ),
    textBox("In your own words", goal.text, set("text")),
    goal.tiers.map((tier) => tierEditor(tier, goal.tiers, form, redraw)),
    html(
      "div",
      { class: "fields" },
      goal.tiers.length < MOST_TIERS && button("Add a tier", once(addTier)),
      removal("Remove the goal", form.side_goals.cards, goal, redraw),
    ),
  );
}

function tierEditor(tier, tiers, form, redraw) {
  const needs = tier.needs ?? [];
  const needEditor = (need, n) => [
    needFields(need, form, (changed) => ((needs[n] = changed), redraw())),
    removal("Remove this check", needs, need, redraw),
  ];
  const addNeed = () => ((tier.needs = [...needs, newNeed()]), redraw());
  return folded(
    `To score ${tier.points}`,
    { class: "entry", open: tiers.length === 1 || justAdded.has(tier), "data-key": keyOf(tier) },
    number("Points", tier.points, (points) => ((tier.points = points), redraw())),
    needs.length > 0 ? needs.map(needEditor) : html("p", { class: "quiet" }, "With no check, the players judge it."),
    html(
      "div",
      { class: "fields" },
      needs.length < MOST_NEEDS && button("Add a check", once(addNeed)),
      tiers.length > 1 && removal("Remove the tier", tiers, tier, redraw),
    ),
  );
}
