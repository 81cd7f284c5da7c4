// The table file as the wizard has it. Every change is saved at once.

import { html } from "../dom.js";
import { requestJson } from "../server.js";

export const draft = { trouble: "", redraw: () => {} };

export const loadDraft = async () => Object.assign(draft, await requestJson("/api/wizard"));

// Does some work and redraws, showing the error if it fails. It gives whether the work was done.
export async function attempt(work) {
  try {
    await work();
    draft.trouble = "";
  } catch (error) {
    draft.trouble = error.message;
  }
  draft.redraw();
  return !draft.trouble;
}

let saving = Promise.resolve();

// Edits a copy of the form and saves it. Saves run one after another.
export const save = (edit) =>
  (saving = saving.then(() =>
    attempt(async () => {
      const form = structuredClone(draft.form);
      edit(form);
      Object.assign(draft, await requestJson("/api/wizard", { form, revision: draft.revision }));
    }),
  ));

export const inches = (length) => `${Number(length.toFixed(2))}in`;

export const inCmAndFeet = (length) =>
  `${(length * 2.54).toFixed(0)} cm (${Math.floor(Math.round(length) / 12)} ft ${Math.round(length) % 12} in)`;

export const paragraph = (...words) => html("p", {}, words);
