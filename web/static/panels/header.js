// What is always on screen: the score, the camera's state, and anything that is wrong.

import { sendCommand } from "../commands.js";
import { button, grow, html, small } from "../dom.js";
import { folded } from "../forms.js";
import { serverTime, SHUTTING_DOWN } from "../server.js";
import { setState, sideLabel, hasNoPieces, formatLength, state } from "../state.js";
import { unseenPiecePrompt } from "../corrections/unseen.js";

const OBJECTIVES_HELD = "objectives held"; // the only score that a close call can change

// A side's chess clock, if the game has one.
export function clock(side) {
  const { left, since } = state.game.scene.clocks.find((each) => each.side === side.name) ?? {};
  if (left === undefined) return null;
  const seconds = Math.ceil(since === null ? left : left - (serverTime() - state.game.epoch - since));
  const [minutes, rest] = [Math.floor(Math.abs(seconds) / 60), `${Math.abs(seconds) % 60}`.padStart(2, "0")];
  const classes = ["clock", since !== null && "running", seconds <= 0 && "bad"];
  return html("span", { class: classes, role: "timer" }, `${seconds < 0 ? "−" : ""}${minutes}:${rest}`);
}

// A counter's name without its side's, such as "Command points" for "Red: Command points".
export const withoutSide = (label, side) =>
  label.startsWith(side.label) ? label.slice(side.label.length).replace(/^('s|:) /, "") : label;

// Whether a close call could change the score.
export const isScoreInDoubt = () =>
  !state.game.outcome &&
  state.game.score_counts === OBJECTIVES_HELD &&
  state.live.objectives.some((objective) => objective.holder_in_doubt);

// A counter's name in little room, such as CP for "Red: Command points".
function initials({ label }, side) {
  const words = withoutSide(label, side).split(" ");
  return words.length > 1 ? words.map(([first]) => first?.toUpperCase()).join("") : words[0];
}

// The counters that a side keeps for itself.
const sideCounters = (side) =>
  state.game.scene.counters
    .filter(({ kind, unit, side: whose }) => kind === "keep" && !unit && whose === side.name)
    .map((each) =>
      html("span", { class: "counter", title: each.label }, html("b", {}, each.value), " ", initials(each, side)),
    );

// Each side's score and clock, and what the score counts. `withCounters` adds the sides' own counters.
export function score({ withCounters = false } = {}) {
  const { objectives } = state.live;
  const count = (side) =>
    html(
      "span",
      { "data-side": side.name },
      sideLabel(side),
      " ",
      html("span", { class: "number" }, state.game.score[side.name] ?? 0),
      withCounters ? html("span", { class: "kept" }, clock(side), sideCounters(side)) : clock(side),
    );
  const { has_rules: hasRules, score, score_counts: counts, scene, title } = state.game;
  const isScored = hasRules || objectives.length || scene.clocks.length || Object.values(score).some(Boolean);
  if (!isScored) return html("b", {}, title);
  const doubt = isScoreInDoubt();
  const note =
    (counts || doubt) && small(counts, counts && doubt && " · ", doubt && html("span", { class: "warn" }, "in doubt"));
  return [state.layout.sides.map(count), note];
}

export function status() {
  const { kind, label } = state.serverReachable ? state.live.camera : { kind: "offline", label: "No connection" };
  return html("span", { class: ["pill", kind] }, label);
}

// What is wrong: the `grave` things, the game's `warnings`, and the `standing` advice about the table and its camera.
export function troubles() {
  const { live, game, power } = state;
  const grave = [
    power?.off && SHUTTING_DOWN,
    !state.serverReachable &&
      !power?.off &&
      "Tablesight cannot be reached, so this may be out of date. It will catch up by itself.",
    game.trouble,
    live.camera.kind !== "ended" && !hasNoPieces() && live.camera.detail,
  ].filter(Boolean);
  const standing = [live.camera.kind === "ended" && live.camera.detail, ...live.warnings].filter(Boolean);
  return { grave, standing, warnings: game.scene.warnings };
}

// Notices as one, which shows the start of the first until it is tapped.
const foldedNotices = ([first, ...others], name) =>
  first &&
  folded(
    [grow(first), others.length > 0 && html("b", {}, `+${others.length}`)],
    { class: ["notice", name], "data-key": name },
    others.map((text) => html("p", {}, text)),
  );

// The first of the station's faults, if it has any.
export function damageWords() {
  const [first, ...others] = state.damage ?? [];
  return first && (others.length ? `${first.title} There are ${others.length + 1} faults in all.` : first.title);
}

const damageNotice = () =>
  damageWords() &&
  html(
    "p",
    { class: "notice line", id: "damage" },
    grow(damageWords()),
    html("a", { class: "button", href: "/repair" }, "Repair"),
  );

// The dashboard's notices. Only the grave ones follow a player to a tab that is not about the table.
export function notices() {
  const isAboutTable = !["dice", "more"].includes(state.tab);
  const { grave, standing, warnings } = troubles();
  // The Play tab has little room, so there what can wait gives way to a measurement, or to the game's result.
  const givesWay = state.tab === "play" && (state.picked.length > 0 || Boolean(state.game.outcome));
  const isPressing = ({ name, pieces }) =>
    !givesWay || state.picked.some(({ id, unit }) => unit === name || pieces.includes(id));
  return [
    foldedNotices(grave, "grave"),
    damageNotice(),
    isAboutTable && [
      foldedNotices(warnings, "warnings"),
      unseenPiecePrompt(),
      state.live.floors.filter(isPressing).slice(0, 1).map(floorPrompt),
      !givesWay && foldedNotices(standing, "standing"),
    ],
  ];
}

// Asks which floor of a ruin some models are on.
function floorPrompt({ name, ruin, heights, pieces }) {
  const singly = state.floorsSingly === name && pieces.length > 1;
  const asked = singly ? pieces.slice(0, 1) : pieces;
  const offer = (height, n) =>
    button(n ? `Floor ${n} (${formatLength(height)})` : "The ground", () =>
      sendCommand({ do: "set-floor", pieces: asked, height }),
    );
  const who = asked.length > 1 ? `are ${asked.length} of ${name}` : `is ${state.pieces.get(asked[0]).name}`;
  return html(
    "div",
    { class: "notice stack", id: "floor" },
    `Which floor of ${ruin} ${who} on?`,
    html(
      "div",
      { class: "line wrap" },
      heights.map(offer),
      asked.length > 1 && button("They differ", () => setState({ floorsSingly: name })),
    ),
  );
}
