// The reading for what is picked on the map, and who holds the objectives.

import { button, card, grow, html, rows, small } from "../dom.js";
import { letGo, pick } from "../measuring.js";
import { inLivery, length, margin, modelsOf, sideOf, state } from "../state.js";
import { answered, questionButtons } from "./asking.js";
import { countersOf } from "./counters.js";

const named = (thing) => inLivery(sideOf(thing.unit), thing.name);
const close = () => button("✕", letGo, { "aria-label": "Clear the measurement" });
const headed = (title, ...rest) =>
  html(
    "section",
    { class: "card", id: "measurement" },
    html("div", { class: "line" }, html("h2", { class: "grow" }, title), close()),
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
  const enemies = ({ enemies }) =>
    enemies.length ? rows(enemies.map(enemyRow)) : html("p", {}, "No enemy is on the table.");
  return headed(
    inLivery(sideOf(first.unit), first.unit ?? first.name),
    questionButtons(first),
    state.asking ? answered() : measured && enemies(measured),
    first.unit && countersOf(first),
    html("p", { class: "quiet" }, "Tap a second thing for a ruler."),
  );
}

const heights = ({ level, rise, straight }) =>
  rise > 0 && small(`${length(level)} level, ${length(rise)} in height, ${length(straight)} in a straight line`);

function seenFromThere({ model, supposed, blocked_by: blockers, can_see: count, lines }) {
  const [says, tone] = { yes: ["Seen", "good"], no: ["Not seen", "bad"], close: ["A close call to see", "warn"] }[
    model
  ];
  return html(
    "p",
    {},
    html("span", { class: tone }, `${says} from there`),
    supposed && ", by a model as tall as it",
    blockers.length > 0 && `: ${blockers.join(", ")} in the way`,
    lines.length > 1 ? `. Of its unit, ${count} of ${lines.length} can be seen.` : ".",
  );
}

function ruler({ distance, error, units, seen, ...rest }) {
  return [
    html("p", {}, html("span", { class: "number reading" }, length(distance)), " ", small(margin(error))),
    heights(rest),
    seen && seenFromThere(seen),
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

function enemyRow({
  name,
  distance,
  error,
  can_see: seeing,
  close_calls: close,
  blocked_by: blockers,
  lines,
  ...rest
}) {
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
      heights(rest),
    ),
    html("span", { class: "number" }, length(distance), small(margin(error))),
  ];
}

export function objectivesCard() {
  const row = (objective) => {
    const holder = state.sides.get(objective.held_by);
    const found = state.pieces.get(objective.id)?.state !== "missing";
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
    const measure = () => (letGo(), pick({ id: first.id, name: first.name, unit: name }));
    const count = `${first ? others.length + 1 : "None"} of ${models.length} on the table`;
    return [
      grow(inLivery(sideOf(name), name), small(count)),
      button("Measure", measure, { disabled: !first, "aria-label": `Measure ${name}` }),
    ];
  };
  const zoneRow = (zone) => [
    grow(zone.name, small("A zone")),
    button("Measure", () => (letGo(), pick(zone)), { "aria-label": `Measure ${zone.name}` }),
  ];
  const zones = state.layout.zones.filter(({ use }) => use !== "casualties");
  return state.layout.units.length > 0 && card("Units", rows([...state.layout.units.map(row), ...zones.map(zoneRow)]));
}
