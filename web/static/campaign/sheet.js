// One character's sheet. Whatever it needs next comes first.

import { grow, html, rows, small } from "../dom.js";
import { dropDown, folded, textBox } from "../forms.js";
import { rulesButton } from "../rulebook.js";
import { copyOf, lastOf } from "../values.js";
import { campaign, changeButton, draftOf, sendEvent, STATS } from "./store.js";

const line = (...children) => html("div", { class: "line wrap" }, children);
const fields = (...children) => html("div", { class: "fields" }, children);

// A number, as in "4" or "4+". Anything else goes as it was typed, so that the server's refusal can name its box.
const asNumber = (typed) => (/^[+-]?\d+\+?$/.test(typed) ? parseInt(typed) : typed);

// A box for each characteristic, which edits `values` in place.
export const statBoxes = (label, values) =>
  html(
    "fieldset",
    { class: "stats" },
    html("legend", {}, label),
    STATS.map((stat) =>
      textBox(stat, values[stat], (typed) => (values[stat] = asNumber(typed)), { inputmode: "numeric" }),
    ),
  );

// The choice of a model, among those that no other living character has.
export function modelBox(draft, own = "") {
  const taken = campaign.characters.filter((who) => who.condition !== "dead").map((who) => who.model);
  const free = campaign.models.filter((name) => !taken.includes(name));
  return dropDown(
    "Its model",
    draft.detail ?? "",
    [...new Set(["", own, draft.detail ?? "", ...free])].map((name) => [name, name || "None"]),
    (name) => (draft.detail = name),
  );
}

// The prompt for what a character needs next, such as a recovery roll or an Advance.
function nextStep(who, eventButton, box, draft) {
  const prompt = (words, ...controls) =>
    html("div", { class: "notice stack unprinted" }, html("p", {}, words), controls);
  const burn = who.can_burn && eventButton("Burn Fate", "burn");
  if (who.condition === "casualty")
    return prompt(
      "It has been brought home, and rolls one die to recover.",
      line(eventButton("Roll to recover", "recover"), eventButton("It was lost", "lose")),
    );
  if (who.condition === "lost")
    return prompt(
      "It is lost, until it is rescued or given up.",
      line(eventButton("It is rescued", "rescue"), burn, eventButton("It is dead", "die")),
    );
  if (who.condition === "dying")
    return prompt(
      "It has failed to recover.",
      line(who.last_roll && eventButton("Re-roll, with support", "support"), burn, eventButton("It dies", "die")),
    );
  if (who.condition === "dead") return null;
  if (who.owed === "roll")
    return prompt(
      "Its Oath earns an Advance: two dice, and a third die if they come to 5 to 9.",
      line(eventButton("Roll the Advance", "advance")),
    );
  if (who.owed === "characteristic")
    return prompt(
      "Both are at their limits. Raise any other.",
      line(who.below_limit.map((text) => eventButton(`+1 ${text}`, "choose", { text }))),
    );
  if (who.owed === "rule")
    return prompt(
      "It gains a special rule: pick one, or invent it.",
      fields(box("The rule's name", "rule"), box("What it does", "description")),
      eventButton("Take the rule", "choose", () => ({ text: draft.rule ?? "", detail: draft.description ?? "" })),
    );
  const ends = ["fulfilled", "failed", "shirked"].map((text) => eventButton(`Oath ${text}`, "oath", { text }));
  return who.oath && prompt(`Sworn: ${who.oath}`, line(ends));
}

// The folded forms for tests, Oaths, the Referee's rulings and editing.
function controls(who, eventButton, box, draft) {
  const test = (text) => eventButton(text, "test", () => ({ text, number: asNumber(draft.modifier || "0") }));
  const fate = campaign.options.fate;
  draft.record ??= copyOf({
    text: who.name,
    detail: who.model,
    number: who.wounds,
    norm: who.norm,
    stats: who.stats,
    limits: who.limits,
  });
  const { record } = draft;
  const remove = () => confirm(`Delete ${who.name}, and its whole history, for good?`) && sendEvent(who, "delete");
  return [
    fate && who.last_roll && who.fate > 0 && eventButton("Spend Fate to re-roll", "reroll"),
    folded(
      "Take a test",
      {},
      small("One die, or two for Ld."),
      box("Bonus or penalty", "modifier"),
      line(STATS.map(test)),
      line([2, 3, 4, 5, 6].map((number) => eventButton(`${number}+`, "test", { text: "chance", number }))),
    ),
    !who.oath &&
      !who.shirked &&
      folded(
        "Swear an Oath",
        {},
        fields(
          box("The Oath", "oath"),
          eventButton("Swear it", "swear", () => ({ text: draft.oath ?? "" })),
        ),
      ),
    folded(
      "The Referee's word",
      {},
      line(
        fate && [
          eventButton("Award Fate", "award"),
          eventButton("Refresh Fate", "refresh"),
          who.can_burn && eventButton("Burn Fate to cheat death", "burn"),
        ],
        who.condition === "fit" &&
          eventButton("It is a casualty", "fall", { text: "By the Referee's word", number: 1 }),
        who.lingering.map((text) => eventButton(`Cure: ${text}`, "cure", { text })),
        who.history.length > 1 && eventButton("Undo its last entry", "undo"),
      ),
      fields(
        box("A lingering wound's cause", "cause"),
        eventButton("Add the wound", "linger", () => ({ text: draft.cause ?? "" })),
      ),
    ),
    folded(
      "Edit the record",
      {},
      fields(
        textBox("Name", record.text, (name) => (record.text = name)),
        modelBox(record, who.model),
        textBox("Wounds left", record.number, (n) => (record.number = asNumber(n))),
      ),
      statBoxes("Now", record.stats),
      statBoxes("Its type's norm", record.norm),
      statBoxes("Limits above the norm", record.limits),
      line(eventButton("Save", "edit", record), changeButton("Delete the character", remove)),
    ),
  ];
}

export function sheet(who) {
  const draft = draftOf(who.id, who.history.length);
  const history = who.history.map((entry, n) => [grow(entry), rulesButton(who.history_rules[n])]);
  const eventButton = (label, action, more) =>
    changeButton(label, () => sendEvent(who, action, typeof more === "function" ? more() : more));
  const box = (label, key) => textBox(label, draft[key], (typed) => (draft[key] = typed));
  const cells = (tag, of) =>
    html(
      "tr",
      {},
      STATS.map((stat) => html(tag, {}, `${of(stat)}`)),
    );
  const state = [
    who.condition,
    `${who.wounds} of ${who.stats.W} wounds`,
    campaign.options.fate && `Fate ${who.fate}/${who.most_fate}`,
    who.shirked && "may swear no Oath",
  ];
  return html(
    "section",
    { class: "card sheet", "data-key": who.id },
    html("h2", {}, who.name, " ", who.model && small(who.model)),
    html("p", { class: "state" }, state.filter(Boolean).join(" · ")),
    html(
      "table",
      {},
      cells("th", (stat) => stat),
      cells("td", (stat) => who.stats[stat]),
    ),
    who.advances.map(({ text, description }) => small(description ? `${text}: ${description}` : text)),
    who.lingering.map((cause) => small(`Lingering wound: ${cause}`)),
    html("p", { class: "latest", "aria-live": "polite" }, lastOf(who.history)),
    who.shares_model_with.length > 0 &&
      html(
        "p",
        { class: "notice" },
        `Its model is also ${who.shares_model_with.join(" and ")}. Edit one of the records.`,
      ),
    who.blends_in &&
      html(
        "p",
        { class: "notice unprinted" },
        "Its model has no tag, so the camera may take a comrade for it. Give it one in New game, under Each model.",
      ),
    nextStep(who, eventButton, box, draft),
    html("div", { class: "unprinted stack" }, controls(who, eventButton, box, draft)),
    folded("History", { class: "history" }, rows(history)),
  );
}
