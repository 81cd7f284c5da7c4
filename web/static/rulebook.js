// The rules behind a question, a ruling or an option: a small button, which gives each in a sentence.

import { button, html, small, toast } from "./dom.js";
import { showModal } from "./modal.js";
import { requestJson } from "./server.js";

let rulebook;

export const isRuleNumber = (text) => /^[A-Z]\d+$/.test(text);

async function showRules(numbers) {
  rulebook ??= (await requestJson("/api/rulebook")).rules;
  const { close } = showModal(
    { id: "rulebook", "aria-label": "Rules" },
    html(
      "div",
      { class: "stack" },
      // The focus starts here, so that a long list opens at its top.
      html("h2", { tabindex: -1, autofocus: true }, numbers.length > 1 ? "The rules" : "The rule"),
      numbers.map((number) => html("p", {}, rulebook[number], " ", small(`Rule ${number}`))),
      button("Close", () => close(), { class: "primary" }),
    ),
  );
}

// The button for the rules with these numbers, if there are any.
export const rulesButton = (numbers) =>
  numbers?.length > 0 &&
  button(numbers.length > 1 ? "Rules" : "Rule", () => showRules(numbers).catch((error) => toast(error.message)), {
    class: "rules-button unprinted",
    "aria-haspopup": "dialog",
  });
