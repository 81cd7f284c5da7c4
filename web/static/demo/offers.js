// The three things worth trying, which the demo offers until its game is under way.

import { sendCommand } from "../commands.js";
import { button, html, small, toast } from "../dom.js";
import { pick } from "../measuring/picking.js";
import { beginGuided, isGuest } from "../panels/visitors.js";
import { send } from "../server.js";
import { once } from "../setup/once.js";
import { onStateChange, setState, state } from "../state.js";

const HANDFUL = { count: 5, needs: 4, sides: 6 };

async function takeAnObjective() {
  const reply = await send("/api/demo/take-an-objective");
  if (!reply) return;
  setState({ inHand: reply.moved[0].id });
  toast("Now drag any unit, or tap one for its distances.");
}

function measureAUnit() {
  const { id, name, unit } = state.piecesOnTable.find((piece) => piece.unit);
  pick({ id, name, unit });
  toast("Now drag it, and the distances follow.");
}

let isDeploying = false;

async function playWithNoTags() {
  isDeploying = true;
  if (!(await sendCommand({ do: "pick", key: "learn:clear" }))) isDeploying = false;
}

// The armies can go down once the camera has learnt the empty table.
onStateChange(() => {
  if (!isDeploying || state.game.question?.type !== "set-down") return;
  isDeploying = false;
  send("/api/demo/set-down-all");
});

const isTableToLearn = () => state.game.question?.type === "clear-table";

async function throwAHandful() {
  setState({ tab: "dice" });
  const side = state.layout.sides[0].name;
  if (await sendCommand({ do: "roll-freely", ...HANDFUL, side, camera: true })) send("/api/demo/throw");
}

const tried = new Set();
const offerButton = (label, detail, act) => button([html("b", {}, label), small(detail)], act);

// An offer that goes once it has been tried.
function offer(label, detail, act) {
  const begin = once(() => (tried.add(label), setState({ hasBegun: true }), act()));
  return !tried.has(label) && offerButton(label, detail, begin);
}

// A game with rules would warn of a unit that left its deployment zone, so there a unit is only measured.
function firstOffer() {
  if (isTableToLearn()) return offer("Play with no tags", "It learns the armies", playWithNoTags);
  if (state.game.has_rules) return offer("Size up a unit", "Gaps and sight", measureAUnit);
  return offer("Take an objective", "Or drag a unit", takeAnObjective);
}

function mayOffer() {
  const { id, question } = state.game;
  const isIdle = id === 1 && !state.picked.length;
  const hasArmies = isTableToLearn() || state.piecesOnTable.some(({ unit }) => unit);
  return Boolean(state.demo && isIdle && question && hasArmies && state.tab === "play") && !isGuest();
}

export const isOffering = () => mayOffer() && !state.hasBegun && !state.game.can_undo;

let firstPrompt;

// All three at first. Once one has been tried the others stay, smaller, for as long as the first question does.
export function offers() {
  const isFirst = isOffering();
  if (isFirst) firstPrompt = state.game.question.prompt;
  if (!mayOffer() || state.game.question.prompt !== firstPrompt) return null;
  return html(
    "section",
    { id: "offers", class: !isFirst && "others", "aria-label": "Things to try" },
    firstOffer(),
    offerButton("Guided game", "Learn as you go", beginGuided),
    offer("Throw real dice", "Read as they fall", throwAHandful),
  );
}
