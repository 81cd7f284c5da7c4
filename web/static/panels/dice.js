// Dice: the latest roll, the pad for real dice, and whose dice each side rolls.

import { sendAnswer, sendCommand, sendOnce } from "../commands.js";
import { die, facesOf, resultOf } from "../dice/faces.js";
import { correctTaken } from "../dice/taking.js";
import { diceBox, diceChoice, kindOfDice } from "../dice/whose.js";
import { button, card, html, small } from "../dom.js";
import { caption, HANDFUL, isRoll, stepOf, storyOf } from "../events.js";
import { folded } from "../forms.js";
import { playingCard } from "./cards.js";
import { setState, sideLabel, state } from "../state.js";
import { lastOf, reversed } from "../values.js";

const MOST_TALLIES = 31;
const [HEAP, HOARD] = [8, 24]; // more dice than these are drawn smaller, so that the result stays in view

// The dice or cards of some roll events, side by side. `tap` is given the face of a die that the camera read.
export const rolledDice = (rolls, tap) =>
  html(
    "div",
    { class: ["throws", rolls.flatMap(({ faces }) => faces).length > 5 && "many"] },
    rolls.map((roll) => rollResult(roll, roll.data?.camera && roll.dice.sides === 6 && tap)),
  );

// One roll's dice, each marked as made, failed or dropped, or one draw's cards.
function rollResult({ dice, faces, cards, side }, tap) {
  if (!dice) return html("span", { class: "dice", colour: state.sides.get(side)?.colour }, cards.map(playingCard));
  const worst = faces.indexOf(Math.min(...faces));
  const look = (face, n) => (dice.keep === "worst" && n !== worst ? "dropped" : resultOf(face, dice));
  const shown = faces.length > HANDFUL ? [...faces].sort((a, b) => b - a) : faces;
  return html(
    "span",
    { class: ["dice", faces.length > HANDFUL && "many"], colour: state.sides.get(side)?.colour },
    shown.map((face, n) =>
      Object.assign(die(face, look(face, n), dice.sides), { onclick: tap ? () => tap(face) : null }),
    ),
  );
}

// The card for what the last command rolled, what came of it, and the re-rolls on offer.
export function latestRollCard() {
  const { log, rerolls, latest_roll: step } = state.game;
  const last = reversed(log).find((event) => isRoll(event) && event.step === step);
  if (!last) return null;
  const made = stepOf(log, last);
  const { rolls, rulings } = made;
  const mayCorrect = state.game.can_correct_roll;
  const count = rolls.flatMap(({ faces }) => faces).length;
  const again = (prompt, which) =>
    button(`Re-roll: ${prompt}`, () => sendOnce({ do: "reroll", which }), { "aria-disabled": `${state.tapsLocked}` });
  return html(
    "section",
    {
      class: ["card", count > HOARD ? "hoard" : count > HEAP && "heap"],
      id: "roll",
      "aria-live": "polite",
      "data-key": `${last.step}`,
    },
    rolledDice(rolls, mayCorrect && correctTaken),
    html("p", {}, storyOf(made, rulings)),
    mayCorrect &&
      button("Take it back, to correct a die", () => correctTaken(null), {
        class: state.buttons?.cursor === "take-back" && "cursor",
        "data-key": "take-back",
        "aria-disabled": `${state.tapsLocked}`,
      }),
    state.game.fate.map(({ character, name, fate, which, roll }) =>
      button(
        [`Spend ${name}'s Fate (${fate})`, small(`Re-roll: ${roll}`)],
        () => sendAnswer({ do: "spend-fate", character, which }),
        {
          class: ["choice", state.buttons?.cursor === `fate:${character}:${which ?? "None"}` && "cursor"],
          "aria-disabled": `${state.tapsLocked}`,
        },
      ),
    ),
    rerolls.length > 0 &&
      folded(
        "Each roll, and re-rolls",
        { class: "aside" },
        rolls.map((roll) => small(caption(roll))),
        rerolls.map(again),
      ),
  );
}

// The real dice entered so far: those tapped on this screen, or else those given with the buttons.
const enteredFaces = () => (state.faces?.length ? state.faces : (state.buttons?.faces ?? []));

// The pad for a tally. A long run of numbers takes two taps, as on the buttons: its ten, and then the number.
function tallyPad([least, most], control) {
  const numbers = Array.from({ length: most - least + 1 }, (_, n) => least + n);
  const inTen = (ten) => numbers.filter((number) => Math.floor(number / 10) === ten);
  const tallyKey = (tally) => control(`tally:${tally}`, `${tally}`, () => sendAnswer({ do: "roll", tally }));
  if (numbers.length <= MOST_TALLIES)
    return html("div", { class: ["pad", numbers.length > 18 && "many"] }, numbers.map(tallyKey));

  const [chosen] = enteredFaces();
  if (chosen !== undefined) {
    const back = state.faces?.length > 0 && button("⌫", () => setState({ faces: [] }), { "aria-label": "Another ten" });
    return html("div", { class: "pad" }, inTen(chosen).map(tallyKey), back);
  }
  const tenKey = (ten) => {
    const [first, ...rest] = inTen(ten);
    if (!rest.length) return tallyKey(first);
    return control(`ten:${ten}`, `${first}–${lastOf(rest)}`, () => setState({ faces: [ten] }));
  };
  return html("div", { class: "pad tens" }, [...new Set(numbers.map((number) => Math.floor(number / 10)))].map(tenKey));
}

// The pad for tapping in real dice, by face or as a tally. The last die that is tapped in sends the roll.
export function dicePad({ dice: { count, needs, keep, reroll_below: below, sides }, tallies }, control) {
  const reroll = below > 2 ? `1 to ${below - 1}` : below && "1s";
  if (tallies) {
    const after = reroll ? `, after re-rolling ${reroll}` : "";
    return [
      small(
        keep === "sum"
          ? `Roll ${count} dice. What do they total?`
          : `Roll ${count} dice. How many are ${needs}+${after}?`,
      ),
      tallyPad(tallies, control),
    ];
  }
  const faces = enteredFaces();
  const add = (face) =>
    faces.length + 1 === count
      ? sendAnswer({ do: "roll", faces: [...faces, face] })
      : setState({ faces: [...faces, face] });
  return [
    Boolean(reroll) && small(`Re-roll ${reroll} first.`),
    html(
      "div",
      { class: "line wrap" },
      small(count > 1 ? `Tap what die ${faces.length + 1} of ${count} shows.` : "Tap what the die shows."),
      html(
        "span",
        { class: "dice many" },
        faces.map((face) => die(face, null, sides)),
      ),
      state.faces?.length > 0 &&
        button("⌫", () => setState({ faces: faces.slice(0, -1) }), { "aria-label": "Take back a die" }),
    ),
    html(
      "div",
      { class: "pad" },
      facesOf(sides).map((face) => control(`face:${face}`, die(face, null, sides), () => add(face))),
    ),
  ];
}

export function whoseDiceCard() {
  const row = (side) =>
    diceBox([sideLabel(side), " rolls"], kindOfDice(state.game, side.name), (kind) =>
      sendCommand(diceChoice(side.name, kind)),
    );
  return state.layout.sides.length > 0 && card("Whose dice", state.layout.sides.map(row));
}
