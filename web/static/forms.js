// Labelled form controls. Each calls `set` with its new value.

import { html, small } from "./dom.js";
import { isRuleNumber, rulesButton } from "./rulebook.js";

const labelled = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

export const textBox = (label, value, set, attributes) =>
  labelled(
    label,
    html("input", { value: value ?? "", onchange: ({ target }) => set(target.value.trim()), ...attributes }),
  );

// A labelled select. `choices` are pairs of a value and its wording.
export const dropDown = (label, value, choices, set) =>
  labelled(
    label,
    html(
      "select",
      { onchange: ({ target }) => set(target.value) },
      choices.map(([key, words]) => html("option", { value: key, selected: key === value }, words)),
    ),
  );

export const tickBox = (label, checked, set, { note, ...attributes } = {}) =>
  html(
    "label",
    { class: "tick" },
    html("input", { type: "checkbox", checked, onchange: ({ target }) => set(target.checked), ...attributes }),
    html("span", {}, label, note && small(note)),
  );

// A control, beside the button for the rule that it changes.
export const withRule = (number, control) => html("div", { class: "with-rule" }, control, rulesButton([number]));

// The control for one of a game's options or profile fields.
export function fieldBox(field, value, set) {
  if (isRuleNumber(field.help)) return withRule(field.help, fieldBox({ ...field, help: "" }, value, set));
  const label = field.help ? `${field.label} (${field.help})` : field.label;
  if (field.kind === "choice") return dropDown(label, value ?? field.default, Object.entries(field.choices), set);
  if (field.kind === "switch") return tickBox(label, value ?? field.default, set);
  if (field.kind === "text") {
    const suggestions = Object.keys(field.choices).map((value) => html("option", { value }));
    const list = suggestions.length > 0 && `suggest-${field.name}`;
    return [textBox(label, value ?? field.default, set, { list }), list && html("datalist", { id: list }, suggestions)];
  }
  const usual = field.kind === "length" && field.default !== null ? `${field.default}in` : field.default;
  return textBox(label, value ?? usual, set, { inputmode: field.kind === "count" && "numeric" });
}

// A section that stays closed until its summary is tapped.
export const folded = (summary, attributes, ...children) =>
  html("details", attributes, html("summary", {}, summary), html("div", { class: "stack" }, children));
