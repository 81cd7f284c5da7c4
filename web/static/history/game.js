// One stored game: its replay on the map, and its report and log to take away.

import { button, card, html, show, small, svg } from "../dom.js";
import { TableMap } from "../map/map.js";
import { throws } from "../panels/dice.js";
import { score } from "../panels/header.js";
import { logRows } from "../panels/log.js";
import { ask } from "../server.js";
import { change, state } from "../state.js";
import { stateAt } from "./replay.js";

const PACE = 1500; // ms a step

const page = document.getElementById("page");
const here = location.pathname;
const [map, panel] = [
  svg("svg", { id: "map", role: "img", "aria-label": "Map of the table" }),
  html("div", { class: "stack" }),
];
let replay, drawing, playing;
let step = 0;

function goTo(wanted) {
  step = Math.min(Math.max(wanted, 0), replay.frames.length - 1);
  if (step === replay.frames.length - 1) playing = clearInterval(playing);
  change(stateAt(replay, step));
  show(panel, controls(), stepCard());
  drawing.draw();
}

function playOrPause() {
  playing = playing ? clearInterval(playing) : setInterval(() => goTo(step + 1), PACE);
  goTo(playing && step === replay.frames.length - 1 ? 0 : step);
}

const controls = () => [
  html("input", {
    type: "range",
    max: replay.frames.length - 1,
    value: step,
    "aria-label": "Step",
    oninput: ({ target }) => goTo(Number(target.value)),
  }),
  html(
    "div",
    { class: "steps" },
    button("‹ Back", () => goTo(step - 1)),
    button(playing ? "Pause" : "Replay", playOrPause),
    button("Next ›", () => goTo(step + 1)),
  ),
];

const stepCard = () =>
  card(
    null,
    html("div", { class: "line wrap", id: "score" }, score()),
    small(`Step ${step + 1} of ${replay.frames.length} · ${state.game.stage}`),
    throws(state.game.log.filter(({ kind }) => kind === "roll")),
    logRows(state.game.log),
  );

function takeAway() {
  const file = (name, label, classes) =>
    html("a", { class: ["button", classes], href: `${here}/${name}`, download: `battle-${replay.id}-${name}` }, label);
  return card(
    replay.title,
    html("p", {}, replay.standing),
    html(
      "div",
      { class: "line wrap" },
      file("report.html", "Save the report", "primary grow"),
      html("a", { class: "button", href: `${here}/report.html` }, "Read it"),
      file("log.csv", "Log as CSV"),
      file("log.json", "Log as JSON"),
    ),
  );
}

try {
  replay = await ask(`/api${here}/replay`);
  page.append(takeAway());
  if (!replay.frames.length) throw new Error("Nothing has happened in this game yet.");
  page.append(html("div", { class: "columns beside" }, html("div", { class: "replay" }, map), panel));
  drawing = new TableMap(map);
  goTo(0);
} catch (error) {
  page.append(html("p", { class: "notice" }, error.message));
}
