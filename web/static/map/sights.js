// Which of a tapped unit's enemies get their sight lines and readings: the nearest few, until the player asks for more.

import { state } from "../state.js";

const NEAREST = 3;

// The enemies to list. A button for just one more would take as much room as that one.
export function listedEnemies() {
  const enemies = state.measured?.enemies ?? [];
  return state.allEnemies || enemies.length <= NEAREST + 1 ? enemies : enemies.slice(0, NEAREST);
}

// The enemies to draw: the one that was tapped in the list, or else all that are in it.
export function drawnEnemies() {
  const one = listedEnemies().filter(({ name }) => name === state.oneEnemy);
  return one.length ? one : listedEnemies();
}
