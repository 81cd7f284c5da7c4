// The score bar for a stream, with the dice as they fall. It shows nothing that is meant for the players alone.

import { die } from "../dice/faces.js";
import { lookOf, shownDice } from "../dice/thrown.js";
import { html, show } from "../dom.js";
import { HANDFUL } from "../events.js";
import { subscribe } from "../server.js";
import { onStateChange, setState, state } from "../state.js";
import { lastRoll, rollCard } from "../tv/last-roll.js";
import { scoreboardIn } from "../tv/scoreboard.js";

const LINGER = 12_000; // ms for which a roll stays

const source = document.getElementById("source");
const [dice, board] = [html("div", { id: "dice" }), html("div", { id: "score", class: "scoreboard", hidden: true })];
const drawScoreboard = scoreboardIn(board);
let newest, timer;

// The last roll, for a while after it is made. One from before the page opened, or that an undo uncovers, is no news.
function freshRoll() {
  const roll = lastRoll();
  const now = { game: state.game.id, step: roll?.step ?? 0 };
  if (now.game !== newest?.game) newest = now;
  else if (now.step > newest.step) {
    newest = { ...now, isFresh: true };
    clearTimeout(timer);
    timer = setTimeout(() => ((newest.isFresh = false), setState({})), LINGER);
  }
  return newest.isFresh && newest.step === now.step && rollCard(roll);
}

// The dice that the camera has read so far for the open roll.
function thrownDice() {
  const counted = shownDice().filter(({ counts }) => counts);
  if (!counted.length) return null;
  const { thrown, side } = state.game.question;
  return html(
    "section",
    { class: "card roll", id: "thrown", "data-key": "thrown", "aria-label": "The dice on the table" },
    html(
      "div",
      { class: ["throws", counted.length > HANDFUL && "many"] },
      html(
        "span",
        { class: "dice", colour: state.sides.get(side)?.colour },
        counted.map((each) => die(each.face, lookOf(each))),
      ),
    ),
    !thrown.why_not && html("b", {}, thrown.says),
  );
}

const result = ({ outcome }) =>
  outcome && html("section", { class: "card", id: "result", "data-key": "result" }, html("p", {}, outcome.reason));

onStateChange(() => {
  const roll = freshRoll();
  board.hidden = false;
  drawScoreboard();
  show(dice, thrownDice() || roll || result(state.game));
});

document.documentElement.classList.add("scaled");
source.classList.add("overlay");
source.append(dice, board);
subscribe(setState, (isReachable) => source.classList.toggle("out-of-touch", !isReachable));
