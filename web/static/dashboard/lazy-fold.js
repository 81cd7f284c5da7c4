// Folded sections whose contents are made only while they are open. A real army's counters run to hundreds of boxes.

import { folded } from "../forms.js";
import { setState } from "../state.js";

// `key` tells it from the page's other folds.
export function lazyFold(key, summary, contents) {
  const isOpen = [...document.querySelectorAll("details[open]")].some(({ dataset }) => dataset.key === key);
  const fold = folded(summary, { class: "aside", "data-key": key }, isOpen && contents());
  fold.addEventListener("toggle", () => fold.open && setState({}));
  return fold;
}
