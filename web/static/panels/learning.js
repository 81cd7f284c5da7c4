// Teaching the camera: looping a unit on the straightened picture, and having something learnt again.

import { sendCommand, sendOnce } from "../commands.js";
import { button, card, html, small, toast } from "../dom.js";
import { folded } from "../forms.js";
import { setState, sideLabel, state } from "../state.js";
import { lastOf } from "../values.js";
import { isGuest } from "./visitors.js";

const MOST_POINTS = 400;
const ROUND_A_TAP = 0.7; // inches

const isAskedToLoop = () => state.game?.question?.type === "loop-unit";
export const isLooping = () => isAskedToLoop() && state.tab === "play" && !isGuest();

function sendLoop(points) {
  const every = Math.ceil(points.length / MOST_POINTS);
  const unit = state.pieces.get(state.game.question.about[0]).unit;
  sendOnce({ do: "learn", unit, loop: points.filter((_, n) => n % every === 0) }, { loop: null });
}

// Begins a loop at a point on the table.
export function drawLoop(from) {
  const points = [from];
  const cancel = () => setState({ loop: null });
  return {
    move(to) {
      if (Math.hypot(...to.map((at, axis) => at - lastOf(points)[axis])) > 0.05) points.push(to);
      setState({ loop: points });
    },
    drop: () => (cancel(), isLooping() && sendLoop(points)),
    cancel,
  };
}

// A tap on its base stands for a loop round a lone model.
export function tapToLoop([x, y]) {
  if (state.game.question.about.length > 1) return toast("Draw a line right round the unit, without lifting.");
  const angles = Array.from({ length: 12 }, (_, n) => (n * Math.PI) / 6);
  sendLoop(angles.map((angle) => [x + ROUND_A_TAP * Math.cos(angle), y + ROUND_A_TAP * Math.sin(angle)]));
}

// What a phone adds to a question that asks for a loop.
export const loopAdvice = () =>
  isAskedToLoop() &&
  (isGuest()
    ? html("p", { class: "notice" }, "Only the owner may see the picture here. Set the models down instead.")
    : small("One finger draws. Two move the picture, and zoom it."));

export function learningCard() {
  const units = state.layout.units.filter(({ models }) => models.some((id) => state.pieces.get(id).bare));
  if (!units.length || state.game.outcome) return null;
  const learn = (unit) => async () => (await sendCommand({ do: "learn", unit })) && setState({ tab: "play" });
  return card(
    "Teach the camera",
    button(["The empty table again", small("If terrain without a tag has been moved")], learn(null), {
      class: "choice",
    }),
    folded(
      "A unit again",
      { class: "aside" },
      html(
        "div",
        { class: "pairs" },
        units.map(({ name, side }) => button(sideLabel(state.sides.get(side), name), learn(name))),
      ),
    ),
  );
}
