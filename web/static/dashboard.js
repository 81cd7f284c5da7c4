// The dashboard: which cards show on which tab, and the wiring between them, the map and the server.

import { button, html, show } from "./dom.js";
import { TableMap } from "./map/map.js";
import { pick, remeasure } from "./measuring.js";
import { cameraCard, watchPicture } from "./panels/camera.js";
import { demoCard, grabInDemo } from "./panels/demo.js";
import { notices, score, status } from "./panels/header.js";
import { measureCard, objectivesCard, unitsCard } from "./panels/measure.js";
import { follow } from "./server.js";
import { change, state, watch } from "./state.js";

const byId = (id) => document.getElementById(id);

const hint = () =>
  html(
    "p",
    { class: "card quiet" },
    state.demo && "Drag a model to move it. ",
    "Tap a unit for its distances and sight lines. Tap any two things for a ruler.",
  );

const TABS = {
  table: {
    label: "Table",
    cards: () => [measureCard() ?? hint(), objectivesCard(), state.demo && demoCard(), unitsCard()],
  },
  camera: { label: "Camera", cards: () => [cameraCard()] },
};

const map = new TableMap(byId("map"), {
  tap: (thing) => pick(thing),
  grab: (piece) => state.demo && grabInDemo(piece),
});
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
  ];
}

function tabs() {
  const tab = ([name, { label }]) =>
    button(label, () => change({ tab: name }), { "aria-current": `${name === state.tab}` });
  return Object.entries(TABS).map(tab);
}

watch((changes) => {
  if (changes.live || changes.picked) remeasure();
  if (changes.tab || changes.picked) byId("panel").scrollTop = 0;
  show(byId("score"), score());
  show(byId("status"), status());
  show(byId("notices"), notices());
  show(byId("cards"), TABS[state.tab].cards());
  show(byId("tools"), tools());
  show(byId("tabs"), tabs());
  showPicture();
  map.draw();
});

follow(
  (news) => {
    const anotherGame = news.game && news.game.id !== state.game?.id;
    if (Object.keys(news).length) change(anotherGame ? { ...news, picked: [], measured: null, placing: null } : news);
  },
  (inContact) => inContact !== state.inContact && change({ inContact }),
);
