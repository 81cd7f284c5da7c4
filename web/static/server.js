// Talking to the server.

import { html, toast } from "./dom.js";
import { askFor } from "./entry.js";

const SILENCE = 8000; // ms: the server speaks every three seconds, even with no news

export async function fetched(path, sending) {
  const response = await fetch(path, sending).catch(() => {
    throw new Error("Tablesight cannot be reached. Check the Wi-Fi.");
  });
  if (response.ok) return response;
  const { error, needs } = await response.json();
  if (!needs) throw new Error(error);
  await enter(needs);
  // What a watcher tapped before taking a seat is not a move.
  if (needs === "seat") throw new Error("You have a seat. It is your game now.");
  return fetched(path, sending);
}

export const enter = (needs) => askFor(needs, (pin) => ask(needs === "seat" ? "/api/seat" : "/api/owner", { pin }));

export async function ask(path, body) {
  const sending = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  return (await fetched(path, sending)).json();
}

export const download = (path, name, sending) =>
  fetched(path, sending)
    .then((response) => response.blob())
    .then((file) => html("a", { href: URL.createObjectURL(file), download: name }).click())
    .catch((error) => toast(error.message));

export const send = (path, body = {}) => ask(path, body).catch((error) => toast(error.message));

let ahead = 0;
export const serverTime = () => performance.now() / 1000 + ahead;

// A browser allows six connections to a host across all its tabs, so a hidden page gives its own up.
// Each new connection starts with the whole state, which is how a phone that slept catches up.
export function follow(onNews, onContact) {
  let stream, timer;
  const expect = (within) => {
    clearTimeout(timer);
    timer = setTimeout(() => (onContact(false), connect()), within);
  };
  const connect = () => {
    stream?.close();
    clearTimeout(timer);
    if (document.hidden) return;
    stream = new EventSource("/api/stream");
    stream.onmessage = (message) => {
      ahead = Number(message.lastEventId) - performance.now() / 1000;
      expect(SILENCE);
      onContact(true);
      onNews(JSON.parse(message.data));
    };
    stream.onerror = () => expect(700);
    expect(SILENCE);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
