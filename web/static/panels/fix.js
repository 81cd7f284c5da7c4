// The players' corrections: counters, the camera's calls, and places given by hand.

import { tell } from "../commands.js";
import { button, card, grow, html, rows, stepper, toast } from "../dom.js";
import { dropDown, folded, textBox } from "../forms.js";
import { onTable } from "../map/things.js";
import { send } from "../server.js";
import { change, inLivery, sideOf, state } from "../state.js";
import { callRow } from "./question.js";

function counterRow({ key, label, value, least, most }) {
  const set = (value) => tell({ do: "set-counter", key, value });
  if (least !== 0 || most !== 1) return [grow(label), stepper(label, value, [least, most], set)];
  const flip = () => set(1 - value);
  return [grow(label), button(value ? "Yes" : "No", flip, { "aria-pressed": `${value === 1}`, "aria-label": label })];
}

export function countersCard() {
  const { counters } = state.game.scene;
  const of = (unit) => rows(counters.filter((counter) => counter.unit === unit).map(counterRow));
  const units = [...new Set(counters.map((counter) => counter.unit))].filter(Boolean);
  return (
    counters.length > 0 &&
    card(
      "Counters",
      of(null),
      units.map((unit) => folded(inLivery(sideOf(unit), unit), { "data-key": unit, class: "aside" }, of(unit))),
    )
  );
}

export const callsCard = () =>
  state.game.calls.length > 0 && card("The camera's calls", rows(state.game.calls.map(callRow)));

export function placeAt(point) {
  if (onTable(point)) tell({ do: "place", piece: state.placing, at: point });
  change({ placing: null, picked: [] });
}

export function placingCard() {
  const pieces = [...state.pieces.values()].filter((piece) => !piece.removed);
  const lost = (piece) => piece.state === "missing" && !piece.by_hand;
  const piece = state.pieces.get(state.placing);
  const turn = (by) => tell({ do: "place", piece: piece.id, at: [piece.x, piece.y], heading: piece.heading + by });
  const retag = (tag) =>
    /^\d+$/.test(tag)
      ? send("/api/retag", { piece: piece.id, tag: Number(tag) }).then(
          (done) => done && change({ placing: null, picked: [] }),
        )
      : toast("Write the number that is printed on the spare.");
  const options = [...pieces.filter(lost), ...pieces.filter((each) => !lost(each))].map((each) => [
    each.id,
    lost(each) ? `${each.name} (not found)` : each.name,
  ]);
  const given = (each) => [
    grow(inLivery(each.side, each.name)),
    button("Trust the camera", () => tell({ do: "trust-camera", piece: each.id })),
  ];
  return card(
    "Place by hand",
    dropDown("Tap a model on the map, or choose it", piece?.id ?? "", [["", "…"], ...options], (id) =>
      change({ placing: id || null }),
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
        button("Off the table", () => (tell({ do: "place", piece: piece.id, at: null }), change({ placing: null }))),
        button("Done", () => change({ placing: null, picked: [] })),
      ),
    piece?.tag !== undefined &&
      textBox(`Lost tag ${piece.tag ?? ""}? Give it a spare's number`, "", retag, { inputmode: "numeric" }),
    pieces.some((each) => each.by_hand) && rows(pieces.filter((each) => each.by_hand).map(given)),
  );
}
