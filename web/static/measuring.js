// Picking things on the map, and keeping their measurement up to date.

import { ask } from "./server.js";
import { change, state } from "./state.js";

let asked = 0;

// One tap picks a thing and a second makes a ruler. A third starts again, and a tap on the same thing lets go.
export function pick(thing) {
  const [first, second] = state.picked;
  const letGo = !thing || (first?.id === thing.id && !second);
  change({ picked: letGo ? [] : first && !second ? [first, thing] : [thing], measured: null });
}

export async function remeasure() {
  const [first, second] = state.picked;
  const turn = ++asked;
  if (!second && !first?.unit) return;
  const query = new URLSearchParams(second ? { from: first.id, to: second.id } : { name: first.unit });
  const measured = await ask(`/api/${second ? "ruler" : "unit"}?${query}`).catch((error) => ({
    trouble: error.message,
  }));
  if (turn === asked) change({ measured });
}
