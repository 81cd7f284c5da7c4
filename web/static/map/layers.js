// The map's layers. Each is drawn again only when what it shows has changed.

import { show, svg } from "../dom.js";
import { remembering } from "../remembering.js";

export class Layers {
  #layers = new Map();

  // The layers lie in `parent`, in the order that they are first drawn.
  constructor(parent) {
    this.parent = parent;
  }

  // `inputs` are all that `shapes()` rests on. With none, it is always drawn.
  draw(name, inputs, shapes) {
    const { element, ifChanged } = this.#layer(name);
    ifChanged(inputs ?? [{}], () => show(element, shapes()));
  }

  // Makes a layer hold these very nodes, in any order, and leaves alone those that it has.
  hold(name, nodes) {
    const { element } = this.#layer(name);
    [...element.children].filter((node) => !nodes.includes(node)).forEach((node) => node.remove());
    element.append(...nodes.filter((node) => node.parentNode !== element));
  }

  #layer(name) {
    if (!this.#layers.has(name))
      this.#layers.set(name, { element: this.parent.appendChild(svg("g", { class: name })), ifChanged: remembering() });
    return this.#layers.get(name);
  }
}
