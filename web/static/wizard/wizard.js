// The set-up wizard: five steps, from a bare table to a measured one.

import { button, html, show } from "../dom.js";
import { anchorsStep } from "./anchors.js";
import { checkStep } from "./check.js";
import { attempt, draft, loadDraft } from "./draft.js";
import { drawOverhead } from "./overhead.js";
import { tableStep } from "./table.js";
import { terrainStep } from "./terrain.js";
import { unitsStep } from "./units.js";

const STEPS = [tableStep, anchorsStep, terrainStep, unitsStep, checkStep];
const page = document.getElementById("page");
let at = 0;

// Moves to a step, unless the present one has unsaved work or fails to save.
async function go(to) {
  const step = STEPS[at];
  draft.trouble = step.unsaved?.() || "";
  if (draft.trouble || (step.leave && !(await step.leave()))) return draw();
  step.exit?.();
  if (to === STEPS.length) return location.assign("/");
  STEPS[(at = to)].enter();
  scrollTo(0, 0);
  draw();
}

function draw() {
  const trouble = html("p", { class: "notice grave", role: "alert", hidden: !draft.trouble }, draft.trouble);
  if (!draft.form) return show(page, trouble);
  show(
    page,
    html(
      "nav",
      { class: "steps", "aria-label": "Steps" },
      STEPS.map(({ title }, n) => button(title, () => go(n), { "aria-pressed": `${n === at}` })),
    ),
    html("div", { class: "stack", "data-key": `${at}` }, STEPS[at].cards()),
    html("div", { class: "foot", hidden: !draft.trouble }, trouble),
    button(STEPS[at + 1] ? `Next: ${STEPS[at + 1].title}` : "Finish", () => go(at + 1), { class: "primary" }),
  );
  drawOverhead();
}

if (await attempt(loadDraft)) tableStep.enter();
draft.redraw = draw;
draw();
