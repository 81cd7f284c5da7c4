// The dashboard: which cards show on which tab, and the wiring between them, the map and the server.

import { tell } from "./commands.js";
import { button, card, html, show } from "./dom.js";
import { TableMap } from "./map/map.js";
import { pick, remeasure } from "./measuring.js";
import { buttonBar, listenForKeys } from "./panels/buttons.js";
import { cameraCard, watchPicture } from "./panels/camera.js";
import { demoCard, grabInDemo } from "./panels/demo.js";
import { latestRoll, rollerCard, whoseDiceCard } from "./panels/dice.js";
import { callsCard, countersCard, placeAt, placingCard } from "./panels/fix.js";
import { notices, score, status } from "./panels/header.js";
import { logCard } from "./panels/log.js";
import { measureCard, objectivesCard, unitsCard } from "./panels/measure.js";
import { choiceAbout, outcomeCard, questionCard, statusCard } from "./panels/question.js";
import { follow } from "./server.js";
import { change, state, watch } from "./state.js";

const byId = (id) => document.getElementById(id);

const hint = () =>
  html(
    "p",
    { class: "card quiet" },
    state.demo && "Drag a model to move it. ",
    "Tap a unit for its distances and sight lines. Tap any two things for a ruler.",
    !state.game.has_rules && html("a", { href: "/new" }, "Or start a game with rules."),
  );

const LINKS = {
  "/new": "New game",
  "/games": "Past games",
  "/campaign": "Campaign",
  "/setup": "Set-up",
  "/print": "Print tags",
};

const linksCard = () =>
  html(
    "div",
    { class: "pairs" },
    Object.entries(LINKS).map(([href, label]) => html("a", { class: "button", href }, label)),
  );

const welcomeCard = () =>
  state.pieces.size === 0 &&
  card(
    "Welcome to Tablesight",
    html("p", {}, "Five short steps lead from a bare table to a measured one."),
    html("a", { class: "button primary", href: "/setup" }, "Set up the table"),
  );

const TABS = {
  play: {
    label: "Play",
    cards: () => [
      measureCard(),
      outcomeCard(),
      latestRoll(),
      questionCard(),
      state.demo && demoCard(),
      statusCard(),
      objectivesCard(),
    ],
  },
  table: {
    label: "Measure",
    cards: () => [welcomeCard(), measureCard() ?? hint(), objectivesCard(), state.demo && demoCard(), unitsCard()],
  },
  dice: { label: "Dice", cards: () => [rollerCard(), latestRoll(), whoseDiceCard()] },
  fix: { label: "Fix", cards: () => [placingCard(), countersCard(), callsCard()] },
  camera: { label: "Camera", cards: () => [cameraCard()] },
  more: { label: "More", cards: () => [linksCard(), logCard(state.game.log)] },
};

function tap(thing, point) {
  if (state.placing) return placeAt(point);
  if (state.tab === "fix") return state.pieces.has(thing?.id) && change({ placing: thing.id, picked: [thing] });
  const choose = state.tab === "play" && choiceAbout(thing);
  if (choose) return choose();
  if (!["play", "table"].includes(state.tab)) change({ tab: "table" });
  pick(thing);
}

const map = new TableMap(byId("map"), { tap, grab: (piece) => state.demo && grabInDemo(piece) });
const showPicture = watchPicture(byId("picture"));

function tools() {
  return [
    button("↻ Turn", () => change({ quarterTurns: (state.quarterTurns + 1) % 4 }), {
      "aria-label": "Turn the map to where you stand",
    }),
    button("Zoom", () => map.stepZoom()),
    button(state.metric ? "cm" : "inches", () => change({ metric: !state.metric }), {
      title: "Inches or centimetres",
      id: "units",
    }),
    button("↶ Undo", () => tell({ do: "undo" }), { disabled: !state.game.can_undo }),
  ];
}

function tabs() {
  const tab = ([name, { label }]) =>
    (name !== "play" || state.game.has_rules) &&
    button(label, () => change({ tab: name, placing: null }), { "aria-current": `${name === state.tab}` });
  return Object.entries(TABS).map(tab);
}

watch((changes) => {
  if (changes.live || changes.picked) remeasure();
  show(byId("score"), score());
  show(byId("status"), status());
  show(byId("notices"), notices());
  show(byId("cards"), TABS[state.tab].cards());
  show(byId("buttons"), buttonBar());
  show(byId("tools"), tools());
  show(byId("tabs"), tabs());
  if (changes.tab || changes.picked || ("faces" in changes && state.tab === "play")) byId("panel").scrollTop = 0;
  if (changes.buttons) document.querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
  showPicture();
  if (Object.keys(changes).some((key) => key !== "resting" && key !== "buttons")) map.draw();
});

function hear(news) {
  const { game } = news;
  if (game && game.token !== state.game?.token) news.faces = null;
  if (game && game.id !== state.game?.id)
    Object.assign(news, { picked: [], measured: null, placing: null, tab: game.has_rules ? "play" : "table" });
  if (Object.keys(news).length) change(news);
}

follow(hear, (inContact) => inContact !== state.inContact && change({ inContact }));
listenForKeys();
