// Picking things on the map, and keeping their measurement up to date.

import { ask } from "./server.js";
import { change, pointers, state } from "./state.js";

let asked = 0;

export const letGo = () => change({ picked: [], measured: null, asking: null, answer: null, toPointer: null });

// One tap picks a thing and a second makes a ruler. A third starts again, and a tap on the same thing lets go.
export function pick(thing) {
  const [first, second] = state.picked;
  if (!thing || (first?.id === thing.id && !second)) return letGo();
  change({ picked: first && !second ? [first, thing] : [thing], measured: null, asking: null, answer: null });
}

// `about` is a thing's id, or a side.
export const enquire = (what, about) => change({ asking: what && { what, about }, answer: null });

const lookUp = (path, query) =>
  ask(`/api/${path}?${new URLSearchParams(query)}`).catch((error) => ({ trouble: error.message }));

export async function remeasure() {
  const [[first, second], { asking, distances }] = [state.picked, state];
  const turn = ++asked;
  const pointer = first && !second && pointers().length === 1 && pointers()[0].id !== first.id && pointers()[0];
  if (!second && !first?.unit && !asking && !pointer) return;
  const inArea = state.layout.zones.some(({ id }) => id === asking?.about) && { within: state.inZone ?? 0 };
  const [measured, answer, toPointer] = await Promise.all([
    second
      ? lookUp("ruler", { from: first.id, to: second.id, at: second.tapped ?? "" })
      : first?.unit && !asking && lookUp("unit", { name: first.unit }),
    asking && lookUp("ask", { ...distances, ...inArea, ...asking }),
    pointer && lookUp("ruler", { from: first.id, to: pointer.id }),
  ]);
  if (turn === asked) change({ measured, answer, toPointer });
}
