// Importing an army list: its text or file, then one screen for its counts and its models' sizes.

import { button, grow, html, rows, small, toast } from "../dom.js";
import { isSame } from "../drafts/drafts.js";
import { request } from "../server.js";
import { followSquads, sizeList, sizeOf, sizePicker, unsized } from "./base-sizes.js";
import { once } from "./once.js";
import { taggingBox } from "./tagging.js";

const LARGEST = 20e6;
const LARGEST_KEPT = 800e3; // bytes: two such files fit in what a browser keeps for a tab
const USUAL_COUNTS = [1, 3, 5, 10, 20];

async function post(path, file, fields) {
  const body = new FormData();
  for (const [key, value] of Object.entries({ ...fields, list: file })) body.append(key, value);
  return (await request(`/api/import/${path}`, { method: "POST", body })).json();
}

// A file as JSON can hold it. One that is too large has only its name.
async function packed(file) {
  const bytes = file.size <= LARGEST_KEPT && new Uint8Array(await file.arrayBuffer());
  return { name: file.name, base64: bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

const unpacked = ({ name, base64 }) =>
  base64 && new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name);

// A list's file, unless it was too large to outlast a reload.
const fileOf = (list) => (list.file instanceof File ? list.file : (list.file = unpacked(list.packed)));

// Where to get a spreadsheet to start from. It has a column for each stat that the rule set names.
function templateLink(game, rules) {
  const columns = (key, stats) => (stats ?? []).map(({ name }) => [key, name]);
  const query = [["game", game], ...columns("stat", rules?.stats), ...columns("weapon_stat", rules?.weapon_stats)];
  return html(
    "a",
    { href: `/api/import/template.csv?${new URLSearchParams(query)}`, download: `${game}.csv` },
    "CSV like this",
  );
}

// The box that takes a list's text, and the button that takes its file. `read` says whether it could read either.
function listChooser(side, template, read, attempt) {
  const readFile = async ({ target }) => {
    const [file] = target.files;
    if (file?.size > LARGEST) throw new Error("The list is over the limit of 20 MB.");
    const copy = file && new File([await file.arrayBuffer()], file.name);
    target.value = "";
    if (copy) await read(copy);
  };
  // Pasted text is read at once, and typed text on leaving the box. Text that is refused stays, to be mended.
  const readText = async ({ target }) => {
    if (target.value === side.pasted) return;
    side.pasted = target.value;
    if (!target.value.trim()) return void (side.listTrouble = "");
    if (!(await read(new File([target.value], "Pasted list")))) return;
    target.value = side.pasted = "";
    target.blur();
  };
  const oninput = (event) => event.inputType === "insertFromPaste" && attempt(readText)(event);
  return html(
    "div",
    { class: "stack" },
    html(
      "textarea",
      {
        class: "list",
        rows: 2,
        placeholder: "Paste an army list here",
        "aria-label": "Paste a list",
        oninput,
        onchange: attempt(readText),
      },
      side.pasted,
    ),
    html("p", { class: "notice grave", role: "alert", hidden: !side.listTrouble }, side.listTrouble),
    html(
      "div",
      { class: "line wrap" },
      html(
        "label",
        { class: "button" },
        "Import a list",
        html("input", { type: "file", class: "unseen", onchange: attempt(readFile) }),
      ),
      small("Text, JSON, .ros, .rosz or a ", template),
    ),
  );
}

// The questions for the units whose list does not say how many models they have.
function countAsker({ units, uncounted, counts }, redraw) {
  const set = (count, place) => ((counts[place] = count), redraw());
  const isGuessed = uncounted.some((place) => units[place].models > 1);
  const ask = (place) => {
    const { name, points, models } = units[place];
    const type = (text) => (/^[1-9]\d{0,2}$/.test(text) ? set(+text, place) : toast("Write a whole number of models."));
    const choice = (count) =>
      button(`${count}`, () => set(count, place), { "aria-pressed": `${counts[place] === count}` });
    return html(
      "div",
      { class: "counts", role: "group", "aria-label": `Models in ${name}` },
      html("span", {}, `${name} `, small(`${points} points${isGuessed ? `, probably ${models}` : ""}`)),
      html(
        "div",
        { class: "line" },
        USUAL_COUNTS.map(choice),
        html("input", {
          value: counts[place] ?? "",
          inputmode: "numeric",
          placeholder: "other",
          "aria-label": `Models in ${name}`,
          onchange: ({ target }) => type(target.value.trim()),
        }),
      ),
    );
  };
  const left = uncounted.filter((place) => !counts[place]);
  const hasGuess = left.some((place) => units[place].models > 1);
  const confirm = () => (left.forEach((place) => (counts[place] = units[place].models)), redraw());
  return html(
    "div",
    { class: "stack", hidden: uncounted.length === 0 },
    html("b", {}, "How many models has each?"),
    uncounted.map(ask),
    button(hasGuess ? "The rest are as guessed" : "The rest are single models", confirm, {
      hidden: left.length < 2 && !hasGuess,
    }),
  );
}

// Whether a side has a list that is read but not yet used.
export const isImporting = (side) => Boolean(side.list?.packed);

// The controls for importing a side's list, for a `game` and any rule set's `rules`.
// Another game may be loading, so `gameToBe()` promises the one that a new list is for.
// `side.list` holds what has been read. `taken()` gives the tags of the other side, and `useArmy` gets the army.
// `dictionary` is where its tags come from: its `name`, how many `models` it serves, and the `offer` of a larger.
export function importer(side, game, taken, dictionary, useArmy, redraw, rules, gameToBe) {
  const attempt = (work) => (event) =>
    work(event)
      .catch((error) => toast(error.message))
      .finally(redraw);
  const read = async (file) => {
    side.listTrouble = "";
    try {
      const found = await post("read", file, { game: await gameToBe() });
      const list = { file, packed: await packed(file), counts: {}, ...found };
      const isGivenAgain = isImporting(side) && isSame(side.list.units, list.units);
      side.list = isGivenAgain ? { ...side.list, file, packed: list.packed } : list;
    } catch (error) {
      side.listTrouble = error.message;
      return false;
    }
    followSquads(side.list.models);
    redraw();
    document.querySelector(`[data-key="importing"][data-side="${CSS.escape(side.name)}"]`)?.scrollIntoView();
    return true;
  };
  const choose = listChooser(side, templateLink(game, rules), read, attempt);
  if (!(side.list?.enlisted || isImporting(side))) return choose;
  const { name, points, units, models, uncounted, counts, to_check: toCheck, enlisted, tagging = "each" } = side.list;
  const doubts = toCheck.length > 0 && [html("h3", {}, "To check"), rows(toCheck.map((doubt) => small(doubt)))];
  if (enlisted) return html("div", { class: "stack" }, choose, doubts);
  const file = fileOf(side.list);
  const cancel = button(
    "Cancel",
    once(() => ((side.list = undefined), redraw())),
  );
  if (!file) {
    const words = `${side.list.packed.name} was too large to keep. Import it again, and go on from where you were.`;
    return html("div", { class: "stack" }, html("div", { class: "notice line" }, grow(words), cancel), choose);
  }
  const finish = async () => {
    const sizes = Object.fromEntries(models.map((model) => [model.name, sizeOf(models, model)]));
    const order = JSON.stringify({ game, sizes, counts, tagging, taken: taken(), dictionary: dictionary.name });
    const army = await post("enlist", file, { order });
    useArmy(army);
    side.list = { enlisted: true, to_check: army.to_check };
  };
  const tagsFor = (unit, place) => ({ each: counts[place] ?? unit.models, leader: 1, none: 0 })[tagging];
  const isShort = units.reduce((sum, unit, place) => sum + tagsFor(unit, place), taken().length) > dictionary.models;
  const lacking = [
    ...uncounted.filter((place) => !counts[place]).map((place) => `Say how many models ${units[place].name} has.`),
    ...unsized(models).map((model) => `Give ${model.name} a base and a height.`),
  ];
  const use = lacking.length > 0 ? () => toast(lacking[0]) : once(attempt(finish));
  return html(
    "div",
    { class: "stack notice calm sizes", "data-key": "importing", "data-side": side.name },
    html("h3", {}, `${name}: ${points} points, ${units.length} ${units.length === 1 ? "unit" : "units"}`),
    countAsker(side.list, redraw),
    sizePicker(side.list, redraw),
    taggingBox("Its units have", tagging, (chosen) => ((side.list.tagging = chosen), redraw())),
    html("div", { hidden: !isShort }, isShort && dictionary.offer()),
    html(
      "div",
      { class: "line" },
      cancel,
      button(tagging === "none" ? "Use this army" : "Give out tags", use, { class: "primary grow" }),
    ),
    html("div", {}, doubts),
    sizeList(side.list, redraw),
  );
}
