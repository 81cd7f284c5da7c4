// Playing cards, and the pad for tapping in those of a real deck.

import { sendAnswer } from "../commands.js";
import { button, html, small } from "../dom.js";
import { setState, state } from "../state.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUITS = { "♠": "Spades", "♥": "Hearts", "♦": "Diamonds", "♣": "Clubs" };

export const playingCard = (card) =>
  html("span", { class: ["playing-card", /[♥♦]/.test(card) && "red"] }, card === "joker" ? "Joker" : card);

// The pad for tapping in real cards: a suit, and then a rank. Cards that are out cannot be tapped.
export function cardPad({ draw, cards_left: left }, control) {
  const hand = state.faces ?? [];
  const count = (cards, card) => cards.filter((each) => each === card).length;
  const isLeft = (card) =>
    count(left, card) > count(hand, card) || (hand.length >= left.length && !hand.includes(card));
  const add = (card) => {
    const cards = [...hand, card];
    const complete = cards.length - count(cards, "joker") === draw.count || (card === "joker" && !draw.replaced);
    setState({ suit: null, faces: complete ? hand : cards });
    if (complete) sendAnswer({ do: "roll", cards });
  };
  const offer = (card, label) =>
    isLeft(card) ? control(`card:${card}`, label, () => add(card)) : button(label, null, { disabled: true });
  const suit = state.suit ?? /^card:.*([♠♥♦♣])$/.exec(state.buttons?.cursor)?.[1];
  return [
    html(
      "div",
      { class: "line wrap" },
      small(`Card ${hand.length + 1}: tap its ${suit ? "rank" : "suit"}.`),
      hand.map(playingCard),
      hand.length > 0 &&
        button("⌫", () => setState({ faces: hand.slice(0, -1) }), { "aria-label": "Take back a card" }),
    ),
    html(
      "div",
      { class: "line" },
      Object.entries(SUITS).map(([sign, name]) =>
        control(
          `suit:${sign}`,
          html("span", { role: "img", "aria-label": name }, sign),
          () => setState({ suit: sign }),
          sign === suit ? "grow primary" : "grow",
        ),
      ),
      offer("joker", "Joker"),
    ),
    suit &&
      html(
        "div",
        { class: "pad ranks" },
        RANKS.map((rank) => offer(rank + suit, rank)),
      ),
  ];
}
