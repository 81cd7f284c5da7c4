// The set-up wizard: five steps, from a bare table to a measured one.

import { button, grow, html, show } from "../dom.js";
import { draftKeeper } from "../drafts/drafts.js";
import { requestJson } from "../server.js";
import { once } from "../setup/once.js";
import { anchorsStep } from "./anchors.js";
import { checkStep } from "./check.js";
import { attempt, draft, loadDraft, putBack } from "./draft.js";
import { drawOverhead, refreshOverhead } from "./overhead.js";
import { tableStep } from "./table.js";
import { terrainStep } from "./terrain.js";
import { unitsStep } from "./units.js";

const STEPS = [tableStep, anchorsStep, terrainStep, unitsStep, checkStep];
const page = document.getElementById("page");
const hashOf = (n) => `#${STEPS[n].title.toLowerCase()}`;
const stepInAddress = () => STEPS.findIndex((_, n) => hashOf(n) === location.hash);
let at = Math.max(stepInAddress(), 0);

// What is typed in each step and not yet saved.
function unsaved() {
  const steps = STEPS.map(({ keeps }) => keeps?.typed() || null);
  return steps.some(Boolean) && { at, steps };
}

const overtaken = ({ steps }) => steps.map((kept, n) => kept && STEPS[n].keeps.overtaken?.(kept)).find(Boolean);

function restore({ at: was, steps }) {
  steps.forEach((kept, n) => kept && STEPS[n].keeps.restore(kept));
  // The first step saves as it is left, so what is typed there comes before any other.
  if (steps[0] || stepInAddress() < 0) at = was;
}

const keeper = draftKeeper("set-up", unsaved);

// Saves the present step if it saves as it is left, and says whether that went well.
async function leave() {
  draft.notice = draft.trouble = "";
  return !STEPS[at].leave || STEPS[at].leave();
}

function enter(to) {
  STEPS[at].exit?.();
  draft.removed = null;
  STEPS[(at = to)].enter();
  scrollTo(0, 0);
  draw();
}

// Moves to a step by a tap, unless the present one has unsaved work or fails to save.
async function go(to) {
  if ((draft.trouble = STEPS[at].unsaved?.() || "") || !(await leave())) return draw();
  if (to === STEPS.length) return finish();
  if (to !== at) history.pushState(null, "", hashOf(to));
  enter(to);
}

// Back may have left a step with unsaved work.
function finish() {
  if ((draft.trouble = STEPS.map((step) => step.unsaved?.()).find(Boolean) ?? "")) return draw();
  keeper.finish();
  location.assign("/");
}

// Back and Forward pass over unsaved work, which waits in its step.
async function followAddress() {
  if (await leave()) return enter(Math.max(stepInAddress(), 0));
  history.replaceState(null, "", hashOf(at));
}

// What the last change did besides saving, with the way to take back a removal.
function aftermath() {
  const words = [draft.removed && `Removed ${draft.removed.name}.`, draft.notice].filter(Boolean).join(" ");
  return html(
    "div",
    { class: "notice line", role: "status", hidden: !words },
    grow(words),
    draft.removed &&
      button(
        "Put it back",
        once(() => putBack().then(refreshOverhead)),
      ),
  );
}

function draw() {
  const trouble = html("p", { class: "notice grave", role: "alert", hidden: !draft.trouble }, draft.trouble);
  if (!draft.form) return show(page, trouble);
  show(
    page,
    keeper.notice(),
    html(
      "nav",
      { class: "steps", "aria-label": "Steps" },
      STEPS.map(({ title }, n) => button(title, () => go(n), { "aria-pressed": `${n === at}` })),
    ),
    html("div", { class: "stack", "data-key": `${at}` }, STEPS[at].touches?.(), STEPS[at].cards()),
    html(
      "div",
      { class: "foot stack", hidden: !(draft.trouble || draft.removed || draft.notice) },
      aftermath(),
      trouble,
    ),
    button(STEPS[at + 1] ? `Next: ${STEPS[at + 1].title}` : "Finish", () => go(at + 1), { class: "primary" }),
  );
  drawOverhead();
  keeper.drawn();
}

const { faults } = (await attempt(loadDraft)) ? { faults: [] } : await requestJson("/api/repair").catch(() => ({}));
if (draft.form) {
  await keeper.resume(overtaken, restore);
  history.replaceState(null, "", hashOf(at));
  addEventListener("popstate", followAddress);
  STEPS[at].enter();
}
draft.redraw = draw;
// A table file that cannot be read is repaired here, and the wizard then begins.
if (faults?.length) await import("../station/repair.js");
else draw();
