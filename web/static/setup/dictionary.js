// Taking a larger dictionary, when the armies have more models than there are tags.

import { button, html } from "../dom.js";
import { requestJson } from "../server.js";
import { once } from "./once.js";

// A form's dictionary as it is `now`, the `larger` one that it may take, and whether that `keeps_tags`.
export const fetchDictionary = ({ table: { dictionary } }) =>
  requestJson(`/api/print/dictionary${dictionary ? `?name=${encodeURIComponent(dictionary)}` : ""}`);

// What the larger dictionary gives and costs, with the button that calls `take`. With no `take`, it points to Set-up.
export function dictionaryOffer({ now, larger, keeps_tags: keepsTags }, take) {
  const has = `This table's dictionary, ${now.name}, has tags for ${now.models} models.`;
  if (!larger) return html("p", {}, has);
  const cost = keepsTags
    ? `Every tag that you have printed stays valid, anchors too: tags 0 to ${now.tags - 1} are the same in both. ` +
      "Its tags are more alike, so take it only if you need them."
    : "None of the tags that you have printed would stay valid. Every one must be printed again, anchors too.";
  const takeIt = () => (keepsTags || confirm(`${cost} Take ${larger.name}?`)) && take(larger.name);
  return html(
    "div",
    { class: "stack" },
    html("p", {}, `${has} ${larger.name} has them for ${larger.models}. ${cost}`),
    take
      ? button("Take the larger dictionary", once(takeIt))
      : html("a", { href: "/setup#units" }, "Take it in Set-up, under Units"),
  );
}
