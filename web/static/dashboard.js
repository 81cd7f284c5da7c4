// The dashboard: which cards show on which tab, and the wiring between them, the map and the server.

import { tell } from "./commands.js";
import { button, card, html, show } from "./dom.js";
import { TableMap } from "./map/map.js";
import { pick, remeasure } from "./measuring.js";
import { buttonBar, listenForKeys } from "./panels/buttons.js";
import { cameraCard, watchPicture } from "./panels/camera.js";
import { demoCard, grabInDemo } from "./panels/demo.js";
import { latestRoll, rollerCard, whoseDiceCard } from "./panels/dice.js";
import { arrivalCard } from "./panels/asking.js";
import { countersCard, scoreSheetCard } from "./panels/counters.js";
import { allowSound, readouts, soundIfTooFar } from "./panels/readouts.js";
import { tickBox } from "./forms.js";
import { callsCard, placeAt, placingCard } from "./panels/fix.js";
import { notices, score, status } from "./panels/header.js";
import { linksCard, missionCard } from "./panels/links.js";
import { logCard } from "./panels/log.js";
import { measureCard, objectivesCard, unitsCard } from "./panels/measure.js";
import { choiceAbout, outcomeCard, questionCard, statusCard } from "./panels/question.js";
import { askWhoIAm, isGuest, seatNotice } from "./panels/visitors.js";
import { follow } from "./server.js";
import { change, isBare, state, watch } from "./state.js";

const byId = (id) => document.getElementById(id);

const hint = () =>
  html(
    "p",
    { class: "card quiet" },
    state.demo && "Drag a model to move it. ",
    "Tap a unit for its distances and sight lines. Tap any two things for a ruler.",
  );

const soundCard = () =>
  card(
    null,
    tickBox("Sound when a move is too long", state.sound, (sound) => change({ sound })),
  );

const welcomeCard = () =>
  isBare() &&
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
      !state.game.has_rules && !state.picked.length && hint(),
      scoreSheetCard(),
      state.demo && demoCard(),
      statusCard(),
      objectivesCard(),
      missionCard(),
    ],
  },
  table: {
    label: "Measure",
    cards: () => [
      welcomeCard(),
      measureCard() ?? hint(),
      arrivalCard(),
      objectivesCard(),
      state.demo && demoCard(),
      unitsCard(),
    ],
  },
  dice: { label: "Dice", cards: () => [rollerCard(), latestRoll(), whoseDiceCard()] },
  fix: { label: "Fix", cards: () => [placingCard(), countersCard(), callsCard()] },
  camera: { label: "Camera", cards: () => [cameraCard()] },
  more: { label: "More", cards: () => [linksCard(), soundCard(), logCard(state.game.log)] },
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

const hasPlay = (game) => Boolean(game.question || game.outcome);

function tabs() {
  const tab = ([name, { label }]) =>
    (name !== "play" || hasPlay(state.game)) &&
    (name !== "camera" || !isGuest()) &&
    button(label, () => change({ tab: name, placing: null }), { "aria-current": `${name === state.tab}` });
  return Object.entries(TABS).map(tab);
}

watch((changes) => {
  if (["live", "picked", "asking", "distances", "inZone"].some((key) => key in changes)) remeasure();
  if (changes.game) soundIfTooFar();
  const reading = byId("readouts").textContent;
  show(byId("readouts"), readouts());
  if (byId("readouts").textContent !== reading && !state.asking && state.tab === "play") byId("panel").scrollTop = 0;
  show(byId("score"), score());
  show(byId("status"), status());
  show(byId("notices"), seatNotice(), notices());
  show(byId("cards"), TABS[state.tab].cards());
  show(byId("buttons"), buttonBar());
  show(byId("tools"), tools());
  show(byId("tabs"), tabs());
  if (changes.tab || changes.picked || ("faces" in changes && state.tab === "play")) byId("panel").scrollTop = 0;
  if (changes.asking) document.querySelector("#measurement, #arrival")?.scrollIntoView();
  if (changes.buttons) document.querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
  showPicture();
  if (Object.keys(changes).some((key) => !["resting", "buttons", "visit"].includes(key))) map.draw();
});

function hear(news) {
  const { game } = news;
  if (game && game.token !== state.game?.token) news.faces = null;
  if (game && game.id !== state.game?.id)
    Object.assign(news, {
      picked: [],
      measured: null,
      asking: null,
      answer: null,
      placing: null,
      tab: hasPlay(game) ? "play" : "table",
    });
  if (news.visit && (news.visit.changes !== state.visit?.changes || news.layout)) askWhoIAm();
  if (Object.keys(news).length) change(news);
}

follow(hear, (inContact) => inContact !== state.inContact && change({ inContact }));
listenForKeys();
allowSound();
setInterval(() => state.game?.scene.clocks.length && show(byId("score"), score()), 250);
