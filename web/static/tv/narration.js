// What the big screen says: what to do next.

import { askedOf, diceTray, diePicture, EARLY, hindrance, pointedDice } from "../dice/thrown.js";
import { html, small } from "../dom.js";
import { showsButtons } from "../panels/buttons.js";
import { troubles } from "../panels/header.js";
import { isAskedAboutBases } from "../corrections/bases.js";
import { readouts } from "../panels/readouts.js";
import { state } from "../state.js";
import { isShowingResult, result } from "./ending.js";
import { partsOfStage } from "./scoreboard.js";

const CHOICES_SHOWN = 4;
const LONG_PROMPT = 50; // letters

const paragraph = (text, classes) => text && html("p", { class: classes }, text);

// The game's words without those that only make sense on a phone, such as where to tap.
export const forTheRoom = (text) => text.replace(/,? or place [^.]* in Fix/g, "").replace(/(^|\. )Tap [^.]*\./g, "$1");

// What is wrong, the gravest first. Advice on setting up is left to the phones.
function notices() {
  const { grave, warnings, standing } = troubles();
  const mild = [...warnings, ...standing].filter((text) => !state.live.set_up_advice.includes(text));
  return [
    ...grave.map((text) => paragraph(text, "notice grave")),
    ...mild.map((text) => paragraph(forTheRoom(text), "notice")),
  ];
}

// What a phone is needed for just now, if anything. It is not while the players move, throw or play out a phase.
function phoneTask({ kind, prompt, thrown }) {
  if (thrown?.dice.some(({ doubt }) => doubt)) return "Answer";
  if (thrown) return !thrown.why_not && "Take the roll";
  if (kind === "pick") return prompt !== state.game.stage && prompt !== state.game.title && "Answer";
  return { roll: "Roll", draw: "Draw", call: "Answer" }[kind];
}

// What to do where there are no buttons.
function phoneAdvice() {
  const { question } = state.game;
  if (state.buttons?.leaving || !question) return null;
  const task = state.vacant ? "To play, take a seat" : phoneTask(question);
  return task && paragraph(`${task} on your phone.`, "advice");
}

// A page of the three buttons' menu, the one that has the cursor.
function choices() {
  if (!showsButtons()) return phoneAdvice();
  if (state.vacant) return paragraph("Press any button to play.", "warn");
  const { items, cursor } = state.buttons;
  const at = Math.max(
    items.findIndex(({ key }) => key === cursor),
    0,
  );
  const first = at - (at % CHOICES_SHOWN);
  const detail = (key) => state.game.question?.choices.find((choice) => `pick:${choice.key}` === key)?.detail;
  const row = ({ key, label }) =>
    html("li", { class: key === cursor && "cursor" }, label, key === cursor && detail(key) && small(detail(key)));
  const more = items.length - first - CHOICES_SHOWN;
  return html(
    "ul",
    { id: "choices" },
    items.slice(first, first + CHOICES_SHOWN).map(row),
    more > 0 && html("li", {}, small(`and ${more} more`)),
    !cursor && html("li", {}, small("Press Next to choose, and then Confirm.")),
  );
}

// The dice that the camera has read, and the one that the players are asked about.
function thrownText(thrown) {
  const [pointed, ...more] = pointedDice();
  return html(
    "div",
    { id: "thrown", class: "stack", "data-key": "thrown" },
    paragraph(thrown.says, ["says", thrown.why_not && "warn"]),
    diceTray(),
    paragraph(hindrance(thrown) || (thrown.early && EARLY)),
    pointed && !more.length
      ? html(
          "div",
          { id: "one-die" },
          diePicture(pointed),
          html("div", {}, paragraph(askedOf(pointed), "warn"), choices()),
        )
      : choices(),
  );
}

function questionText(question) {
  const { automatic, scene, stage } = state.game;
  // The scoreboard has the round.
  const prompt = (question.prompt === stage && partsOfStage(stage)[1]) || question.prompt;
  const colour = state.sides.get(question.side)?.colour;
  const theApp = automatic.includes(question.side);
  const needsHands = question.kind === "move" && !state.demo;
  return [
    html("h2", { class: prompt.length > LONG_PROMPT && "long", colour, "data-key": "prompt" }, prompt),
    notices().slice(0, 1),
    question.warnings.slice(0, 1).map((text) => paragraph(forTheRoom(text), "notice")),
    theApp &&
      paragraph(needsHands ? "Please put the app's models on the yellow outlines." : "The app is playing.", "warn"),
    !isAskedAboutBases() && readouts().slice(0, 1),
    paragraph(scene.hint, "good") ||
      (!theApp && !question.thrown?.dice.length && paragraph(forTheRoom(question.detail))),
    !theApp && (question.thrown ? thrownText(question.thrown) : choices()),
  ];
}

// What the players should do now, or how the game ended.
export function currentPrompt() {
  const { question, title } = state.game;
  if (state.buttons?.leaving)
    return [
      html("h2", {}, "Start afresh for the next visitor?"),
      paragraph(showsButtons() ? "This game will be saved." : "Take a seat on your phone, and answer there."),
      choices(),
    ];
  if (isShowingResult()) return [result(showsButtons() && choices()), paragraph(troubles().grave[0], "notice grave")];
  return question ? questionText(question) : [html("h2", {}, title), notices().slice(0, 2), readouts()];
}

// The words that invite a passer-by to play, shown over a replay.
export const invitation = () => [
  html("h2", {}, state.buttons.wired ? "Press any button to play" : "Move a model to play"),
  paragraph("A camera above the table follows the models, measures every move and keeps the score."),
];
