// Step 5: the camera against a tape measure.

import { button, card, html } from "../dom.js";
import { dropDown, folded, textBox } from "../forms.js";
import { requestJson } from "../server.js";
import { once } from "../setup/once.js";
import { saveAs } from "../setup/saving.js";
import { lastOf } from "../values.js";
import { poll } from "./anchors.js";
import { attempt, draft, paragraph, touches, typedInto } from "./draft.js";

const TAPE_ERROR = 1 / 16; // inches

const check = { ends: [], typed: "", tape: null, pieces: [], ruler: null, layout: "" };
let stopPolling = null;

async function refresh() {
  const { layout, live } = await requestJson("/api/screen").catch(() => ({}));
  if (!layout) return;
  const placed = new Set(live.pieces.filter(({ state }) => state === "seen").map(({ id }) => id));
  check.pieces = layout.pieces.filter(({ id }) => placed.has(id)).map(({ id, name }) => [id, name]);
  const models = layout.pieces.filter(({ id, unit }) => unit && placed.has(id));
  const usual = models.length > 1 ? models.map(({ id }) => id) : check.pieces.map(([id]) => id);
  check.ends = [usual[0], lastOf(usual)].map((id, n) => (placed.has(check.ends[n]) ? check.ends[n] : id));
  const [from, to] = check.ends;
  check.ruler = from !== to && (await requestJson(`/api/ruler?${new URLSearchParams({ from, to })}`).catch(() => null));
  draft.redraw();
}

function setTape(typed) {
  Object.assign(check, { typed, tape: null });
  return attempt(
    async () =>
      (check.tape = typed
        ? (await requestJson(`/api/wizard/length?${new URLSearchParams({ gap: typed })}`)).gap
        : null),
  );
}

// Says whether the camera agrees with the tape.
function verdict({ distance, error }) {
  const miss = Math.abs(distance - check.tape);
  const fine = miss <= error + TAPE_ERROR;
  return html(
    "p",
    { class: ["notice", fine ? "calm" : "grave"], id: "verdict" },
    `The camera is ${miss.toFixed(2)}" (${(miss * 25.4).toFixed(1)} mm) from the tape. `,
    fine
      ? "That is within its stated error."
      : "That is too much. Check the table's size, each anchor's place, and these models' base, height and mount. Calibrating the lens may help.",
  );
}

const keeps = typedInto(
  // The ends are chosen by the page until there is a reading to go with them.
  () => ({ typed: check.typed, tape: check.tape, layout: check.layout, ends: check.typed ? check.ends : [] }),
  (kept) => Object.assign(check, kept),
);

const keepLayout = once(async () => (await saveAs("/api/wizard/layouts", { name: check.layout })) && keeps.settle());

export const checkStep = {
  title: "Check",
  enter: () => (stopPolling = poll(refresh)),
  exit: () => stopPolling(),
  keeps,
  touches: () => !draft.open_game.takes_units && touches("This measures the open game's own units.", true),
  cards: () => [
    card(
      "Check it against a tape",
      paragraph("Put two models well apart, and measure the gap between the edges of their bases."),
      check.pieces.length < 2
        ? html(
            "p",
            { class: "warn" },
            "The camera needs to see two models of the open game. Make a unit in the step before. " +
              "If it has no tags, first set it down on the dashboard.",
          )
        : html(
            "div",
            { class: "fields" },
            ["From", "To"].map((label, n) =>
              dropDown(label, check.ends[n], check.pieces, (id) => ((check.ends[n] = id), refresh())),
            ),
            textBox("The tape says", check.typed, setTape, { placeholder: "24in" }),
          ),
      check.ruler &&
        paragraph(
          "The camera says ",
          html("b", { class: "number" }, `${check.ruler.distance.toFixed(2)}"`),
          ` (${(check.ruler.distance * 2.54).toFixed(1)} cm), give or take ${check.ruler.error.toFixed(2)}".`,
        ),
      check.ruler && check.tape !== null && verdict(check.ruler),
    ),
    card(
      null,
      paragraph(`All of this is in the station's table file, ${draft.file}, which you may also edit by hand.`),
      html("a", { href: "/calibrate" }, "Calibrate the lens (optional)"),
      folded(
        "Keep a copy of this layout, to pick for a later game",
        {},
        html(
          "div",
          { class: "fields" },
          textBox("Its name", check.layout, (name) => (check.layout = name)),
          button("Keep it", keepLayout),
        ),
      ),
    ),
  ],
};
