// The log, with overrides and undone steps marked.

import { card, grow, html, rows } from "../dom.js";
import { rulesButton } from "../rulebook.js";
import { reversed } from "../values.js";

const LABELS = { override: "override", warning: "warning" };

function logRow({ text, rules, kind, undone, approximate }) {
  const label = (words) => words && html("span", { class: ["label", !undone && "warn"] }, words);
  return [
    html(
      "span",
      { class: ["grow", undone && "undone"] },
      label(undone && "undone"),
      label(LABELS[kind]),
      label(approximate && "approximate"),
      html(kind === "stage" || kind === "end" ? "b" : "span", { class: "sentence" }, text),
    ),
    rulesButton(rules),
  ];
}

export const logRows = (log) => (log.length ? rows(log.map(logRow)) : html("p", {}, grow("Nothing has happened yet.")));

export const logCard = (log) =>
  card("Log, newest first", logRows(reversed(log)), html("a", { href: "/games" }, "The whole log, and past games"));
