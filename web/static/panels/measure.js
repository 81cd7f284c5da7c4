// The reading for what is picked on the map, and who holds the objectives.

import { button, card, grow, html, rows, small } from "../dom.js";
import { change, inLivery, length, margin, modelsOf, sideOf, state } from "../state.js";

const named = (thing) => inLivery(sideOf(thing.unit), thing.name);
const letGo = () =>
  button("✕", () => change({ picked: [], measured: null }), { "aria-label": "Clear the measurement" });
const headed = (title, ...rest) =>
  html(
    "section",
    { class: "card", id: "measurement" },
    html("div", { class: "line" }, html("h2", { class: "grow" }, title), letGo()),
    rest,
  );

export function measureCard() {
  const {
    picked: [first, second],
    measured,
  } = state;
  if (!first) return null;
  if (measured?.trouble) return headed(named(first), html("p", { class: "warn" }, measured.trouble));
  if (second) return headed([named(first), " to ", named(second)], measured && ruler(measured));
  if (!first.unit) return headed(first.name, html("p", { class: "quiet" }, "Tap a second thing for a ruler."));
  return headed(
    inLivery(sideOf(first.unit), first.unit),
    measured &&
      (measured.enemies.length ? rows(measured.enemies.map(enemyRow)) : html("p", {}, "No enemy is on the table.")),
    html("p", { class: "quiet" }, "Tap a second thing for a ruler."),
  );
}

function ruler({ distance, error, units }) {
  return [
    html("p", {}, html("span", { class: "number reading" }, length(distance)), " ", small(margin(error))),
    units &&
      html(
        "p",
        {},
        "From the nearest models: ",
        html("span", { class: "number" }, length(units.distance)),
        " ",
        small(margin(units.error)),
      ),
  ];
}

function enemyRow({ name, distance, error, can_see: seeing, close_calls: close, blocked_by: blockers, lines }) {
  const who =
    lines.length === 1 ? (seeing ? "In sight" : "Out of sight") : `${seeing || "None"} of ${lines.length} see them`;
  return [
    grow(
      inLivery(sideOf(name), name),
      small(
        html("span", { class: seeing ? "good" : "bad" }, who),
        close > 0 && html("span", { class: "warn" }, close === 1 ? " · a close call" : ` · ${close} close calls`),
        blockers.length > 0 && ` · blocked by ${blockers.join(", ")}`,
      ),
    ),
    html("span", { class: "number" }, length(distance), small(margin(error))),
  ];
}

export function objectivesCard() {
  const row = (objective) => {
    const holder = state.sides.get(objective.held_by);
    const found = state.pieces.get(objective.id).state !== "missing";
    const counts = state.layout.sides.map((side) => {
      const count = `${objective.units[side.name]}${objective.unsure.includes(side.name) ? "?" : ""}`;
      return html(
        "span",
        { class: "number", role: "img", "aria-label": `${side.label} ${count}` },
        inLivery(side, count),
      );
    });
    const held = !found ? "Marker not found" : holder ? ["Held by ", inLivery(holder)] : "Held by nobody";
    const doubt = objective.holder_in_doubt && html("span", { class: "warn" }, " · close call");
    return [
      html(
        "span",
        { class: "grow", "data-objective": objective.name },
        objective.name,
        small(held, doubt, objective.approximate && " · approximate"),
      ),
      counts,
    ];
  };
  return state.live.objectives.length > 0 && card("Objectives", rows(state.live.objectives.map(row)));
}

// The same as tapping each unit on the map, for those who cannot or would rather not.
export function unitsCard() {
  const row = ({ name, models }) => {
    const [first, ...others] = modelsOf(name);
    const measure = () => change({ picked: [{ id: first.id, name: first.name, unit: name }], measured: null });
    const count = `${first ? others.length + 1 : "None"} of ${models.length} on the table`;
    return [
      grow(inLivery(sideOf(name), name), small(count)),
      button("Measure", measure, { disabled: !first, "aria-label": `Measure ${name}` }),
    ];
  };
  return state.layout.units.length > 0 && card("Units", rows(state.layout.units.map(row)));
}
