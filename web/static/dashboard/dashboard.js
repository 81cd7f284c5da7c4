// The dashboard: which cards show on which tab, and the wiring between them, the map and the server.

import { sendCommand } from "../commands.js";
import { demoCard } from "../demo/card.js";
import { addDemoTo, dragSwitch } from "../demo/demo.js";
import { offers } from "../demo/offers.js";
import { rollerCard, rollOnCard } from "../dice/roller.js";
import { tapDie } from "../dice/taking.js";
import { choiceAbout } from "../dock/answers.js";
import {
  dockCards,
  dockState,
  freshReadouts,
  isPlainThrow,
  keepToastsAboveDock,
  noteNews,
  olderRollCard,
} from "../dock/dock.js";
import { button, byId, card, html, show, small } from "../dom.js";
import { dieNear } from "../map/dice.js";
import { TableMap } from "../map/map.js";
import { watchOverhead } from "../map/photo.js";
import { pick, remeasure } from "../measuring/picking.js";
import { buttonBar, listenForKeys, showsButtons } from "../panels/buttons.js";
import { cameraCard, watchPicture } from "../panels/camera.js";
import { latestRollCard, whoseDiceCard } from "../panels/dice.js";
import { arrivalCard } from "../measuring/queries.js";
import { countersCard, scoreSheetCard } from "../panels/counters.js";
import { allowSound, soundIfTooFar } from "../panels/readouts.js";
import { callsCard, gameOverCard, placeAt, placingCard } from "../corrections/corrections.js";
import { notices, score, status } from "../panels/header.js";
import { drawLoop, isLooping, learningCard, tapToLoop } from "../panels/learning.js";
import { linksCard, missionCard } from "../panels/links.js";
import { logCard } from "../panels/log.js";
import { measureCard, objectivesCard, unitsCard } from "../measuring/measure.js";
import { statusCard, statusGroupCards } from "../panels/question.js";
import { forgetTypedPoints } from "../panels/score-sheet.js";
import { screenCard } from "../panels/screen.js";
import { loadIdentity, isGuest, isUndoBarred, seatNotice, watchForVacancy } from "../panels/visitors.js";
import { puttingOff } from "./putting-off.js";
import { subscribe } from "../server.js";
import { setState, hasNoPieces, state, onStateChange } from "../state.js";

const NEAR_A_DIE = 1; // inches

const hint = () =>
  html(
    "p",
    { class: "card quiet" },
    state.demo && "Drag a unit to move it. ",
    "Tap a unit for its distances and sight lines. Tap any two things for a ruler.",
  );

const welcomeCard = () =>
  hasNoPieces() &&
  card(
    "Welcome to Tablesight",
    html("p", {}, "Five short steps lead from a bare table to a measured one."),
    html("a", { class: "button primary", href: "/setup" }, "Set up the table"),
  );

const isAnyObjectiveReached = () => state.live.objectives.some(({ units }) => Object.values(units).some(Boolean));

const TABS = {
  play: {
    label: "Play",
    cards: () => [
      offers(),
      measureCard(),
      olderRollCard(),
      statusGroupCards(),
      !state.game.has_rules && !state.picked.length && hint(),
      scoreSheetCard(),
      isAnyObjectiveReached() ? [objectivesCard(), statusCard()] : [statusCard(), objectivesCard()],
      state.demo && demoCard(),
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
  dice: {
    label: "Dice",
    cards: () => [latestRollCard(), !isPlainThrow() && [rollOnCard(), rollerCard()], whoseDiceCard()],
  },
  fix: { label: "Fix", cards: () => [gameOverCard(), placingCard(), countersCard(), callsCard(), learningCard()] },
  camera: { label: "Camera", cards: () => [cameraCard()] },
  more: { label: "More", cards: () => [linksCard(), screenCard(), logCard(state.game.log)] },
};

// Handles a tap on the map: it places a piece, answers the game's question or picks something to measure.
function tap(item, point) {
  if (state.placing) return placeAt(point);
  if (isLooping()) return tapToLoop(point);
  if (state.tab === "fix") return state.pieces.has(item?.id) && setState({ placing: item.id, picked: [item] });
  const die = byId("thrown") && !item?.unit && dieNear(point, NEAR_A_DIE);
  if (die) return tapDie(die.key);
  const choose = state.tab === "play" && !state.buttons?.leaving && choiceAbout(item);
  if (choose) return choose();
  if (!["play", "table"].includes(state.tab)) setState({ tab: "table" });
  pick(item);
}

const map = new TableMap(byId("map"), {
  tap,
  grab: (piece) => demo.grabPiece(piece),
  stroke: (point) => (isLooping() ? drawLoop(point) : demo.grabAt(point)),
  follows: () => state.tab === "play",
});
const demo = addDemoTo(map);
const showOverhead = watchOverhead(isLooping);
const showPicture = watchPicture(byId("picture"));

const sign = (text) => html("span", { "aria-hidden": "true" }, text);

// The buttons that float over a corner of the map.
const mapTools = () => [dragSwitch(), button(sign("+"), () => map.stepZoom(), { "aria-label": "Zoom", title: "Zoom" })];

const undoButton = () =>
  button([sign("↶"), small("Undo")], () => sendCommand({ do: "undo" }), {
    disabled: !state.game.can_undo || isUndoBarred(),
  });

const showScore = () => show(byId("score"), score({ withCounters: true }));

const hasPlay = (game) => Boolean(game.question || game.outcome);

function tabs() {
  const tab = ([name, { label }]) =>
    (name !== "play" || hasPlay(state.game)) &&
    (name !== "camera" || !isGuest()) &&
    button(label, () => setState({ tab: name, placing: null }), { "aria-current": `${name === state.tab}` });
  return Object.entries(TABS).map(tab);
}

function draw(changes) {
  if (changes.game) soundIfTooFar();
  noteNews(state.game);
  const noticesBefore = byId("notices").textContent;
  // The dock is first: removing the button that has the focus makes the browser lay out all that has changed so far.
  show(byId("asked"), dockCards());
  showScore();
  show(byId("status"), status());
  show(byId("undo"), undoButton());
  show(byId("map-tools"), mapTools());
  show(byId("notices"), seatNotice(), notices());
  show(byId("cards"), TABS[state.tab].cards());
  show(byId("readouts"), freshReadouts());
  show(byId("buttons"), buttonBar());
  show(byId("tabs"), tabs());
  Object.assign(byId("dashboard").dataset, { tab: state.tab, dock: dockState() });
  byId("dashboard").classList.toggle("with-buttons", showsButtons());
  byId("dashboard").classList.toggle("measuring", state.picked.length > 0);
  byId("dashboard").classList.toggle("prompting", Boolean(byId("notices").querySelector("#unseen, #floor")));
  const hasNews = byId("notices").textContent.length > noticesBefore.length && state.tab === "play";
  if (changes.tab || changes.picked || hasNews) byId("upper").scrollTop = byId("panel").scrollTop = 0;
  if (changes.query) document.querySelector("#measurement, #arrival")?.scrollIntoView();
  if (changes.buttons) document.querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
  showPicture();
  showOverhead();
  const unmapped = ["tapsLocked", "visit", "vacant", !state.game.question?.thrown && "buttons"];
  if (Object.keys(changes).some((key) => !unmapped.includes(key))) map.draw();
}

// A tap that asks the server for something is drawn together with its result.
const awaitsResult = ({ tapsLocked, picked }) => tapsLocked || Boolean(picked?.[0]?.unit);
const isSmall = (change) => change === "visit" || (change === "buttons" && !showsButtons());
const areSmall = (changes) => changes.length > 0 && changes.every(isSmall);
const canWait = (changes) => awaitsResult(changes) || areSmall(Object.keys(changes));
const REMEASURED = ["live", "game", "picked", "query", "distances", "retyped", "inZone"];
onStateChange((changes) => REMEASURED.some((key) => key in changes) && remeasure());
onStateChange(puttingOff(canWait, draw));

// Takes an update from the server, and clears the choices that it outdates.
function onUpdate(update) {
  const { game } = update;
  // A hand that throws dice may make the game wait for a moment, after which it asks the same again.
  if (game && game.question?.kind !== "wait" && game.question_key !== state.facesFor)
    Object.assign(update, { faces: null, suit: null, tappedDie: null, facesFor: game.question_key });
  if (game && game.id !== state.game?.id) {
    forgetTypedPoints();
    Object.assign(update, {
      picked: [],
      measured: null,
      query: null,
      queryResult: null,
      placing: null,
      tab: hasPlay(game) ? "play" : "table",
    });
  }
  if (game && state.wrongFace && game.token !== state.game.token) {
    const wrong = game.question?.thrown?.dice.find(({ counts, face }) => counts && face === state.wrongFace);
    Object.assign(update, { tappedDie: wrong?.key, wrongFace: null });
  }
  if (update.buttons?.leaving && !state.buttons?.leaving) update.tab = "play";
  if (update.visit && (update.visit.changes !== state.visit?.changes || update.layout)) loadIdentity();
  if (Object.keys(update).length) setState(update);
}

subscribe(onUpdate, (serverReachable) => serverReachable !== state.serverReachable && setState({ serverReachable }));
listenForKeys();
watchForVacancy();
allowSound();
keepToastsAboveDock();
setInterval(() => state.game?.scene.clocks.length && showScore(), 250);
