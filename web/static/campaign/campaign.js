// The campaign's page: the end of a battle, every character's sheet, and the campaign's file.

import { button, card, html, show, toast } from "../dom.js";
import { dropDown, folded, textBox, tickBox, withRule } from "../forms.js";
import { requestJson, request } from "../server.js";
import { campaign, change, changeButton, draftOf, refresh, sendEvent } from "./store.js";
import { modelBox, sheet, statBoxes } from "./sheet.js";

const TROOPER = { WS: 3, BS: 3, S: 3, T: 3, W: 1, I: 3, A: 1, Ld: 7 };
const SWITCHES = {
  fate: ["Characters have Fate", "C12"],
  fate_rerolls_advances: ["Fate may re-roll an Advance", "C10"],
  fate_chain: ["A re-roll may be re-rolled", "C10"],
  burn_needs_unspent: ["Only unspent Fate can be burned", "C11"],
  retry_same_advance: ["A retried Oath gives the same Advance", "C14"],
};

// The card that ends a battle, while any character has fallen in it.
function battleCard() {
  const { fallen_names: fallen, outcome, sides, side_names: names } = campaign;
  const end = (label, winner) =>
    changeButton(label, () => change(() => requestJson("/api/campaign/end-battle", { winner })), { class: "primary" });
  return (
    fallen.length > 0 &&
    card(
      "After the battle",
      html("p", {}, `Fallen: ${fallen.join(", ")}.`, !outcome && " Leave the survivors where they stand."),
      html(
        "div",
        { class: "line wrap" },
        outcome
          ? end("See to the fallen", null)
          : [sides.map((side, n) => end(`It is over: ${names[n]} won`, side)), end("It is over: a draw", null)],
      ),
    )
  );
}

function newCard() {
  const draft = draftOf("new");
  draft.norm ??= { ...TROOPER };
  return folded(
    "A new character",
    { open: campaign.characters.length === 0 },
    html(
      "div",
      { class: "fields" },
      textBox("Character's name", draft.text, (name) => (draft.text = name)),
      modelBox(draft),
    ),
    statBoxes("Its type's usual profile", draft.norm),
    changeButton("Create it, and roll its Fate", () => sendEvent(null, "create", draft), { class: "primary" }),
  );
}

// Imports the chosen file, asking first if that would discard anything.
async function importFile({ target }) {
  const [file] = target.files;
  target.value = ""; // so that the same file can be chosen again
  const post = async (replace) =>
    (await request(`/api/campaign/file?replace=${replace}`, { method: "POST", body: file })).json();
  if (!file) return;
  await change(async () => {
    const reply = await post(false);
    const losses = reply.would_lose.map((loss) => `• ${loss}`).join("\n");
    const agreed = losses && confirm(`Importing ${file.name} discards:\n${losses}\nImport it anyway?`);
    const view = agreed ? await post(true) : reply;
    toast(losses && !agreed ? "Nothing was imported." : `Imported ${file.name}.`);
    return view;
  });
}

// The box for real dice, which stays in view beside whichever sheet is rolling.
const diceBox = () =>
  html(
    "div",
    { class: "foot unprinted" },
    textBox("Real dice for the next roll (empty, and the app rolls)", campaign.realDice, () => {}, {
      placeholder: "3 5",
      inputmode: "numeric",
      oninput: ({ target }) => (campaign.realDice = target.value),
    }),
  );

function optionsCard() {
  const set = (key) => (value) => sendEvent(null, "options", { options: { ...campaign.options, [key]: value } });
  const targets = [["0", "A Toughness test"], ...[2, 3, 4, 5, 6].map((needs) => [`${needs}`, `${needs}+`])];
  return folded(
    "Options, and moving the campaign",
    {},
    withRule(
      "C6",
      dropDown("Recovery roll", `${campaign.options.recovery}`, targets, (needs) => set("recovery")(Number(needs))),
    ),
    Object.entries(SWITCHES).map(([key, [label, rule]]) =>
      withRule(rule, tickBox(label, campaign.options[key], set(key))),
    ),
    html(
      "div",
      { class: "line wrap" },
      html("a", { class: "button", href: "/api/campaign/file", download: "campaign.json" }, "Export"),
      html(
        "label",
        { class: "button" },
        "Import",
        html("input", { type: "file", class: "unseen", onchange: importFile }),
      ),
    ),
  );
}

campaign.redraw = () =>
  show(
    document.getElementById("page"),
    html("div", { class: "unprinted" }, battleCard()),
    html("div", { class: "columns" }, campaign.characters.map(sheet)),
    html(
      "section",
      { class: "card unprinted" },
      html(
        "div",
        { class: "line wrap" },
        changeButton("Begin a new game night", () => sendEvent(null, "session")),
        button("Print the sheets", () => print()),
      ),
      newCard(),
      optionsCard(),
    ),
    diceBox(),
  );

addEventListener("beforeprint", () =>
  document.querySelectorAll(".history").forEach((history) => (history.open = true)),
);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
await refresh();
