// Requests to the server, and its stream of updates.

import { html, toast } from "./dom.js";
import { promptForSecret } from "./sign-in/sign-in.js";

export const SHUTTING_DOWN = "Shutting down. Unplug the station once its green light has stopped flashing.";

// The status of a refusal because the station holds something else, such as a newer file or a name in use.
export const CONFLICT = 409;

const SILENCE = 8000; // ms: the server sends an update every three seconds, even an empty one

// Fetches a path, signing in first if the server asks for that. It throws an error that a player can read.
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("Tablesight cannot be reached. Check the Wi-Fi.");
  });
  if (response.ok) return response;
  const { error, needs } = await response.json();
  if (!needs) throw Object.assign(new Error(error), { status: response.status });
  await signIn(needs);
  // What a watcher tapped before taking a seat is not a move.
  if (needs === "seat") throw new Error("You have a seat. It is your game now.");
  return request(path, options);
}

// Asks for the owner's PIN or the seat code, whichever is needed, and sends it.
export const signIn = (needs) =>
  promptForSecret(needs, (pin) => requestJson(needs === "seat" ? "/api/seat" : "/api/owner", { pin }), requestJson);

// Gets a path's JSON, or posts `body` to it if there is one.
export async function requestJson(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  return (await request(path, options)).json();
}

// Saves a path's reply as a file.
export const download = (path, name, options) =>
  request(path, options)
    .then((response) => response.blob())
    .then((file) => html("a", { href: URL.createObjectURL(file), download: name }).click())
    .catch((error) => toast(error.message));

// Posts JSON. A failure is shown as a toast, and gives `undefined`.
export const send = (path, body = {}) => requestJson(path, body).catch((error) => toast(error.message));

let clockOffset = 0;
// The server's clock, in seconds.
export const serverTime = () => performance.now() / 1000 + clockOffset;

let game, counters;

// The stream sends the game's counters apart, and only when they change. This puts them back.
function rejoined({ counters: newCounters, ...update }) {
  if (!update.game && !newCounters) return update;
  [game, counters] = [update.game ?? game, newCounters ?? counters];
  return { ...update, game: { ...game, scene: { ...game.scene, counters } } };
}

// Listens to the server's stream of updates, and reconnects when it falls silent.
// A browser allows six connections to a host across all its tabs, so a hidden page gives its own up.
// Each new connection starts with the whole state, which is how a phone that slept catches up.
export function subscribe(onUpdate, onReachable) {
  let stream, timer;
  const reconnectAfter = (within) => {
    clearTimeout(timer);
    timer = setTimeout(() => (onReachable(false), connect()), within);
  };
  const connect = () => {
    stream?.close();
    clearTimeout(timer);
    if (document.hidden) return;
    stream = new EventSource("/api/stream?split");
    stream.onmessage = (message) => {
      clockOffset = Number(message.lastEventId) - performance.now() / 1000;
      reconnectAfter(SILENCE);
      onReachable(true);
      onUpdate(rejoined(JSON.parse(message.data)));
    };
    stream.onerror = () => reconnectAfter(700);
    reconnectAfter(SILENCE);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
