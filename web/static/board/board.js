// The club's board: the score at every table of a club night.

import { html, show } from "../dom.js";
import { subscribe } from "../server.js";

let board = { connected: true, tables: [] };
let serverReachable = true;

const sideRow = ({ name, colour, sign, score }) =>
  html(
    "p",
    { class: "line" },
    html("span", { class: "side grow", colour }, html("span", { "aria-hidden": "true" }, `${sign} `), name),
    html("span", { class: "number" }, score),
  );

const tableCard = ({ name, game, standing, sides, silent }) =>
  html(
    "section",
    { class: ["card", silent && "silent"] },
    html("h2", {}, name, silent && html("span", { class: "warn" }, " · silent")),
    sides.map(sideRow),
    html("p", {}, [game, standing].filter(Boolean).join(" · ")),
  );

// Why the board may be empty or out of date, if it may.
function problem() {
  if (!serverReachable) return "The board cannot be reached, so this may be out of date.";
  if (board.login_refused) return "The broker refused the login. Start the board with user:password@ before its name.";
  if (!board.connected) return "The broker has not answered. The board will catch up by itself.";
  return !board.tables.length && "No table has spoken yet. Name the broker on each one's Station page.";
}

function draw() {
  const tables = [...board.tables].sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  show(document.getElementById("notices"), problem() && html("p", { class: "notice" }, problem()));
  const grid = document.getElementById("tables");
  grid.classList.toggle("many", tables.length >= 10);
  grid.classList.toggle("crowded", tables.length >= 17);
  show(grid, tables.map(tableCard));
}

subscribe(
  (update) => ((board = update.board ?? board), draw()),
  (contact) => ((serverReachable = contact), draw()),
);
