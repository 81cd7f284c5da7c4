// The buttons under a question with which the demo's hands move, lift and throw for the players.

import { sendOnce } from "../commands.js";
import { diceChoice } from "../dice/whose.js";
import { button, html, toast } from "../dom.js";
import { send } from "../server.js";
import { state } from "../state.js";

const toLift = (mark) => state.pieces.get(mark.piece)?.removed;

async function moveForPlayer() {
  if ((await send("/api/demo/lend-a-hand"))?.moved.length === 0) toast("It would move nothing here.");
}

// The buttons that throw simulated dice. A side whose dice the camera does not read yet is switched to that.
function throwButtons({ dice, side, thrown }) {
  const throwDice = (inGlare) => send("/api/demo/throw", { in_glare: inGlare });
  if (!thrown) {
    const switchAndThrow = async () => (await sendOnce(diceChoice(side, "camera"))) && throwDice(0);
    return side && button("Throw real dice for me", switchAndThrow);
  }
  if (thrown.dice.filter(({ counts, doubt }) => counts || doubt).length >= dice.count) return null;
  return html(
    "div",
    { class: "line" },
    button("Throw for me", () => throwDice(0), { class: "grow" }),
    button("Throw one into glare", () => throwDice(1), { class: "grow" }),
  );
}

// The buttons with which the demo throws the dice that the question asks for.
export function demoThrows() {
  const { question, automatic } = state.game;
  const mayThrow = state.demo && question?.dice && !automatic.includes(question.side);
  return mayThrow && throwButtons(question);
}

// The button that makes the moves, or lifts the models, that the game is waiting for.
export function demoMoves() {
  const { question, scene, automatic } = state.game;
  if (state.demo && question?.type === "set-down") {
    const setDownAll = button("Set down every unit", () => send("/api/demo/set-down-all"), { class: "grow" });
    const setDownOne = button("Set it down for me", () => send("/api/demo/lend-a-hand"), { class: "grow" });
    return html("div", { class: "line" }, setDownOne, setDownAll);
  }
  if (state.demo && question?.type === "clear-table") {
    return button("Clear it for me", () => send("/api/demo/lend-a-hand"));
  }
  const moving = question?.kind === "move" && (question.side || question.goals.length > 0);
  if (!state.demo || automatic.includes(question?.side) || !(moving || scene.marks.some(toLift))) return null;
  const lifting = !moving || (question.goals.length > 0 && question.goals.every(([, place]) => !place));
  return button(!lifting ? "Move them for me" : "Lift them for me", moveForPlayer);
}
