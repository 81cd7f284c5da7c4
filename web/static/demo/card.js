// The demo's card, for what no drag can do: a ruin's upper floors, a pointer, and picking up dice.

import { button, card, html } from "../dom.js";
import { inside } from "../map/hit-testing.js";
import { send } from "../server.js";
import { pointers, state } from "../state.js";
import { setDown } from "./moving.js";

export function demoCard() {
  const piece = state.piecesOnTable.find(({ id }) => id === state.picked[0]?.id);
  const ruin =
    piece && state.layout.terrain.find(({ outline, floors }) => floors.length && inside(outline, [piece.x, piece.y]));
  const upstairs = (height, n) => button(`Put it on floor ${n + 1}`, () => setDown([piece], height));
  const boxed = [...state.pieces.values()].find((each) => each.pointer && each.state === "missing");
  const [x, y] = state.layout.size.map((side, axis) => side / 2 + (axis ? -4 : 6 * pointers().length - 3));
  return card(
    "Demo",
    html(
      "p",
      { class: "quiet" },
      "Drag a unit on the map, or off its edge to lift it, and turn it by its handle. A simulated camera films the table, and the real tracker finds it.",
    ),
    ruin?.floors.map(upstairs),
    boxed && button("Lay a pointer on the table", () => setDown([{ ...boxed, x, y, heading: 90 }])),
    state.game.question?.thrown?.dice.length > 0 && button("Pick up the dice", () => send("/api/demo/pick-up-dice")),
  );
}
