// The last roll or draw, as dice and a sentence, for the big screen and the stream's overlay.

import { html } from "../dom.js";
import { isRoll, isRuling, stepOf, storyOf } from "../events.js";
import { rolledDice } from "../panels/dice.js";
import { state } from "../state.js";
import { lastOf, reversed } from "../values.js";

const ROLLS_SHOWN = 4;
const EFFECTS_SHOWN = 2; // such as a hit, and the unit breaking

// The log without what has been undone.
export const standingLog = () => state.game.log.filter(({ undone }) => !undone);

// The event of the last roll, if the recent log has one.
export const lastRoll = () => reversed(standingLog()).find(isRoll);

// The card for the dice of a roll's step, and what came of them.
export function rollCard(roll) {
  const { events, rolls } = stepOf(standingLog(), roll);
  const lastRollAt = events.indexOf(lastOf(rolls));
  const cause = reversed(events.slice(0, lastRollAt)).find(isRuling);
  const effects = events.slice(lastRollAt).filter(isRuling).slice(0, EFFECTS_SHOWN);
  // A model that was attacked twice has two fates, which would contradict each other without the second attack.
  const isAttackedAgain = cause?.data?.model && effects.some(({ data }) => data?.model === cause.data.model);
  const secondAttack = isAttackedAgain && events.slice(events.indexOf(cause)).find(isRoll);
  // What a joker did is told even when more cards have been drawn since.
  const jokerAt = events.findIndex(({ cards }) => cards.includes("joker"));
  const joker = jokerAt >= 0 && events.slice(jokerAt).find(isRuling);
  return html(
    "section",
    { class: "card roll", "data-key": `${state.game.id}.${roll.step}`, "aria-label": "The last roll" },
    rolledDice(rolls.slice(-ROLLS_SHOWN)),
    html("p", {}, storyOf({ events, rolls }, [joker, cause, secondAttack, ...effects])),
  );
}
