// The questions that cause arguments: a button for each, the distances that they use, and the answer.

import { button, grow, html, rows, small, toast } from "../dom.js";
import { textBox } from "../forms.js";
import { enquire } from "../measuring.js";
import { change, inLivery, length, margin, sideOf, state } from "../state.js";

const QUESTIONS = {
  within: { label: "Within", uses: ["within"] },
  charge: { label: "Charge", uses: ["engaged"] },
  coherency: { label: "Coherency", uses: ["coherency", "neighbours", "engaged"] },
  view: { label: "View", uses: [] },
  arrive: { label: "Arrive", uses: ["arrive"] },
};
const DISTANCES = {
  within: "Within",
  engaged: "Engaged within",
  coherency: "Coherent within",
  neighbours: "Of so many others",
  arrive: "Further from enemies than",
};

export function questionButtons(thing) {
  const offer = (what, label) =>
    button(label, () => enquire(what, thing.id), { "aria-pressed": `${(state.asking?.what ?? null) === what}` });
  return html(
    "div",
    { class: "chips" },
    thing.unit
      ? [offer(null, "Enemies"), Object.entries(QUESTIONS).map(([what, { label }]) => offer(what, label))]
      : offer("within", "Who is within?"),
  );
}

function distanceBox(key) {
  const [isCount, inZone] = [key === "neighbours", state.asking.about.startsWith("zone:")];
  const scale = state.metric && !isCount ? 2.54 : 1;
  const set = (typed) => {
    const value = Number(typed.replace(",", ".").replace(/\s*("|in|cm)$/i, "")) / scale;
    if (!(isCount ? Number.isInteger(value) && value >= 1 && value <= 9 : value >= 0 && value <= 240))
      return toast(isCount ? "Write a number from 1 to 9." : "Write a distance, such as 6.");
    change(inZone ? { inZone: value } : { distances: { ...state.distances, [key]: value } });
  };
  const label = isCount ? DISTANCES[key] : `${DISTANCES[key]} (${state.metric ? "cm" : "inches"})`;
  const value = inZone ? (state.inZone ?? 0) : state.distances[key];
  return textBox(label, +(value * scale).toFixed(2), set, { inputmode: "decimal" });
}

const exact = (inches) => (state.metric ? length(inches) : `${inches.toFixed(2)}"`);

function replyRow({ unit, claims, distance }) {
  const claim = ({ says, tone, margin: by, error, beyond }) =>
    small(
      html("span", { class: tone }, says),
      by !== null && ` · ${exact(by)} ${beyond ? "beyond" : "inside"} ${margin(error)}`,
    );
  return [
    grow(inLivery(sideOf(unit), unit), claims.map(claim)),
    distance !== null && html("span", { class: "number" }, length(distance)),
  ];
}

export function answered() {
  const { asking, answer } = state;
  return [
    answer?.trouble && html("p", { class: "warn" }, answer.trouble),
    answer?.replies?.length > 0 && rows(answer.replies.map(replyRow)),
    answer?.note && html("p", { class: "quiet" }, answer.note),
    html("div", { class: "pairs", "data-key": asking.what }, QUESTIONS[asking.what].uses.map(distanceBox)),
  ];
}

// A unit in reserve cannot be tapped on the map.
export function arrivalCard() {
  const open = !state.picked.length && state.asking?.about;
  const offer = (side) =>
    button(side.label, () => (change({ picked: [] }), enquire(open !== side.name && "arrive", side.name)), {
      "aria-pressed": `${open === side.name}`,
      "aria-label": `Where can ${side.label} arrive?`,
    });
  return (
    state.layout.sides.length > 1 &&
    html(
      "section",
      { class: "card", id: "arrival" },
      html("div", { class: "line wrap" }, grow("Where can reserves arrive?"), state.layout.sides.map(offer)),
      open && answered(),
    )
  );
}
