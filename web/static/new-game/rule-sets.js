// Choosing the rule set of a free game.

import { button, html, toast } from "../dom.js";

// A button for each rule set. `chosen` is a key, "" for none, or nothing for the one that the table has: its `own`.
// None is pressed unless the game `isFree`.
export function ruleSetButtons(choices, chosen, own, isFree, choose) {
  const offer = ({ key, label, about, trouble }) =>
    button([label, about && html("small", {}, about)], () => (trouble ? toast(trouble) : choose(key)), {
      "aria-pressed": `${isFree && key === (chosen ?? (own ? undefined : ""))}`,
    });
  const kept = own && { label: own.name ?? "Unnamed rules", about: "As this table has it" };
  const edited = chosen ? `/rules?${new URLSearchParams({ from: chosen })}` : "/rules";
  return html(
    "div",
    { class: "rule-sets", role: "group", "aria-label": "Rule set" },
    [kept, { key: "", label: "No rule set" }, ...choices].filter(Boolean).map(offer),
    html("a", { class: "button", href: edited }, "Edit or add one"),
  );
}
