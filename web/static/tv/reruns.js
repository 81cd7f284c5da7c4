// The steps of the latest finished games, round and round.

import { stateAt } from "../history/replay.js";
import { ask } from "../server.js";

const LATEST_GAMES = 10;
const LINGER = 5; // steps, on the result
const REST = 10; // steps, before looking again for a game

export class Reruns {
  #replay = null;
  #step = 0;
  #shown = 0;
  #resting = 0;

  // Nothing, if no game has been finished.
  async next() {
    if (this.#resting-- > 0) return null;
    if (!this.#replay || this.#step >= this.#replay.frames.length + LINGER) {
      [this.#replay, this.#step] = [await this.#another().catch(() => null), 0];
    }
    if (this.#replay?.frames.length)
      return stateAt(this.#replay, Math.min(this.#step++, this.#replay.frames.length - 1));
    [this.#replay, this.#resting] = [null, REST];
    return null;
  }

  async #another() {
    const games = (await ask("/api/games")).games.filter(({ finished }) => finished).slice(0, LATEST_GAMES);
    return games.length ? ask(`/api/games/${games[this.#shown++ % games.length].id}/replay`) : null;
  }
}
