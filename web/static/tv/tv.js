// The big screen: the live game, or a replay while the table is idle.

import { html, show } from "../dom.js";
import { TableMap } from "../map/map.js";
import { buttonBar, listenForKeys } from "../panels/buttons.js";
import { score, status } from "../panels/header.js";
import { follow, serverTime } from "../server.js";
import { change, state, watch } from "../state.js";
import { askForCodes, codes } from "./codes.js";
import { Reruns } from "./reruns.js";
import { invitation, lastRuling, whatNow } from "./telling.js";

const PACE = 1600; // ms for each step of a replay

const byId = (id) => document.getElementById(id);
const map = new TableMap(byId("map"), { lettering: 1.45 });
const [latest, reruns] = [{}, new Reruns()];

const isIdle = () => state.inContact && !latest.power?.off && serverTime() > latest.visit?.idle_from;

// A long question shrinks a little, so that none of its choices is cut off.
function fitWords() {
  for (const zoom of [1, 0.9, 0.8, 0.7]) {
    byId("now").style.zoom = byId("last").style.zoom = zoom;
    if (byId("now").scrollHeight <= byId("now").clientHeight) return;
  }
}

watch((changes) => {
  const { replaying } = state;
  show(
    byId("heading"),
    replaying && html("p", { id: "replaying" }, "Replay of an earlier game"),
    html("div", { id: "score", "data-key": "score" }, score()),
    !replaying && status(),
  );
  show(byId("now"), replaying ? invitation() : whatNow());
  show(byId("last"), lastRuling());
  show(byId("buttons"), !replaying && buttonBar());
  show(byId("codes"), codes());
  fitWords();
  if (["live", "game", "opponent", "inContact"].some((key) => key in changes)) map.draw();
});

function hear(news) {
  if (news.visit && (news.visit.changes !== latest.visit?.changes || news.layout)) askForCodes();
  if (news.visit) news.keysOff = news.visit.station_mode;
  Object.assign(latest, news);
  if (!state.replaying) change(news);
  else if (!isIdle()) change({ ...latest, replaying: false });
}

async function keepAmused() {
  if (isIdle() !== state.idle) change({ idle: isIdle() });
  const step = isIdle() && (await reruns.next());
  if (step && isIdle()) change({ ...step, opponent: null, replaying: true });
  else if (state.replaying) change({ ...latest, replaying: false });
  setTimeout(keepAmused, PACE);
}

follow(hear, (inContact) => inContact !== state.inContact && change({ inContact }));
listenForKeys();
keepAmused();
addEventListener("resize", fitWords);
setInterval(() => state.game?.scene.clocks.length && show(byId("score"), score()), 250);
