// Picking items on the map, and keeping their measurement up to date.

import { requestJson } from "../server.js";
import { setState, pointers, state } from "../state.js";

let latestRequest = 0;

export const clearSelection = () =>
  setState({ picked: [], measured: null, query: null, queryResult: null, toPointer: null });

// Picks an item. A second makes a ruler, a third starts again, and the same one again clears the selection.
export function pick(item) {
  const [first, second] = state.picked;
  if (!item || (first?.id === item.id && !second)) return clearSelection();
  const picked = first && !second ? [first, item] : [item];
  setState({ picked, measured: null, query: null, queryResult: null, allEnemies: false, oneEnemy: null });
}

// Sets the question to ask of the table, such as "charge". `about` is an item's id, or a side.
export const setQuery = (what, about) => setState({ query: what && { what, about }, queryResult: null });

const ruled = () => Object.assign({}, ...state.game.queries.map(({ usual }) => usual));
const rulesKey = () => JSON.stringify([state.game.id, ruled()]);
const retyped = () => (state.retyped?.key === rulesKey() ? state.retyped.distances : {});

// The distances for questions: the rule set's unless they have been typed over in this game, or else the device's.
export const distances = () => ({ ...state.distances, ...ruled(), ...retyped() });

export function setDistance(key, value) {
  if (key in ruled()) setState({ retyped: { key: rulesKey(), distances: { ...retyped(), [key]: value } } });
  else setState({ distances: { ...state.distances, [key]: value } });
}

const lookUp = (path, query) =>
  requestJson(`/api/${path}?${new URLSearchParams(query)}`).catch((error) => ({ trouble: error.message }));

// Fetches the measurements for what is picked. A reply that a later request has overtaken is dropped.
export async function remeasure() {
  const [[first, second], { query }] = [state.picked, state];
  const thisRequest = ++latestRequest;
  const pointer = first && !second && pointers().length === 1 && pointers()[0].id !== first.id && pointers()[0];
  if (!second && !first?.unit && !query && !pointer) return;
  const inArea = state.layout.zones.some(({ id }) => id === query?.about) && { within: state.inZone ?? 0 };
  const [measured, queryResult, toPointer] = await Promise.all([
    second
      ? lookUp("ruler", { from: first.id, to: second.id, at: second.tapped ?? "" })
      : first?.unit && !query && lookUp("unit", { name: first.unit }),
    query && lookUp("ask", { ...distances(), ...inArea, ...query }),
    pointer && lookUp("ruler", { from: first.id, to: pointer.id }),
  ]);
  if (thisRequest === latestRequest) setState({ measured, queryResult, toPointer });
}
