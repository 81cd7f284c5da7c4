// The mission of a free game: how objectives are held, what they score, and how things are measured.

import { button, card, grow, html, rows, show, toast } from "../dom.js";
import { changedValues, changesTo, clashes, draftKeeper, isSame } from "../drafts/drafts.js";
import { dropDown, folded, textBox, tickBox } from "../forms.js";
import { requestJson, send } from "../server.js";
import { once } from "../setup/once.js";
import { saveAs } from "../setup/saving.js";
import { copyOf } from "../values.js";
import { controlCard } from "./control.js";
import { drawingSoFar, resumeDrawing } from "./drawing.js";
import { goalsCard } from "./goals.js";
import { mapCards } from "./markers-and-zones.js";
import { capsCard, countersCard, scoringCard } from "./scoring.js";
import { isOn, plain } from "./typed.js";

const BLOCKS_SIGHT = ["wall", "building", "hill", "ruin"];
const OF_THE_TABLE = ["table", "terrain"];

const page = document.getElementById("page");
const draft = await requestJson("/api/mission").catch((error) => ({ refusal: error.message }));

const gameId = () => draft.revision.split(".")[0];
let asOpened = null; // the open game's mission
let asSaved = null; // the name and the form that were last saved

function unsaved() {
  const { form, name } = draft;
  const [changes, drawing] = [changesTo(asOpened, form), drawingSoFar()];
  const hasChanges = (changes || name) && !isSame({ name, form }, asSaved);
  return (hasChanges || drawing) && { game: gameId(), changes, name, drawing, zones: asOpened.zones };
}

const keeper = draftKeeper("mission", unsaved);

function overtaken({ game, changes }) {
  if (game !== gameId()) return "Another game has been opened since you were here.";
  return clashes(changes, asOpened).length > 0 && "The game's mission has changed since you were here.";
}

// Only the parts that were changed come back, so the rest is as the game has it now.
function restore({ changes, name, drawing, zones }) {
  const parts = changedValues(changes);
  for (const key of clashes(changes, asOpened)) {
    if (OF_THE_TABLE.includes(key)) {
      delete parts[key];
      toast("The table has changed, and stays as it is now. Check the ticks for its terrain and pointers.");
    } else if (Array.isArray(parts[key])) for (const entry of parts[key]) entry.was = null;
  }
  Object.assign(draft.form, parts);
  draft.name = name;
  if (drawing && (parts.zones || isSame(zones, asOpened.zones))) resumeDrawing(draft, drawing, redraw);
}

const setter = (section) => (key) => (value) => ((section[key] = value), redraw());

function measuringCard() {
  const { measuring, terrain, table } = draft.form;
  const set = setter(measuring);
  const blocks = (entry, n) =>
    tickBox(
      `${entry.name ?? `${entry.kind} ${n + 1}`} blocks sight`,
      isOn(entry.blocks_sight ?? BLOCKS_SIGHT.includes(plain(entry.kind))),
      setter(entry)("blocks_sight"),
    );
  const usePointers = (on) => setter(table)("pointers")(on ? [8, 9] : []);
  return card(
    "Measuring and sight",
    tickBox("Measure in a straight line", isOn(measuring.straight), set("straight"), {
      note: "Height counts too. Otherwise distances are level.",
    }),
    tickBox("Use the printed pointers", table.pointers?.length > 0, usePointers, {
      note: "They are on the Print tags page.",
    }),
    tickBox("Other units' models block sight", isOn(measuring.models_block_sight), set("models_block_sight")),
    terrain.map(blocks),
  );
}

function savedCard() {
  const load = (n) => {
    const { form, note } = copyOf(draft.saved[n]);
    if (note) toast(note);
    Object.assign(draft.form, form);
    redraw();
  };
  const save = async () => {
    const mission = copyOf({ name: draft.name, form: draft.form });
    const reply = await saveAs("/api/missions", mission);
    if (reply) [draft.saved, asSaved] = [reply.saved, mission];
    draw();
  };
  const remove = async (name) => {
    if (!confirm(`Delete ${name} from this station? Games that use it keep their mission.`)) return;
    if (await send("/api/missions/delete", { name })) toast(`${name} is deleted.`);
    if (asSaved?.name === name) asSaved = null;
    draft.saved = (await requestJson("/api/mission").catch(() => draft)).saved;
    draw();
  };
  const removable = ({ label }) => [
    grow(label),
    button(
      "Delete",
      once(() => remove(label)),
      { "aria-label": `Delete ${label}` },
    ),
  ];
  const saved = draft.saved.map(({ label }, n) => [`${n}`, label]);
  return card(
    null,
    html(
      "div",
      { class: "fields" },
      saved.length > 0 && dropDown("Use a saved mission", "", [["", "…"], ...saved], (n) => n && load(n)),
      textBox("Save this one as", draft.name, (name) => (draft.name = name)),
      button("Save", once(save)),
    ),
    html("p", { class: "quiet" }, "Playing this mission changes the open game only. Save it to use it in another."),
    saved.length > 0 && folded("Delete a saved mission", {}, rows(draft.saved.map(removable))),
  );
}

const play = (doubleTapOver) =>
  requestJson("/api/mission", { form: draft.form, revision: draft.revision }).then(
    () => (keeper.finish(), doubleTapOver.then(() => location.assign("/"))),
    (error) => ((draft.trouble = error.message), draw()),
  );

let latestRequest = 0;

// Draws the form at once, and again when the server has previewed it.
async function redraw() {
  const thisRequest = ++latestRequest;
  if (draft.layout) draw();
  const preview = await requestJson("/api/mission/preview", { form: draft.form }).then(
    (layout) => ({ layout, trouble: "" }),
    (error) => ({ trouble: error.message }),
  );
  if (thisRequest === latestRequest) (Object.assign(draft, preview), draw());
}

function draw() {
  const warnings = !draft.trouble && draft.layout?.warnings.join(" ");
  const column = (...cards) => html("div", { class: "stack" }, cards);
  show(
    page,
    keeper.notice(),
    html(
      "div",
      { class: "columns" },
      column(
        savedCard(),
        controlCard(draft, redraw),
        scoringCard(draft, redraw),
        goalsCard(draft, redraw),
        capsCard(draft, redraw),
        countersCard(draft, redraw),
        measuringCard(),
      ),
      column(mapCards(draft, redraw)),
    ),
    html(
      "div",
      { class: "foot stack" },
      html("p", { class: "notice grave", role: "alert", hidden: !draft.trouble }, draft.trouble),
      html("p", { class: "notice", role: "status", hidden: !warnings }, warnings),
      button("Play this mission", once(play), { class: "primary" }),
    ),
  );
  keeper.drawn();
}

if (draft.refusal) show(page, html("p", { class: "notice" }, draft.refusal));
else {
  // The game's own mission is drawn first: it has a plan even if the kept one has a fault, and drawing tidies its words.
  await redraw();
  asOpened = copyOf(draft.form);
  await keeper.resume(overtaken, restore);
  await (unsaved() ? redraw() : draw());
}
