// The reading for what is picked on the map, and who holds the objectives.

import { lazyFold } from "../dashboard/lazy-fold.js";
import { button, card, grow, html, rows, small, steadyCard } from "../dom.js";
import { listedEnemies } from "../map/sights.js";
import { clearSelection, pick } from "./picking.js";
import { rulesButton } from "../rulebook.js";
import { sideLabel, formatLength, formatError, modelsOf, setState, sideOf, state } from "../state.js";
import { baseCorrections } from "../corrections/bases.js";
import { queryResultRows, queryButtons } from "./queries.js";
import { countersOf } from "../panels/counters.js";
import { markingControls } from "./marking.js";

const TONES = { yes: "good", no: "bad", close: "warn" };

const named = (item) => sideLabel(sideOf(item.unit), item.name);
const close = () => button("✕", clearSelection, { "aria-label": "Clear the measurement" });
const doubtNote = (doubt) => doubt && html("p", { class: "warn" }, doubt);
const measurementCard = (title, ...rest) =>
  html(
    "section",
    { class: "card", id: "measurement" },
    html("div", { class: "line" }, html("h2", { class: "grow" }, title), close()),
    rest,
  );

// The card for what is picked: a ruler between two items, or one unit's enemies and queries.
export function measureCard() {
  const {
    picked: [first, second],
    measured,
  } = state;
  if (!first) return null;
  if (measured?.trouble) return measurementCard(named(first), html("p", { class: "warn" }, measured.trouble));
  if (second) return measurementCard([named(first), " to ", named(second)], measured && ruler(measured));
  return measurementCard(
    sideLabel(sideOf(first.unit), first.unit ?? first.name),
    first.unit && markingControls(first),
    queryButtons(first),
    doubtNote((state.query ? state.queryResult : measured)?.doubt),
    state.query ? queryResultRows() : measured && enemyRows(measured),
    first.unit && profilesOf(first.unit),
    first.unit && countersOf(first),
    baseCorrections(first),
    html("p", { class: "quiet" }, "Tap a second thing for a ruler."),
  );
}

function profilesOf(unit) {
  const { profiles } = state.units.get(unit) ?? {};
  const row = ({ name, stats }) => grow(name, small(stats.map((stat) => stat.join("\u00a0")).join(" · ")));
  return profiles?.length > 0 && lazyFold("fold:profiles", "Stats and weapons", () => rows(profiles.map(row)));
}

const heights = ({ level, rise, straight }) =>
  rise > 0 &&
  small(`${formatLength(level)} level, ${formatLength(rise)} in height, ${formatLength(straight)} in a straight line`);

function seenFromThere({ model, supposed, blocked_by: blockers, can_see: count, lines }) {
  const says = { yes: "Seen", no: "Not seen", close: "Check the view" }[model];
  return html(
    "p",
    {},
    html("span", { class: TONES[model] }, `${says} from there`),
    supposed && ", by a model as tall as it",
    blockers.length > 0 && `: ${blockers.join(", ")} in the way`,
    lines.length > 1 ? `. Of its unit, ${count} of ${lines.length} can be seen.` : ".",
  );
}

function ruler({ distance, error, units, seen, doubt, ...rest }) {
  return [
    doubtNote(doubt),
    html("p", {}, html("span", { class: "number reading" }, formatLength(distance)), " ", small(formatError(error))),
    heights(rest),
    seen && seenFromThere(seen),
    units &&
      html(
        "p",
        {},
        "From the nearest models: ",
        html("span", { class: "number" }, formatLength(units.distance)),
        " ",
        small(formatError(units.error)),
      ),
  ];
}

// The nearest enemies, and a button for the rest.
function enemyRows({ enemies, rules }) {
  if (!enemies.length) return html("p", {}, "No enemy is on the table.");
  const further = enemies.length - listedEnemies().length;
  return [
    rows(listedEnemies().map(enemyRow)),
    further > 0 && button(`Show ${further} more`, () => setState({ allEnemies: true, oneEnemy: null })),
    rulesButton(rules),
  ];
}

function enemyRow({
  name,
  distance,
  error,
  can_see: seeCount,
  close_calls: close,
  blocked_by: blockers,
  lines,
  sees,
  note,
  doubt,
  ...rest
}) {
  const who =
    lines.length === 1 ? (seeCount ? "In sight" : "Out of sight") : `${seeCount || "None"} of ${lines.length} see them`;
  return [
    grow(
      sideLabel(sideOf(name), name),
      small(
        html("span", { class: TONES[sees] }, who),
        close > 0 && html("span", { class: "warn" }, ` · check ${close} by eye`),
        doubt && html("span", { class: "warn" }, " · in doubt"),
        blockers.length > 0 && ` · blocked by ${blockers.join(", ")}`,
      ),
      note && small(note),
      heights(rest),
    ),
    button(
      html("span", { class: "number" }, formatLength(distance), small(formatError(error))),
      () => setState({ oneEnemy: state.oneEnemy === name ? null : name }),
      { "aria-pressed": `${state.oneEnemy === name}`, title: `Draw only the sight lines to ${name}` },
    ),
  ];
}

const holdersCard = steadyCard();

export function objectivesCard() {
  const row = (objective) => {
    const holder = state.sides.get(objective.held_by);
    const found = state.pieces.get(objective.id)?.state !== "missing";
    const counts = state.layout.sides.map((side) => {
      const count = `${objective.units[side.name]}${objective.unsure.includes(side.name) ? "?" : ""}`;
      return html(
        "span",
        { class: "number", role: "img", "aria-label": `${side.label} ${count}` },
        sideLabel(side, count),
      );
    });
    const unheld = objective.contested ? "Contested" : "Held by nobody";
    const held = !found ? "Marker not found" : holder ? ["Held by ", sideLabel(holder)] : unheld;
    const doubt = objective.holder_in_doubt && html("span", { class: "warn" }, " · check the range");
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
  const contents = () => [html("h2", {}, "Objectives"), rows(state.live.objectives.map(row))];
  return state.live.objectives.length > 0 && holdersCard([state.layout, state.live], contents);
}

// A button to measure from each unit and zone, for those who cannot tap the map or would rather not.
export function unitsCard() {
  const row = ({ name, models }) => {
    const [first, ...others] = modelsOf(name);
    const measure = () => (clearSelection(), pick({ id: first.id, name: first.name, unit: name }));
    const count = `${first ? others.length + 1 : "None"} of ${models.length} on the table`;
    return [
      grow(sideLabel(sideOf(name), name), small(count)),
      button("Measure", measure, { disabled: !first, "aria-label": `Measure ${name}` }),
    ];
  };
  const zoneRow = (zone) => [
    grow(zone.name, small("A zone")),
    button("Measure", () => (clearSelection(), pick(zone)), { "aria-label": `Measure ${zone.name}` }),
  ];
  const zones = state.layout.zones.filter(({ use }) => use !== "casualties");
  return state.layout.units.length > 0 && card("Units", rows([...state.layout.units.map(row), ...zones.map(zoneRow)]));
}
