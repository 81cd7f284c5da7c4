// Calibrating the lens, a picture at a time.

import { button, card, html, show } from "../dom.js";
import { textBox } from "../forms.js";
import { photoButton } from "../photo.js";
import { request, requestJson } from "../server.js";
import { once } from "../setup/once.js";
import { poll, newPicture } from "./anchors.js";
import { attempt, draft, paragraph } from "./draft.js";

let progress = await requestJson("/api/calibration");
let picture = null;
let squares = "";

// Posts one of the page's actions. After a refusal it asks again how far the calibration has got.
const act = (action, body) =>
  attempt(async () => {
    try {
      const path = `/api/calibration/${action}?${new URLSearchParams({ taken: progress.taken, squares })}`;
      progress = await (await request(path, { method: "POST", body })).json();
    } catch (error) {
      progress = await requestJson("/api/calibration");
      throw error;
    }
  });

const startAgain = () => (!progress.taken || confirm("Drop the pictures taken so far?")) && act("start-again");

draft.redraw = () => {
  const { taken, fewest, covered, says: result, dropped = [] } = progress;
  const cells = covered.flat();
  show(
    document.getElementById("page"),
    html(
      "div",
      { class: "columns beside" },
      html(
        "div",
        { class: "coverage" },
        picture && html("img", { class: "picture", src: picture, alt: "The camera's picture" }),
        html(
          "div",
          { "aria-hidden": "true" },
          cells.map((cell) => html("span", { class: cell > 0 && "done" })),
        ),
      ),
      card(
        `${taken} ${taken === 1 ? "picture" : "pictures"}, covering ${Math.round((100 * cells.filter(Boolean).length) / cells.length)}%`,
        paragraph(
          "This is optional. It helps most with a wide lens, or a camera that Tablesight does not know by name.",
        ),
        html(
          "a",
          { href: "/api/print/table.pdf?parts=board", target: "_blank" },
          "Print the board, and glue it to something flat.",
        ),
        paragraph("Or use any flat chessboard. Tablesight counts its squares, unless you give them here."),
        textBox("Chessboard's squares (optional)", squares, (typed) => (squares = typed), { placeholder: "8x8" }),
        paragraph(
          `Hold the board still, about halfway up to the camera, and take a picture. Take 15 or so (${fewest} at least), `,
          "tilting it a different way each time, until most of the grid is green.",
        ),
        html("p", { class: "notice grave", role: "alert", hidden: !draft.trouble }, draft.trouble),
        button(
          "Take a picture",
          once(() => act("take")),
          { class: "primary" },
        ),
        button(
          "Finish, and use it",
          once(() => act("finish")),
          { disabled: taken < fewest },
        ),
        result && html("p", { class: "notice calm", id: "result" }, `The table now uses this lens. ${result}`),
        dropped.map((reason) => paragraph(`Dropped ${reason}`)),
        html(
          "div",
          { class: "line wrap" },
          button("Start again", startAgain),
          photoButton("Use a photo", (file) => act("photo", file)),
        ),
        html(
          "p",
          { class: "quiet" },
          "A photo counts as one picture, and must come from the camera that will watch the table.",
        ),
      ),
    ),
  );
};

poll(async () => {
  picture = await newPicture(picture, "?whole");
  draft.redraw();
});
