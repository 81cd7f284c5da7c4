// The camera's view for a stream. The owner's browser needs no key, and any other has it after the # of its link.

import { html } from "../dom.js";
import { signIn } from "../server.js";

const PAUSE = 250; // ms between pictures
const RETRY = 2000; // ms
const PATIENCE = 5000; // ms for a reply, and for which an old picture stays

const source = document.getElementById("source");
const key = () => encodeURIComponent(location.hash.slice(1));
const title = document.title;
let shownAt = 0;
let shownGame;

function showOnly(node) {
  const old = source.firstChild;
  source.replaceChildren(node ?? "");
  if (old?.src) URL.revokeObjectURL(old.src);
}

// Fetches a picture, and decodes it before it is shown so that nothing flickers.
async function showNextPicture() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE);
  const headers = key() ? { Authorization: `Bearer ${key()}` } : {};
  const response = await fetch("/api/camera-view", { headers, signal: giveUp.signal });
  const game = response.headers.get("Tablesight-Game");
  if (!response.ok) {
    if (game && game !== shownGame) showOnly(null);
    return response.status;
  }
  const picture = html("img", { src: URL.createObjectURL(await response.blob()), alt: "The table, from above" });
  await picture.decode();
  showOnly(picture);
  [shownAt, shownGame, document.title] = [performance.now(), game, title];
  return response.status;
}

async function refuse() {
  // A link is on a stream, whose viewers see the page but not its title.
  if (key()) {
    document.title = "This camera link no longer works";
    return showOnly(null);
  }
  const words = "Only the owner may see the camera. The link for a stream is under Station, Streaming.";
  showOnly(html("p", { class: "card", id: "refusal" }, words));
  await signIn("pin").catch(() => null);
}

async function follow() {
  const status = document.hidden ? null : await showNextPicture().catch(() => null);
  if (status === 401) await refuse();
  else if (performance.now() - shownAt > PATIENCE) showOnly(null);
  setTimeout(follow, [200, 503].includes(status) ? PAUSE : RETRY);
}

follow();
