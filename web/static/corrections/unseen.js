// Asking the players about a piece that the camera cannot find.

import { sendCommand } from "../commands.js";
import { button, html } from "../dom.js";
import { state } from "../state.js";

const place = (piece, at) => () => sendCommand({ do: "place", piece, at });
const prompt = (text, ...answers) =>
  html("div", { class: "notice stack", id: "unseen" }, text, html("div", { class: "line wrap" }, answers));

// The prompt for the first such piece, unless the game's own question is about one of them.
export function unseenPiecePrompt() {
  const { question, outcome } = state.game;
  const { in_doubt: inDoubt, lurkers } = state.live;
  const unseen = [...inDoubt, ...lurkers.map(({ id }) => id)];
  if (outcome || !unseen.length || question?.marks.some(({ piece }) => unseen.includes(piece))) return null;
  return inDoubt.length ? stillTherePrompt(state.pieces.get(inDoubt[0])) : underTerrainPrompt(lurkers[0]);
}

const stillTherePrompt = ({ id, name, x, y }) =>
  prompt(
    `The camera cannot find ${name}. It counts where it last stood.`,
    button("It is still there", place(id, [x, y])),
    button("It is off the table", place(id, null)),
  );

function underTerrainPrompt({ id, under, at }) {
  const death = state.game.scene.counters.find(({ kills }) => kills === id);
  return prompt(
    `${state.pieces.get(id).name} has vanished. Is it under ${under}?`,
    button("Yes", place(id, at)),
    death && button("No, dead", () => sendCommand({ do: "set-counter", key: death.key, value: 1 })),
    button(death ? "No, but alive" : "No", place(id, null)),
  );
}
