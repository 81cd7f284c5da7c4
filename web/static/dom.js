// Building elements. Children are nodes or text, never markup, so a player's text stays text.

import { remembering } from "./remembering.js";
import { inEitherTheme } from "./side-colours.js";

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit"];
const steady = new WeakSet(); // the elements of steady cards, which `show` moves but never patches

function fill(element, attributes, children) {
  for (const name in attributes) {
    const value = attributes[name];
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "colour") element.style.setProperty("--side", inEitherTheme(value));
    else if (name === "class" && Array.isArray(value))
      element.setAttribute(name, withoutBlanks(value).filter(Boolean).join(" "));
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (children.length) element.append(...withoutBlanks(children));
  return element;
}

// Flattens nested lists by hand: flat() took a good part of each press on a slow phone.
function withoutBlanks(children, kept = []) {
  for (const child of children) {
    if (Array.isArray(child)) withoutBlanks(child, kept);
    else if (child || child === 0) kept.push(child);
  }
  return kept;
}

// Makes an element. Attributes and children that are `false` or `null` are left out.
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes) => html("button", { type: "button", onclick, ...attributes }, label);

export const card = (title, ...children) =>
  html("section", { class: "card" }, title && html("h2", {}, title), children);

export const rows = (items) =>
  html(
    "ul",
    { class: "rows" },
    items.map((item) => html("li", { class: "line" }, item)),
  );

export const grow = (...children) => html("span", { class: "grow" }, children);

export const small = (...children) => html("small", {}, children);

// A number box between a minus and a plus button. Typing that is no number changes nothing.
export function stepper(what, value, [least, most], set) {
  const typed = ({ target }) => {
    const number = Math.min(Math.max(Math.round(target.value.trim() || NaN), least), most);
    target.value = Number.isNaN(number) ? value : number;
    if (!Number.isNaN(number)) set(number);
  };
  return html(
    "span",
    { class: "stepper" },
    button("−", () => set(value - 1), { disabled: value <= least, "aria-label": `${what}: one less` }),
    html("input", { value, inputmode: "numeric", onchange: typed, "aria-label": what }),
    button("+", () => set(value + 1), { disabled: value >= most, "aria-label": `${what}: one more` }),
  );
}

// Makes an element's children match these.
// Those that are still wanted stay in place, so that an update arriving under a finger does not swallow its tap.
export function show(parent, ...children) {
  const wanted = withoutBlanks(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const places = placesKept(parent, wanted);
  const isKept = (node) => steady.has(node) || (places.size > 0 && [...places.values()].includes(node));
  let next = parent.firstChild;
  const take = () => {
    const taken = next;
    next = next.nextSibling;
    return taken;
  };
  for (const node of wanted) {
    const place = places.get(node);
    if (place?.parentNode === parent) {
      while (next !== place) take().remove();
      if (take() !== node) patch(place, node);
    } else if (next && !isKept(next) && !steady.has(node)) patch(take(), node);
    else parent.insertBefore(node, next);
  }
  while (next) take().remove();
}

// The children that stay, whatever comes and goes above them: steady cards, and open folds that have a `data-key`.
// Each is given by the wanted node that it stands for.
function placesKept(parent, wanted) {
  const places = new Map();
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    if (steady.has(child)) places.set(child, child);
    else if (child.open && child.dataset.key) {
      const twin = wanted.find((node) => node.nodeName === child.nodeName && node.dataset.key === child.dataset.key);
      if (twin) places.set(twin, child);
    }
  }
  return places;
}

// Whether a box holds something other than what it was drawn with.
const isTypedOver = (box) => box.type === "text" && box.value !== box.defaultValue;

// A card that is drawn again only when one of the `inputs` that its `contents()` rest on has changed,
// or while one of its boxes is typed over, since what was typed may have been refused.
// It must be given straight to `show`, and not put within another new element.
export function steadyCard() {
  const [element, ifChanged] = [card(), remembering()];
  steady.add(element);
  return (inputs, contents) => {
    const typing = [...element.getElementsByTagName("input")].some(isTypedOver) && {};
    ifChanged([...inputs, typing], () => show(element, contents()));
    return element;
  };
}

// Changes a node in place to match a fresh one, or replaces it if its tag or `data-key` differs.
function patch(old, fresh) {
  // Most of a page is as it was, which the browser can tell far quicker than a script.
  if (old.isEqualNode(fresh)) return void (old instanceof Element && refreshWithin(old, fresh));
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old instanceof Text) return void (old.data = fresh.data);
  if (old.getAttribute("data-key") !== fresh.getAttribute("data-key")) return old.replaceWith(fresh);
  // A box follows the news even while it has the focus, unless it is being typed in.
  if (old.type === "text" && !isTypedOver(old) && old.value !== fresh.value) old.value = fresh.value;
  const own = (name) => name === "style" || (name === "open" && old instanceof HTMLDetailsElement);
  for (const name of old.getAttributeNames()) if (!own(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (!own(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.getAttribute("style") !== fresh.getAttribute("style"))
    old.style.setProperty("--side", fresh.style.getPropertyValue("--side"));
  // A list's value goes with its options, which may be moved out of it.
  const { onclick, onchange, oninput, onsubmit, value, checked } = fresh;
  if (!fresh.hasAttribute("data-own-children")) show(old, childrenOf(fresh));
  refresh(old, { onclick, onchange, oninput, onsubmit, value, checked });
}

function childrenOf(parent) {
  const children = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

// Gives an element what markup does not show: its handlers, and what is in its box.
function refresh(old, fresh) {
  for (const handler of HANDLERS) if (old[handler] !== fresh[handler]) old[handler] = fresh[handler];
  // What a player is typing is theirs until they leave the box.
  if (old instanceof HTMLSelectElement) old.value = fresh.value;
  else if (old instanceof HTMLInputElement && old.type !== "file") {
    old.checked = fresh.checked;
    if (old !== document.activeElement && old.value !== fresh.value) old.value = fresh.value;
  }
}

// Refreshes an element and all within it, from one whose markup is the same.
function refreshWithin(old, fresh) {
  refresh(old, fresh);
  let [child, twin] = [old.firstElementChild, fresh.firstElementChild];
  if (!child || fresh.hasAttribute("data-own-children")) return;
  for (; child; child = child.nextElementSibling, twin = twin.nextElementSibling) refreshWithin(child, twin);
}

let toastTimer;

// Shows a message for long enough to read it.
export function toast(message) {
  const element = document.getElementById("toast");
  Object.assign(element, { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 2500 + 45 * message.length);
}

export const byId = (id) => document.getElementById(id);
