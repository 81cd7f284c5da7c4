// One stored game: the picture of its result, its report and log to take away, and its replay on the map.

import { button, card, html, show, small, svg } from "../dom.js";
import { TableMap } from "../map/map.js";
import { isRoll } from "../events.js";
import { rolledDice } from "../panels/dice.js";
import { score } from "../panels/header.js";
import { logRows } from "../panels/log.js";
import { sheetTable } from "../panels/score-sheet.js";
import { requestJson } from "../server.js";
import { setState, state } from "../state.js";
import { stateAt } from "./replay.js";
import { pictureToShare } from "./sharing.js";

const PACE = 1500; // ms a step

const page = document.getElementById("page");
const here = location.pathname;
const [map, panel] = [
  svg("svg", { id: "map", role: "img", "aria-label": "Map of the table" }),
  html("div", { class: "stack" }),
];
let replay, tableMap, timer;
let step = 0;

function goTo(wanted) {
  step = Math.min(Math.max(wanted, 0), replay.frames.length - 1);
  if (step === replay.frames.length - 1) timer = clearInterval(timer);
  setState(stateAt(replay, step));
  show(panel, controls(), stepCard());
  tableMap.draw();
}

function playOrPause() {
  timer = timer ? clearInterval(timer) : setInterval(() => goTo(step + 1), PACE);
  goTo(timer && step === replay.frames.length - 1 ? 0 : step);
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
    button(timer ? "Pause" : "Replay", playOrPause),
    button("Next ›", () => goTo(step + 1)),
  ),
];

const stepCard = () =>
  card(
    null,
    html("div", { class: "line wrap", id: "score" }, score()),
    small(`Step ${step + 1} of ${replay.frames.length} · ${state.game.stage}`),
    rolledDice(state.game.log.filter(isRoll)),
    logRows(state.game.log),
  );

// The result's picture, and beside it all that there is to take away.
function resultSection() {
  const file = (name, label, classes) =>
    html("a", { class: classes, href: `${here}/${name}`, download: `battle-${replay.id}-${name}` }, label);
  const [picture, sharing] = [html("div", { class: "result-picture" }), html("div", { class: "stack" })];
  pictureToShare(replay.id).then(
    ({ image, buttons }) => (picture.replaceWith(image), show(sharing, buttons)),
    (error) => picture.replaceWith(html("p", { class: "notice" }, error.message)),
  );
  return html(
    "div",
    { class: "columns beside" },
    picture,
    card(
      replay.title,
      html("p", {}, replay.standing),
      sharing,
      html(
        "div",
        { class: "pairs" },
        html("a", { class: "button", href: `${here}/report.html?here` }, "Read the report"),
        file("report.html", "Save the report", "button"),
      ),
      html("p", { class: "logs" }, file("log.csv", "Log as CSV"), file("log.json", "Log as JSON")),
    ),
  );
}

try {
  replay = await requestJson(`/api${here}/replay`);
  page.append(resultSection());
  if (!replay.frames.length) throw new Error("Nothing has happened in this game yet.");
  page.append(html("h2", { class: "chapter" }, "The replay"));
  page.append(html("div", { class: "columns beside" }, html("div", { class: "replay" }, map), panel));
  tableMap = new TableMap(map);
  goTo(0);
  if (replay.sheet) page.append(card("The score sheet", sheetTable(replay.sheet)));
} catch (error) {
  page.append(html("p", { class: "notice" }, error.message));
}
