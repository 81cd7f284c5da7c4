// The big screen: the live game, or a replay while the table is idle.

import { shownDice } from "../dice/thrown.js";
import { byId, html, show } from "../dom.js";
import { TableMap } from "../map/map.js";
import { buttonBar, listenForKeys } from "../panels/buttons.js";
import { damageWords, status } from "../panels/header.js";
import { watchForVacancy } from "../panels/visitors.js";
import { subscribe, serverTime } from "../server.js";
import { setState, state, onStateChange } from "../state.js";
import { celebration, isShowingResult } from "./ending.js";
import { loadCodes, joinCodes } from "./join-codes.js";
import { IdleReplays } from "./idle-replays.js";
import { lastRoll, rollCard } from "./last-roll.js";
import { invitation, currentPrompt } from "./narration.js";
import { scoreboardIn } from "./scoreboard.js";
import {
  armies,
  counters,
  countersFitOnBoard,
  goals,
  latestEvents,
  objectives,
  scoreSheet,
  unitStates,
} from "./standings.js";

const PACE = 1600; // ms for each step of a replay
// The ways to fit a question in, the best first: a zoom, and whether the last roll stays.
const FITS = [...[1, 0.9, 0.8, 0.7].map((zoom) => [zoom, true]), ...[1, 0.8, 0.6].map((zoom) => [zoom, false])];
// The parts of the panel by their ids, the most wanted first.
const STANDINGS = { sheet: scoreSheet, goals, armies, events: latestEvents, objectives, units: unitStates };
const OPTIONAL = Object.keys(STANDINGS);

const map = new TableMap(byId("map"), { textScale: 1.45 });
const drawScoreboard = scoreboardIn(byId("score"), countersFitOnBoard);
const [latest, idleReplays] = [{}, new IdleReplays()];

const isCameraWell = () => state.serverReachable && ["still", "moving"].includes(state.live.camera.kind);
const isIdle = () => state.serverReachable && !latest.power?.off && serverTime() > latest.visit?.idle_from;

const isTooFull = (element) => element.scrollHeight > element.clientHeight;
let fitted;

// Fills the panel with as many of its optional parts as fit. A long question is shrunk, and never cut off.
function fitPanel() {
  const [panel, now, last] = ["panel", "now", "last"].map(byId);
  const shown = `${panel.clientWidth} ${panel.clientHeight} ${panel.getElementsByTagName("*").length} ${panel.textContent}`;
  if (shown === fitted) return;
  fitted = shown;
  OPTIONAL.forEach((id) => byId(id).classList.add("no-room"));
  for (const [zoom, keepsRoll] of FITS) {
    now.style.zoom = last.style.zoom = zoom;
    last.classList.toggle("no-room", !keepsRoll || !last.firstChild);
    if (!isTooFull(panel)) break;
  }
  for (const part of OPTIONAL.map(byId).filter((each) => each.textContent)) {
    part.classList.remove("no-room");
    part.classList.toggle("no-room", isTooFull(panel));
  }
}

onStateChange((changes) => {
  const { replaying } = state;
  drawScoreboard();
  byId("table").classList.toggle("with-banner", isShowingResult());
  show(
    byId("over-map"),
    isShowingResult() && celebration(),
    replaying && html("p", { id: "replaying" }, "Replay of an earlier game"),
    !replaying && !isCameraWell() && status(),
  );
  show(
    byId("now"),
    replaying ? invitation() : currentPrompt(),
    damageWords() && html("p", { class: "notice", id: "damage" }, damageWords(), " Ask the owner."),
  );
  // Thrown dice take the room of the last roll, and of the codes that can wait.
  const hasDice = shownDice().some(({ counts }) => counts);
  show(byId("last"), !hasDice && lastRoll() && rollCard(lastRoll()));
  for (const [id, part] of Object.entries(STANDINGS)) show(byId(id), part());
  show(byId("counters"), counters());
  show(byId("buttons"), !replaying && buttonBar());
  show(byId("codes"), (!hasDice || state.codes?.owner_code) && joinCodes());
  fitPanel();
  if (["live", "game", "opponent", "buttons", "serverReachable"].some((key) => key in changes)) map.draw();
});

// Takes an update from the server. During a replay it is only kept, until the table is in use again.
function onUpdate(update) {
  if (update.visit && (update.visit.changes !== latest.visit?.changes || update.layout)) loadCodes();
  Object.assign(latest, update);
  if (!state.replaying) setState(update);
  else if (!isIdle()) setState({ ...latest, replaying: false });
}

async function replayWhileIdle() {
  const step = isIdle() && (await idleReplays.next());
  if (step && isIdle()) setState({ ...step, opponent: null, replaying: true });
  else if (state.replaying) setState({ ...latest, replaying: false });
  setTimeout(replayWhileIdle, PACE);
}

subscribe(onUpdate, (serverReachable) => serverReachable !== state.serverReachable && setState({ serverReachable }));
setState({ keysOff: true }); // until the server says that this screen may press
listenForKeys();
watchForVacancy();
replayWhileIdle();
addEventListener("resize", fitPanel);
