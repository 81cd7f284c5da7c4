// The bar of sides, scores, counters and clocks that heads the big screen and the stream's overlay.

import { html, show } from "../dom.js";
import { clock, isScoreInDoubt, withoutSide } from "../panels/header.js";
import { sideLabel, state } from "../state.js";

const TICK = 250; // ms

// The counters that a side's players keep, each under its name without the side's. A replay has none.
export const keptCounters = (side) =>
  (state.game.scene.counters ?? [])
    .filter((counter) => counter.side === side.name && counter.kind === "keep" && !counter.unit)
    .map(({ label, value }) => ({ name: withoutSide(label, side), value }));

// Whether one of the game's status rows is about a whole side, such as its command points and cards.
export const isAboutItsSide = ({ label, side, group }) => !group && label === state.sides.get(side)?.label;

const counter = ({ name, value }) => html("li", {}, html("span", { class: "clipped" }, name), html("b", {}, value));

function plaque(side, withCounters) {
  const { score, score_counts: counts, outcome, question, scene } = state.game;
  const own = (scene.rows ?? []).filter((row) => !outcome && row.side === side.name && isAboutItsSide(row));
  const notes = [
    ...(withCounters ? keptCounters(side).map(counter) : []),
    ...own.map(({ value }) => html("li", {}, html("span", { class: "clipped" }, value))),
  ];
  const isLit = outcome ? outcome.winner === side.name : question?.side === side.name;
  return html(
    "div",
    { class: ["plaque", isLit && "lit", outcome && isLit && "winner"], colour: side.colour, "data-side": side.name },
    html("span", { class: "clipped name" }, sideLabel(side)),
    clock(side),
    html("ul", { class: "notes" }, notes),
    html(
      "div",
      { class: "points" },
      html("span", { class: "number" }, score[side.name] ?? 0),
      counts && html("small", { class: isScoreInDoubt() && "warn" }, isScoreInDoubt() ? "in doubt" : counts),
    ),
  );
}

// A stage in two parts, such as "Round 2" and "Red's turn, Shooting". It may have no second.
export const partsOfStage = (stage) => /^(.*?)(?:: (.*))?$/s.exec(stage).slice(1);

function middle() {
  const { stage, title, outcome, score_counts: counts } = state.game;
  // A count of something else, such as the models left, may not be what the game was won by.
  const ending = counts ? "Game over" : "Final score";
  const [round, rest] = partsOfStage(outcome ? ending : stage || title);
  return html(
    "div",
    { class: "middle" },
    html("b", { class: "clipped" }, round),
    html("span", { class: "clipped" }, rest ?? (round === title ? "" : title)),
  );
}

// Keeps a scoreboard in `element`, with its clocks ticking. It returns the function that draws it afresh.
export function scoreboardIn(element, showsCounters = () => true) {
  const draw = () => {
    const plaques = state.layout.sides.map((side) => plaque(side, showsCounters()));
    const half = Math.ceil(plaques.length / 2);
    element.classList.toggle("crowded", plaques.length > 2);
    show(element, plaques.slice(0, half), middle(), plaques.slice(half));
  };
  setInterval(() => state.game?.scene.clocks.length && draw(), TICK);
  return draw;
}
