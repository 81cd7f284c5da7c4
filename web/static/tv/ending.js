// The big screen at the end of a game: who won, and how the next visitor starts.

import { html } from "../dom.js";
import { showsButtons } from "../panels/buttons.js";
import { outcomeHeadline } from "../panels/question.js";
import { state } from "../state.js";

const CONFETTI = 24;

// Whether the result is what the screen is about, as opposed to a later roll or the offer of a fresh start.
export function isShowingResult() {
  const { outcome, question } = state.game;
  return Boolean(outcome && !question?.thrown && !state.buttons?.leaving);
}

function howToStart() {
  const choice = state.visit?.takes_turns ? "Next visitor" : "Play again";
  if (showsButtons()) return state.vacant ? "" : `Choose ${choice} with the buttons.`;
  return `Scan the code, then tap “Back to the table” and “${state.visit?.station_mode ? "Take a seat" : choice}”.`;
}

// The result, and the invitation to play next, which ends with the buttons' `choices`.
export function result(choices) {
  const { outcome } = state.game;
  return [
    html("h2", { class: "result", "data-key": "result" }, outcomeHeadline(outcome)),
    html("p", {}, outcome.reason),
    html(
      "section",
      { class: "card", id: "play-next" },
      html("h3", {}, "Your turn?"),
      html("p", {}, howToStart()),
      choices,
    ),
  ];
}

// A banner above the map, with confetti in the winner's colour.
export function celebration() {
  const { outcome, id } = state.game;
  return html(
    "div",
    { class: "celebration", colour: state.sides.get(outcome.winner)?.colour, "data-key": `${id}.${outcome.winner}` },
    outcome.winner &&
      html(
        "div",
        { class: "confetti" },
        Array.from({ length: CONFETTI }, () => html("i")),
      ),
    html("p", {}, outcomeHeadline(outcome)),
  );
}
