// Step 2: the anchors, and the quality of the picture.

import { button, card, grow, html, rows, small } from "../dom.js";
import { photoButton } from "../photo.js";
import { ask, fetched } from "../server.js";
import { attempt, draft, says } from "./draft.js";

const BETWEEN_LOOKS = 1000; // ms

let inspection = null;
let picture = null;
let watching = null;

// It keeps calling `look` until the function that it returns is called.
export function keepLooking(look) {
  let stopped = false;
  const again = async () => {
    if (!document.hidden) await look();
    if (!stopped) setTimeout(again, BETWEEN_LOOKS);
  };
  again();
  return () => (stopped = true);
}

export async function newPicture(old, query = "") {
  const blob = await fetched(`/api/picture${query}`).then(
    (response) => response.blob(),
    () => null,
  );
  if (!blob) return old;
  setTimeout(() => URL.revokeObjectURL(old), BETWEEN_LOOKS);
  return URL.createObjectURL(blob);
}

async function look() {
  picture = await newPicture(picture);
  inspection = await ask("/api/wizard/inspection").catch((error) => ({
    found: [],
    checks: [{ name: "Camera", ok: false, says: error.message }],
  }));
  draft.redraw();
}

const refocus = () => attempt(() => ask("/api/wizard/camera", { camera: draft.camera, mains: draft.mains }));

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
  enter: () => (watching = keepLooking(look)),
  exit: () => watching(),
  cards: () =>
    html(
      "div",
      { class: "columns" },
      card(
        "Print and place the anchors",
        says("They tell the camera where it is. Cut them out, and tape each down as the first page shows."),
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
