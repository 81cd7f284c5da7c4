// A mission's scoring: its rounds, what scores and when, its caps and its counters.

import { button, card, html } from "../dom.js";
import { dropDown, folded, textBox } from "../forms.js";
import { once } from "../setup/once.js";
import { keyOf } from "../setup/units.js";
import { sideChoices, sideNumber } from "./places.js";
import { plain } from "./typed.js";

const TIMES = {
  turn: "At the end of your turn",
  "turn start": "At the start of your turn",
  phase: "After one of your phases",
  round: "At the end of each round",
  game: "At the end of the game",
};
const LAST_ROUND = {
  same: "Nothing changes",
  second: "Second player: at the turn's end",
  both: "Both players: at the turn's end",
};
const HOLDING = { each: "Each objective held", "at least": "Holding at least so many", more: "Holding more" };
const RISES = { "own turn": "Own turn", turn: "Every turn", round: "Each round" };
const CAPPED = { main: "Main", side: "Side", both: "Together" };
const SPANS = { turn: "a turn", round: "a round", game: "a game" };

const justAdded = new WeakSet();
const isBlank = (value) => value === undefined || value === null || value === "";

// Labelled controls for the keys of one section of the form.
function controlsOf(section, redraw) {
  const set = (key) => (value) => ((section[key] = value), redraw());
  return {
    set,
    number: (label, key, placeholder) => textBox(label, section[key], set(key), { placeholder, inputmode: "numeric" }),
    // A file may spell a choice in any letter case, or name one that is not offered, which is shown as it is.
    choice(label, key, choices, usual, change = set(key)) {
      const now = isBlank(section[key]) ? usual : section[key];
      const known =
        choices.find(([value]) => plain(value) === plain(now)) ??
        choices.find(([, words]) => plain(words) === plain(now));
      return dropDown(label, known?.[0] ?? now, known ? choices : [...choices, [now, now]], change);
    },
  };
}

// When a line scores, or the mission. `usual` is what the mission says.
function timeControls(section, { phases }, redraw, usual = {}) {
  const { choice } = controlsOf(section, redraw);
  const times = Object.entries(TIMES).filter(([time]) => time !== "phase" || phases.length > 0);
  const setTime = (scored) => {
    Object.assign(section, { scored, phase: scored === "phase" ? usual.phase || phases[0] : null });
    redraw();
  };
  const named = phases.map((name) => [name, name]);
  return [
    choice(usual.scored ? "It scores" : "Objectives score", "scored", times, usual.scored ?? "turn", setTime),
    plain(section.scored ?? usual.scored) === "phase" && choice("Phase", "phase", named, usual.phase ?? ""),
  ];
}

// A list of folded entries, with a button that adds one.
function entryList(mission, key, redraw, { summary, fields, adding, fresh }) {
  const entries = mission[key] ?? [];
  const setEntries = (changed) => ((mission[key] = changed.length ? changed : null), redraw());
  const editor = (entry) =>
    folded(
      summary(entry),
      { class: "entry", open: justAdded.has(entry), "data-key": keyOf(entry) },
      fields(entry),
      button(
        "Remove it",
        once(() => setEntries(entries.filter((other) => other !== entry))),
      ),
    );
  const add = () => {
    const added = fresh(entries);
    justAdded.add(added[added.length - 1]);
    setEntries([...entries, ...added]);
  };
  return [html("div", {}, entries.map(editor)), button(adding, once(add))];
}

function lineSummary(line, mission, { sides }) {
  const points = [line.points, mission.points, 1].find((each) => !isBlank(each));
  const what = { atleast: `at least ${line.count || 1}`, more: "holding more" }[plain(line.holding)];
  const when = Object.keys(TIMES).find((time) => plain(time) === plain(line.scored ?? mission.scored ?? "turn"));
  const whose = line.side ? `${sides[sideNumber(line)]?.label ?? line.side} only: ` : "";
  return `${whose}${points} for ${what ?? "each objective"}, ${(TIMES[when] ?? "").toLowerCase()}`;
}

function lineFields(line, mission, layout, redraw) {
  const { number, choice, set } = controlsOf(line, redraw);
  const setHolding = (holding) => (Object.assign(line, { holding, count: null }), redraw());
  const setNames = (typed) => set("names")(typed ? typed.split(",").map((name) => name.trim()) : null);
  const sides = [["", "Every side"], ...sideChoices(layout.sides)];
  return [
    html(
      "div",
      { class: "fields" },
      choice("For", "holding", Object.entries(HOLDING), "each", setHolding),
      plain(line.holding) === "atleast" && number("How many", "count", "1"),
      number("Points", "points", `${mission.points ?? 1}`),
      choice("Whose mission", "side", sides, ""),
      number("From round", "from_round", `${mission.from_round || 1}`),
      number("Until round", "until_round", `${mission.until_round || "The last"}`),
    ),
    timeControls(line, layout, redraw, { scored: mission.scored ?? "turn", phase: mission.phase }),
    textBox("Only these objectives", line.names?.join(", "), setNames, { placeholder: "All of them" }),
  ];
}

export function scoringCard({ form: { mission }, layout }, redraw) {
  const { number, choice } = controlsOf(mission, redraw);
  const lines = mission.lines ?? [];
  const scoresEarly = [mission, ...lines].some(({ scored }) => ["turnstart", "phase"].includes(plain(scored)));
  return card(
    "Scoring",
    html(
      "div",
      { class: "fields" },
      number("Rounds", "rounds", "No limit"),
      number("Points an objective", "points", "1"),
      number("Scored from round", "from_round", "1"),
      number("Scored until round", "until_round", "The last"),
      number("Chess clock: minutes each", "clock", "No clock"),
    ),
    html(
      "div",
      { class: "stack" },
      timeControls(mission, layout, redraw),
      scoresEarly && choice("In the last round", "last_round", Object.entries(LAST_ROUND), "same"),
    ),
    html(
      "p",
      { class: "quiet" },
      lines.length
        ? "Only the lines below score. What they leave empty is as above."
        : "Add lines for holding two, for holding more, or for a mission of each side's own.",
    ),
    entryList(mission, "lines", redraw, {
      summary: (line) => lineSummary(line, mission, layout),
      fields: (line) => lineFields(line, mission, layout, redraw),
      adding: "Add a scoring line",
      // The way that has scored so far becomes a line too, so that adding one takes nothing away.
      fresh: (had) => [...(had.length ? [] : [{ holding: "each" }]), { holding: "more" }],
    }),
  );
}

// A copy of a section with a value put at the end of a path of keys. What is left empty becomes null.
function withValue(section, [key, ...rest], value) {
  const changed = { ...section, [key]: rest.length ? withValue(section?.[key], rest, value) : value };
  const filled = Object.entries(changed).filter(([, each]) => !isBlank(each));
  return filled.length ? Object.fromEntries(filled) : null;
}

export function capsCard({ form: { mission }, layout }, redraw) {
  // Every side's boxes, or those of the side in a `place`, which is called `label`.
  const boxes = (place, label) => {
    const box = (kind, span) => {
      const path = [place, kind, span].filter(Boolean);
      const set = (typed) => ((mission.caps = withValue(mission.caps, path, typed)), redraw());
      const words = `${CAPPED[kind]}, ${SPANS[span]}`;
      return textBox(words, (place ? mission.caps?.[place] : mission.caps)?.[kind]?.[span], set, {
        placeholder: place ? `${mission.caps?.[kind]?.[span] ?? "No cap"}` : "No cap",
        inputmode: "numeric",
        "aria-label": place && `${label}: ${words}`,
      });
    };
    const all = Object.keys(CAPPED).flatMap((kind) => Object.keys(SPANS).map((span) => box(kind, span)));
    return html("div", { class: "threes" }, all);
  };
  const own = ([place, label]) =>
    folded(
      `Caps for ${label} only${mission.caps?.[place] ? "" : ": none"}`,
      { class: "entry", "data-key": `caps-${place}` },
      boxes(place, label),
    );
  return card(
    "Caps",
    html("p", { class: "quiet" }, "The most points that count. Objectives give main points, and goals side points."),
    boxes(),
    html("div", {}, sideChoices(layout.sides).map(own)),
  );
}

function risingFields(counter, redraw) {
  const { number, choice, set } = controlsOf(counter, redraw);
  return html(
    "div",
    { class: "fields" },
    textBox("Name", counter.name, set("name")),
    choice("It rises", "each", Object.entries(RISES), "own turn"),
    number("Starts at", "start", "0"),
    number("Rises by", "by", "1"),
    number("Rises no higher than", "most", "No limit"),
  );
}

export function countersCard({ form: { mission } }, redraw) {
  const { set } = controlsOf(mission, redraw);
  return card(
    "Counters",
    textBox("Counters for each side", [mission.counters ?? []].flat().join(", "), set("counters"), {
      placeholder: "Fate, Kills",
    }),
    entryList(mission, "rising", redraw, {
      summary: ({ name }) => name || "A counter",
      fields: (counter) => risingFields(counter, redraw),
      adding: "Add one that rises",
      fresh: (had) => [{ name: had.length ? `Counter ${had.length + 1}` : "Command points" }],
    }),
  );
}
