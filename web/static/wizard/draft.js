// The table file as the wizard has it. Every change is saved at once.

import { html } from "../dom.js";
import { changesTo } from "../drafts/drafts.js";
import { CONFLICT, requestJson } from "../server.js";
import { copyOf } from "../values.js";

export const draft = { trouble: "", removed: null, redraw: () => {} };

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

async function post(edit, repeatable) {
  const { revision } = draft;
  const form = copyOf(draft.form);
  edit(form);
  try {
    Object.assign(draft, await requestJson("/api/wizard", { form, revision }));
  } catch (error) {
    if (error.status !== CONFLICT || (await loadDraft()).revision === revision) throw error;
    if (repeatable) return post(edit, false);
    throw new Error("Set-up had been changed elsewhere, and this page has caught up. Look, and try again.", {
      cause: error,
    });
  }
}

// Edits a copy of the form and saves it. Saves run one after another. If the file has changed meanwhile the page catches
// up, and keeps what is drawn or typed. A `repeatable` edit, which is harmless if made twice, is then made again.
export const save = (edit, { repeatable = false } = {}) =>
  (saving = saving.then(() => attempt(() => post(edit, repeatable))));

// Removes the entry that `isIt` picks out of one of the form's lists, and remembers it for `putBack`.
export async function remove(key, isIt, name) {
  let removed;
  const done = await save((form) => {
    const index = form[key].findIndex(isIt);
    if (index >= 0) removed = { key, index, name, entry: form[key].splice(index, 1)[0] };
  });
  if (done && removed) draft.removed = removed;
  draft.redraw();
  return done;
}

export async function putBack() {
  const { key, index, entry } = draft.removed;
  if (await save((form) => form[key].splice(index, 0, { ...entry, was: null }))) draft.removed = null;
  draft.redraw();
}

// The part of a step that keeps what is typed in `boxes()` across a reload. `settle` says that it has all been saved.
export function typedInto(boxes, restore) {
  let settled = copyOf(boxes());
  return {
    typed: () => changesTo(settled, boxes()) && copyOf(boxes()),
    settle: () => (settled = copyOf(boxes())),
    restore,
  };
}

// A line that says what a step's changes touch. With `offersNewGame`, it links to a game that will have them.
export const touches = (words, offersNewGame) =>
  html(
    "p",
    { class: offersNewGame ? "notice calm" : "quiet", id: "touches" },
    words,
    offersNewGame && [" ", html("a", { href: "/new?table=file" }, "Start a new game with this set-up")],
  );

export const inches = (length) => `${Number(length.toFixed(2))}in`;

export const inCmAndFeet = (length) =>
  `${(length * 2.54).toFixed(0)} cm (${Math.floor(Math.round(length) / 12)} ft ${Math.round(length) % 12} in)`;

export const paragraph = (...words) => html("p", {}, words);
