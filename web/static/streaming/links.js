// The Station page's card of links for a stream.

import { button, card, html, small } from "../dom.js";
import { requestJson, send } from "../server.js";

let links;

export const loadStreamingLinks = () =>
  requestJson("/api/streaming").then(
    (found) => (links = found),
    () => null,
  );

const toCopy = (label, path) =>
  html(
    "label",
    { class: "field" },
    html("span", {}, label),
    html("input", { readonly: true, value: links.address + path, onclick: ({ target }) => target.select() }),
  );

// `draw` is called when the links have changed.
export function streamingCard(draw) {
  if (!links) return null;
  const setKey = (wanted) => async () => {
    links = (await send("/api/streaming/camera-key", { wanted })) ?? links;
    draw();
  };
  return card(
    "Streaming",
    small("In OBS, add each link as a Browser source of 1920 by 1080."),
    toCopy("The score bar's link", "overlay"),
    links.camera_key
      ? [
          toCopy("The camera view's link", `camera#${links.camera_key}`),
          small("Whoever has this link can see the table, and do nothing else. Keep it off the stream."),
          button("Withdraw the camera's link", setKey(false), { "data-key": "withdraw" }),
        ]
      : button("Make a link to the camera view", setKey(true), { "data-key": "make" }),
    html(
      "div",
      { class: "pairs" },
      html("a", { class: "button", href: "/overlay" }, "See the score bar"),
      html("a", { class: "button", href: "/camera" }, "See the camera view"),
    ),
  );
}
