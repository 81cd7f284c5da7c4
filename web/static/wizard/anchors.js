// Step 2: the anchors, and the quality of the picture.

import { button, card, grow, html, rows, small } from "../dom.js";
import { photoButton } from "../photo.js";
import { requestJson, request } from "../server.js";
import { attempt, draft, paragraph } from "./draft.js";

const POLL_INTERVAL = 1000; // ms

let inspection = null;
let picture = null;
let stopPolling = null;

// Calls `refresh` every second, until the function that it returns is called.
export function poll(refresh) {
  let stopped = false;
  const again = async () => {
    if (!document.hidden) await refresh();
    if (!stopped) setTimeout(again, POLL_INTERVAL);
  };
  again();
  return () => (stopped = true);
}

// The URL of a fresh picture from the camera, or the `old` one if there is none.
export async function newPicture(old, query = "") {
  const blob = await request(`/api/picture${query}`).then(
    (response) => response.blob(),
    () => null,
  );
  if (!blob) return old;
  setTimeout(() => URL.revokeObjectURL(old), POLL_INTERVAL);
  return URL.createObjectURL(blob);
}

async function refresh() {
  picture = await newPicture(picture);
  inspection = await requestJson("/api/wizard/inspection").catch((error) => ({
    found: [],
    checks: [{ name: "Camera", ok: false, says: error.message }],
  }));
  draft.redraw();
}

const refocus = () => attempt(() => requestJson("/api/wizard/camera", { camera: draft.camera, mains: draft.mains }));

const checkRow = ({ name, ok, says }) => [
  html("b", { class: ok ? "good" : "warn", role: "img", "aria-label": ok ? "Good" : "To change" }, ok ? "✓" : "✕"),
  html("span", { class: "grow", "data-check": name }, name, small(says)),
];

const anchorChip = ({ tag }) => {
  const found = inspection.found.includes(tag);
  return html("span", { class: ["label", found ? "good" : "warn"] }, `${tag} ${found ? "found" : "missing"}`);
};

export const anchorsStep = {
  title: "Anchors",
  enter: () => (stopPolling = poll(refresh)),
  exit: () => stopPolling(),
  cards: () =>
    html(
      "div",
      { class: "columns" },
      card(
        "Print and place the anchors",
        paragraph("They tell the camera where it is. Cut them out, and tape each down as the first page shows."),
        html(
          "a",
          { class: "button", href: "/api/print/table.pdf?table=file&parts=anchors", target: "_blank" },
          "Print the anchors",
        ),
        picture && html("img", { class: "picture", src: picture, alt: "The camera's picture" }),
        html(
          "div",
          { class: "line wrap" },
          draft.camera && button("Focus again", refocus),
          photoButton("No camera? Use a photo"),
        ),
      ),
      card(
        "What the camera sees",
        inspection
          ? [html("div", { class: "line wrap" }, draft.anchors.map(anchorChip)), rows(inspection.checks.map(checkRow))]
          : grow("Looking…"),
      ),
    ),
};
