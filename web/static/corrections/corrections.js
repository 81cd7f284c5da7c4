// The players' corrections: the camera's calls, and places given by hand.

import { sendCommand } from "../commands.js";
import { button, card, html, rows, toast } from "../dom.js";
import { dropDown, textBox } from "../forms.js";
import { onTable } from "../map/hit-testing.js";
import { send } from "../server.js";
import { setState, sideLabel, state } from "../state.js";
import { baseChoices } from "./bases.js";
import { callRow } from "../panels/question.js";

export const gameOverCard = () =>
  state.game.outcome &&
  html(
    "p",
    { class: "card quiet" },
    "The game is over. Only points that you keep by hand can change its result. Undo goes back into the game.",
  );

export const callsCard = () =>
  state.game.calls.length > 0 && card("The camera's calls", rows(state.game.calls.map(callRow)));

// Puts the piece that is being placed by hand at a point.
export function placeAt(point) {
  if (onTable(point)) sendCommand({ do: "place", piece: state.placing, at: point });
  setState({ placing: null, picked: [] });
}

// The card for placing a piece by hand, or giving it a spare tag.
export function placingCard() {
  const pieces = [...state.pieces.values()].filter((piece) => !piece.removed);
  const lost = (piece) => piece.state === "missing" && !piece.by_hand && !piece.pointer;
  const piece = state.pieces.get(state.placing);
  const turn = (by) =>
    sendCommand({ do: "place", piece: piece.id, at: [piece.x, piece.y], heading: piece.heading + by });
  const retag = (tag) =>
    /^\d+$/.test(tag)
      ? send("/api/retag", { piece: piece.id, tag: Number(tag) }).then((done) => {
          if (done) setState({ placing: null, picked: [] });
          if (done?.notice) toast(done.notice);
        })
      : toast("Write the number that is printed on the spare.");
  const options = [...pieces.filter(lost), ...pieces.filter((each) => !lost(each))].map((each) => [
    each.id,
    lost(each) ? `${each.name} (not found)` : each.name,
  ]);
  const unmoved = ({ id, x, y }) => sendCommand({ do: "place", piece: id, at: [x, y], unmoved: true });
  const given = (each) =>
    html(
      "div",
      { class: "grow line wrap" },
      sideLabel(each.side, each.name),
      html(
        "div",
        { class: "line" },
        each.by_hand && each.unit && each.x !== null && button("Not a move", () => unmoved(each)),
        button(each.by_hand ? "Trust the camera" : "Ask its floor again", () =>
          sendCommand({ do: "trust-camera", piece: each.id }),
        ),
      ),
    );
  return card(
    "Place by hand",
    dropDown("Tap a model on the map, or choose it", piece?.id ?? "", [["", "…"], ...options], (id) =>
      setState({ placing: id || null }),
    ),
    piece && html("p", { class: "warn" }, `Now tap where ${piece.name} stands.`),
    piece &&
      html(
        "div",
        { class: "line wrap" },
        piece.x !== null && [
          button("↺", () => turn(15), { "aria-label": "Turn it left" }),
          button("↻", () => turn(-15), { "aria-label": "Turn it right" }),
        ],
        button(
          "Off the table",
          () => (sendCommand({ do: "place", piece: piece.id, at: null }), setState({ placing: null })),
        ),
        button("Done", () => setState({ placing: null, picked: [] })),
      ),
    baseChoices(piece),
    piece &&
      !piece.bare &&
      textBox(`Lost tag ${piece.tag ?? ""}? Give it a spare's number`, "", retag, { inputmode: "numeric" }),
    rows(pieces.filter((each) => each.by_hand || each.floor_given).map(given)),
  );
}
