// Editing a rule set, as a form or as its file's text. The text is the one truth: the server makes each change in it.

import { button, card, html, show, toast } from "../dom.js";
import { draftKeeper } from "../drafts/drafts.js";
import { dropDown, textBox, tickBox } from "../forms.js";
import { request, requestJson } from "../server.js";
import { once } from "../setup/once.js";
import { saveAs } from "../setup/saving.js";
import { controls } from "./boxes.js";

const BLANK = 'version = 1\nname = "Our game"\n';

const offered = await requestJson("/api/rule-sets");
// `from` is where the draft came from, and `source` is its text there. `typed` is text not yet read.
// `saved` and `savedName` are what was last opened or saved.
const editor = {
  from: "",
  source: "",
  saved: "",
  savedName: "",
  draft: null,
  typed: null,
  name: "",
  asText: false,
  keepMission: false,
};
const text = () => editor.typed ?? editor.draft.text;
const isChanged = () => editor.draft && text() !== editor.saved;
const isOffered = (from) => offered.choices.some(({ key }) => key === from);
const read = async (body) => (await request("/api/rule-sets/draft", { method: "POST", body })).json();

let queue = Promise.resolve();

// Runs work after all that is waiting, since each change starts from the text that the last one gave.
const inTurn = (work) => (queue = queue.then(work).catch((error) => toast(error.message))).then(draw);

async function readTyped() {
  const { typed } = editor;
  if (typed === null) return;
  editor.draft = await read(typed);
  if (editor.typed === typed) editor.typed = null;
}

const afterReading = (work) => inTurn(() => readTyped().then(work));

const change = (change) =>
  afterReading(async () => (editor.draft = await requestJson("/api/rule-sets/edit", { text: text(), change })));

function draftFrom(from) {
  if (from === "game") return read(offered.open_game);
  return from === "blank" ? read(BLANK) : requestJson(`/api/rule-sets/draft?${new URLSearchParams({ key: from })}`);
}

// Has a reload open this rule set, where there is no unsaved work to come back to.
const reloadTo = (from) =>
  history.replaceState(
    { isOwn: true },
    "",
    ["file", "game"].includes(from) ? "/rules" : `?${new URLSearchParams({ from })}`,
  );

// Starts from a rule set on offer, or from a `file` that the player has given.
async function open(from, file) {
  if (isChanged() && !confirm("Drop the changes that you have not saved?")) return;
  const draft = await (file ? read(file) : draftFrom(from));
  const name = file ? file.name.replace(/\.\w+$/, "") : from.startsWith("saved:") ? from.replace("saved:", "") : "";
  Object.assign(editor, { from, draft, name, typed: null, source: draft.text });
  Object.assign(editor, { saved: file ? "" : draft.text, savedName: name });
  reloadTo(from);
}

async function save() {
  const [saved, name] = [text(), editor.name];
  const reply = await saveAs("/api/rule-sets", { text: saved, name });
  if (!reply) return;
  offered.choices = reply.choices;
  Object.assign(editor, { saved, savedName: name }, editor.from === `saved:${name}` && { source: saved });
  if (isOffered(`saved:${name}`)) reloadTo(`saved:${name}`);
}

// Its text stays in the editor, so Save undoes a slip.
async function remove() {
  const name = editor.from.replace("saved:", "");
  if (!confirm(`Delete ${name} from this station? Games that use it keep their rules.`)) return;
  offered.choices = (await requestJson("/api/rule-sets/delete", { name })).choices;
  reloadTo((editor.from = "file"));
  toast(`${name} is deleted.`);
}

function share() {
  const file = new Blob([text()], { type: "application/toml" });
  html("a", { href: URL.createObjectURL(file), download: `${editor.name || "rule-set"}.toml` }).click();
}

async function play(doubleTapOver) {
  const keepMission = editor.from !== "game" && editor.keepMission;
  await requestJson("/api/rules", { text: text(), revision: offered.revision, keep_mission: keepMission });
  keeper.finish();
  await doubleTapOver;
  location.assign("/");
}

const unsaved = () =>
  (isChanged() || editor.name !== editor.savedName) && {
    editor: { ...editor, draft: null, typed: text() },
    gamesRules: offered.open_game,
  };

const keeper = draftKeeper("rule-set", unsaved);

async function overtaken({ editor: { from, source }, gamesRules }) {
  if (gamesRules !== offered.open_game) return "The open game's rules have changed since you were here.";
  const isStale = isOffered(from) && (await draftFrom(from)).text !== source;
  return isStale && `${from.replace("saved:", "")} has changed since you were here.`;
}

async function restore({ editor: kept }) {
  const draft = await read(kept.typed).catch((error) => ({ text: kept.typed, trouble: error.message }));
  const isGone = kept.from === "game" ? offered.open_game === null : kept.from !== "blank" && !isOffered(kept.from);
  Object.assign(editor, kept, { draft, typed: null }, isGone && { from: "file" });
  if (isOffered(editor.from)) editor.source = (await draftFrom(editor.from)).text;
}

function sourceCard() {
  const sources = [
    offered.open_game !== null && ["game", "The open game's rules"],
    editor.from === "file" && ["file", "Your file"],
    ...offered.choices.map(({ key, label }) => [key, label]),
    ["blank", "A new rule set"],
  ];
  const takeFile = ({ target }) => {
    const [file] = target.files;
    if (file) inTurn(() => open("file", file).finally(() => (target.value = "")));
  };
  return card(
    null,
    dropDown("Start from", editor.from, sources.filter(Boolean), (from) => inTurn(() => open(from))),
    html(
      "label",
      { class: "field" },
      html("span", {}, "Or a file from another player"),
      html("input", { type: "file", onchange: takeFile }),
    ),
  );
}

function rulesCard() {
  const { draft } = editor;
  const asText = editor.asText || !draft.boxes;
  const view = (label, wanted) =>
    button(label, () => afterReading(() => (editor.asText = wanted)), { "aria-pressed": `${asText === wanted}` });
  const type = ({ target }) => ((editor.typed = target.value), (editor.asText = true));
  return card(
    null,
    html("div", { class: "pairs" }, view("Form", false), view("Text, or paste", true)),
    asText
      ? html("textarea", {
          id: "rule-set-text",
          "aria-label": "The rule set's text",
          spellcheck: "false",
          autocapitalize: "off",
          oninput: type,
          onchange: () => afterReading(),
        })
      : html("div", { id: "rule-set-form" }, controls(draft.boxes, change)),
  );
}

const keepingCard = () =>
  card(
    null,
    textBox("Save it as", editor.name, (name) => (editor.name = name)),
    html(
      "div",
      { class: "pairs" },
      button(
        "Save",
        once(() => afterReading(save)),
      ),
      button("Download", () => afterReading(share)),
    ),
    html("p", { class: "quiet" }, "A saved rule set is offered in ", html("a", { href: "/new" }, "New game"), "."),
    editor.from.startsWith("saved:") &&
      button(`Delete ${editor.from.replace("saved:", "")}`, () => afterReading(remove)),
    offered.open_game !== null &&
      editor.from !== "game" &&
      tickBox("The open game keeps its own scoring", editor.keepMission, (on) => (editor.keepMission = on), {
        note: "Otherwise it takes this rule set's usual mission and side goals.",
      }),
  );

function draw() {
  if (!editor.draft) return;
  const trouble = editor.asText || !editor.draft.boxes ? editor.draft.trouble : editor.draft.form_trouble;
  const playNow = once((doubleTapOver) => afterReading(() => play(doubleTapOver)));
  show(
    document.getElementById("page"),
    keeper.notice(),
    sourceCard(),
    rulesCard(),
    keepingCard(),
    html(
      "div",
      { class: "foot stack" },
      html("p", { class: "notice grave", role: "alert", hidden: !trouble }, trouble),
      offered.open_game !== null && button("Use in the open game", playNow, { class: "primary" }),
    ),
  );
  const area = document.getElementById("rule-set-text");
  if (area && area.value !== text()) area.value = text();
  keeper.drawn();
}

const asked = new URLSearchParams(location.search).get("from");
await inTurn(() => keeper.resume(overtaken, restore));
// A link may ask for another rule set than the one that was being edited.
const isFromLink = !(editor.draft && history.state?.isOwn);
if (asked && asked !== editor.from && isFromLink) await inTurn(() => open(asked));
if (!editor.draft) await inTurn(() => open(offered.open_game === null ? "blank" : "game"));
