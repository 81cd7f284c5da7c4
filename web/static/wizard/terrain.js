// Step 3: drawing terrain.

import { button, card, grow, html, rows, small, svg } from "../dom.js";
import { dropDown, textBox, tickBox } from "../forms.js";
import { inside } from "../map/hit-testing.js";
import { middle, path } from "../map/points.js";
import { requestJson } from "../server.js";
import { once } from "../setup/once.js";
import { attempt, draft, inches, remove, save, paragraph, touches, typedInto } from "./draft.js";
import { dot, drawOverhead, refreshOverhead, nearest, overhead, seen, footOf } from "./overhead.js";

const TALL = ["wall", "building", "hill", "ruin"];
const KINDS = [...TALL, "wood", "town", "marsh", "lake", "river", "ford", "bridge", "road"];

const blank = (kind = "building") => ({ corners: [], kind, name: "", height: "", floors: "", tag: "", top: true });
let piece = blank();
const keeps = typedInto(
  () => piece,
  (kept) => (piece = kept),
);

const set = (key) => (value) => ((piece[key] = value), draft.redraw());
const tagsOnIt = () => seen.tags.filter(({ of, at }) => !of && inside(piece.corners, at));

const handlers = {
  tap(point) {
    piece.corners.push(point);
    draft.redraw();
  },
  grab(point) {
    const corner = nearest(piece.corners, point);
    const move = (to) => ((piece.corners[corner] = to), drawOverhead());
    return corner >= 0 && { move, drop: draft.redraw, cancel: draft.redraw };
  },
  shapes: () => [
    draft.terrain.map(({ outline }) => svg("polygon", { points: path(outline), class: "drawn" })),
    svg("polygon", { points: path(piece.corners), class: "drawing" }),
    piece.corners.map((corner) => dot(corner, 6, { class: "chosen" })),
  ],
  names: () => draft.terrain.map(({ name, outline }) => [name, [middle(outline)]]),
};

async function add() {
  const tall = TALL.includes(piece.kind);
  let height = 0;
  const measure = async () =>
    ({ height } = await requestJson(`/api/wizard/length?${new URLSearchParams({ height: piece.height })}`));
  if (tall && !(await attempt(measure))) return;
  const tag = tagsOnIt().find(({ tag }) => `${tag}` === piece.tag);
  const tagHeight = piece.kind === "ruin" ? 0 : height;
  const entry = {
    name: piece.name,
    kind: piece.kind,
    height: tall ? piece.height : null,
    floors:
      piece.kind === "ruin" && piece.floors ? piece.floors.replace(/([a-z"]),\s*/gi, "$1;").split(/;|,\s+/) : null,
    outline: piece.corners.map((corner) => footOf(corner, piece.top ? height : 0).map(inches)),
    ...(tag && { tag: tag.tag, at: footOf(tag.at, tagHeight).map(inches), heading: tag.heading }),
  };
  if (!(await save((form) => form.terrain.push(entry)))) return;
  piece = blank(piece.kind);
  keeps.settle();
  await (tag ? refreshOverhead() : draft.redraw());
}

function removePiece(n) {
  const shapeOf = ({ kind, outline }) => JSON.stringify([kind, outline]);
  const shape = shapeOf(draft.form.terrain[n]);
  return remove("terrain", (entry) => shapeOf(entry) === shape, draft.terrain[n].name);
}

function pieceCard() {
  const tall = TALL.includes(piece.kind);
  const tags = tagsOnIt().map(({ tag }) => [`${tag}`, `Tag ${tag}`]);
  return card(
    "Draw a piece of terrain",
    paragraph("Tap its corners on the picture, in order. Drag a corner to move it."),
    html(
      "div",
      { class: "fields" },
      dropDown(
        "Kind",
        piece.kind,
        KINDS.map((kind) => [kind, kind[0].toUpperCase() + kind.slice(1)]),
        set("kind"),
      ),
      textBox("Name", piece.name, set("name"), { placeholder: "Optional" }),
      tall && textBox("Height", piece.height, set("height"), { placeholder: "75mm" }),
      piece.kind === "ruin" &&
        textBox("Upper floors' heights", piece.floors, set("floors"), { placeholder: "3in, 6in" }),
      tags.length > 0 && dropDown("Follow it by", piece.tag, [["", "No tag: it stays put"], ...tags], set("tag")),
    ),
    tall &&
      tickBox("I traced its top", piece.top, set("top"), { note: "Tall things lean outwards. This allows for it." }),
    html(
      "div",
      { class: "line" },
      button("Undo corner", () => (piece.corners.pop(), draft.redraw()), { disabled: !piece.corners.length }),
      button("Add it", once(add), { class: "primary grow", disabled: piece.corners.length < 3 }),
    ),
    rows(
      draft.terrain.map(({ name, kind, tag }, n) => [
        grow(name, small(tag === null ? kind : `${kind}, wherever tag ${tag} is`)),
        button(
          "Remove",
          once(() => removePiece(n)),
          { "aria-label": `Remove ${name}` },
        ),
      ]),
    ),
  );
}

export const terrainStep = {
  title: "Terrain",
  enter: refreshOverhead,
  keeps,
  touches: () =>
    draft.open_game.stage === "over"
      ? touches("The open game is over, and keeps its terrain.", true)
      : touches(
          "A piece that you add or remove here is added to or removed from the open game too. Its other terrain stays.",
        ),
  unsaved: () => piece.corners.length >= 3 && "Add the piece that you have drawn, or undo its corners.",
  cards: () => html("div", { class: "columns beside" }, overhead(handlers), pieceCard()),
};
