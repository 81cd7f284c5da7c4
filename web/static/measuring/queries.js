// Queries about the table, such as range and coherency: a button for each, the distances that they use, and the result.

import { button, grow, html, rows, small, toast } from "../dom.js";
import { textBox } from "../forms.js";
import { distances, setDistance, setQuery } from "./picking.js";
import { rulesButton } from "../rulebook.js";
import { setState, sideLabel, formatLength, formatError, inChosenUnits, sideOf, state } from "../state.js";

// The open game says which queries it has, and which distances players type for each.
const offered = (what) => state.game.queries.find((query) => query.what === what);

const DISTANCES = {
  within: "Within",
  engaged: "Engaged within",
  coherency: "Coherency",
  neighbours: "Of how many models",
  arrive: "Clear of enemies by",
};

export function queryButtons(item) {
  const offer = (what, label) =>
    button(label, () => setQuery(what, item.id), { "aria-pressed": `${(state.query?.what ?? null) === what}` });
  return html(
    "div",
    { class: "chips" },
    item.unit
      ? [offer(null, "Enemies"), state.game.queries.map(({ what, label }) => offer(what, label))]
      : offered("within") && offer("within", "Who is within?"),
  );
}

// The box for one of the distances that the open query uses.
function distanceBox(key) {
  const [isCount, inZone] = [key === "neighbours", state.query.about.startsWith("zone:")];
  const scale = state.metric && !isCount ? 2.54 : 1;
  const set = (typed) => {
    const value = Number(typed.replace(",", ".").replace(/\s*("|in|cm)$/i, "")) / scale;
    if (!(isCount ? Number.isInteger(value) && value >= 1 && value <= 9 : value >= 0 && value <= 240))
      return toast(isCount ? "Write a number from 1 to 9." : "Write a distance, such as 6.");
    if (inZone) setState({ inZone: value });
    else setDistance(key, value);
  };
  const label = isCount ? DISTANCES[key] : `${DISTANCES[key]} (${state.metric ? "cm" : "inches"})`;
  const value = inZone ? (state.inZone ?? 0) : distances()[key];
  return textBox(label, +(value * scale).toFixed(2), set, { inputmode: "decimal" });
}

const exact = (inches) => (state.metric ? formatLength(inches) : `${inches.toFixed(2)}"`);

function replyRow({ unit, claims, distance }) {
  const claim = ({ says, tone, margin: by, error, beyond }) =>
    small(
      html("span", { class: tone }, inChosenUnits(says)),
      by !== null && ` · ${exact(by)} ${beyond ? "beyond" : "inside"} ${formatError(error)}`,
    );
  return [
    grow(sideLabel(sideOf(unit), unit), claims.map(claim)),
    distance !== null && html("span", { class: "number" }, formatLength(distance)),
  ];
}

// The open query's result, and its distances.
export function queryResultRows() {
  const { query, queryResult } = state;
  return [
    queryResult?.trouble && html("p", { class: "warn" }, queryResult.trouble),
    queryResult?.replies?.length > 0 && rows(queryResult.replies.map(replyRow)),
    queryResult?.note && html("p", { class: "quiet" }, inChosenUnits(queryResult.note)),
    rulesButton(queryResult?.rules),
    html("div", { class: "pairs", "data-key": query.what }, offered(query.what)?.uses.map(distanceBox)),
  ];
}

// The card that shows where a side's reserves may arrive, since a unit in reserve cannot be tapped on the map.
export function arrivalCard() {
  const open = !state.picked.length && state.query?.about;
  const offer = (side) =>
    button(side.label, () => (setState({ picked: [] }), setQuery(open !== side.name && "arrive", side.name)), {
      "aria-pressed": `${open === side.name}`,
      "aria-label": `Where can ${side.label} arrive?`,
    });
  return (
    state.layout.sides.length > 1 &&
    offered("arrive") &&
    html(
      "section",
      { class: "card", id: "arrival" },
      html("div", { class: "line wrap" }, grow("Where can reserves arrive?"), state.layout.sides.map(offer)),
      open && queryResultRows(),
    )
  );
}
