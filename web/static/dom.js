// Building elements. Children are nodes or text, never markup, so a player's text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "colour") element.style.setProperty("--side", value);
    else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...withoutBlanks(children));
  return element;
}

const withoutBlanks = (children) => children.flat(Infinity).filter((child) => child || child === 0);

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

// A number box between a minus and a plus button.
export function stepper(what, value, [least, most], set) {
  const typed = ({ target }) => set(Math.min(Math.max(Math.round(target.value) || least, least), most));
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
  const had = [...parent.childNodes];
  wanted.forEach((node, index) => (had[index] ? patch(had[index], node) : parent.append(node)));
  had.slice(wanted.length).forEach((node) => node.remove());
}

// Changes a node in place to match a fresh one, or replaces it if its tag or `data-key` differs.
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) return old.replaceWith(fresh);
  if (old instanceof Text) return void (old.data !== fresh.data && (old.data = fresh.data));
  const own = (name) => name === "style" || (name === "open" && old instanceof HTMLDetailsElement);
  for (const { name } of [...old.attributes]) if (!own(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (!own(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  old.style.setProperty("--side", fresh.style.getPropertyValue("--side"));
  for (const handler of ["onclick", "onchange", "oninput", "onsubmit"]) old[handler] = fresh[handler];
  const { value, checked } = fresh;
  if (!fresh.hasAttribute("data-own-children")) show(old, [...fresh.childNodes]);
  // What a player is typing is theirs until they leave the box.
  if (old instanceof HTMLSelectElement) old.value = value;
  else if (old instanceof HTMLInputElement && old.type !== "file")
    Object.assign(old, old === document.activeElement ? { checked } : { value, checked });
}

let toastTimer;

// Shows a message for long enough to read it.
export function toast(message) {
  const element = document.getElementById("toast");
  Object.assign(element, { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 2500 + 45 * message.length);
}
