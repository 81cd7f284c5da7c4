// Where a player is on a page: how far down, which folds are open, and what is half typed in a box.

const BOXES = "textarea, input:not([type])";

const wordsOf = (element) =>
  element.getAttribute("aria-label") ?? (element.querySelector("summary") ?? element.closest("label"))?.textContent;

// The elements that match, by names that outlast a reload: their words, and a count of those with the same words.
function named(selector) {
  const counts = new Map();
  const entry = (element) => {
    const words = wordsOf(element);
    counts.set(words, (counts.get(words) ?? 0) + 1);
    return [`${counts.get(words)} ${words}`, element];
  };
  return new Map([...document.querySelectorAll(`#page :is(${selector})`)].map(entry));
}

// A page hears of a box's text only when the box is left.
let typingIn = null;
addEventListener("input", ({ target }) => (typingIn = target), true);
addEventListener("change", () => (typingIn = null), true);

export function placeOnPage() {
  // A box that may hold a password turns off `autocomplete`.
  const boxes = typingIn && typingIn.autocomplete !== "off" ? [...named(BOXES)] : [];
  const [name, box] = boxes.find(([, each]) => each === typingIn) ?? [];
  return {
    down: scrollY,
    folds: [...named("details")].filter(([, fold]) => fold.open).map(([name]) => name),
    typing: box && { name, text: box.value, over: box.defaultValue },
  };
}

// Puts text back in a box, for the page to hear of when the box is left. No browser reports text that a script set.
function goOnTyping(box, text) {
  box.value = text;
  box.focus({ preventScroll: true });
  typingIn = box;
  const leave = () => typingIn === box && box.dispatchEvent(new Event("change", { bubbles: true }));
  box.addEventListener("blur", leave, { once: true });
  box.addEventListener("keydown", ({ key }) => key === "Enter" && box.matches("input") && box.blur(), { once: true });
}

// Returns to a place after a reload, Back or Forward. A page comes in parts, so this gives a function to call as each
// is drawn. It does nothing once the player has touched the page.
export function returnTo(place) {
  if (!place || performance.getEntriesByType("navigation")[0]?.type === "navigate") return () => {};
  let { down, typing } = place;
  const folds = new Set(place.folds);
  let isTouched = false;
  for (const type of ["pointerdown", "keydown", "wheel"])
    addEventListener(type, () => (isTouched = true), { once: true, passive: true });
  return () => {
    if (isTouched) return;
    for (const [name, fold] of named("details")) if (folds.delete(name)) fold.open = true;
    const box = named(BOXES).get(typing?.name);
    if (box && box.defaultValue === typing.over) goOnTyping(box, typing.text);
    if (box) typing = null;
    if (down) scrollTo(0, down);
    if (scrollY >= down - 1) down = 0;
  };
}

// Otherwise the browser could scroll past the notice of work that is set aside.
history.scrollRestoration = "manual";
