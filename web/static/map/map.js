// The live map: drawing it, and what a touch on it means.

import { svg } from "../dom.js";
import { remembering } from "../remembering.js";
import { state } from "../state.js";
import { AutoZoom } from "./auto-zoom.js";
import { diceOnMap, ringsADie } from "./dice.js";
import { listenForGestures } from "./gestures.js";
import { boxRound } from "./labels/placer.js";
import { Labeller } from "./labels/labels.js";
import { Layers } from "./layers.js";
import { pieceShape, ground, line, mark, outline, objectiveRange, region } from "./shapes.js";
import { pieceNear, itemAt } from "./hit-testing.js";
import { photo } from "./photo.js";
import { drawnEnemies } from "./sights.js";
import { askedAbout, legalChoices, offeredUnits, pointsAskedAbout } from "./subject.js";
import { unitPaths, unitShape } from "./unit-shapes.js";
import { Viewport } from "./viewport.js";

const FINGER = 16; // pixels

// All that a piece's drawing rests on, besides the layout.
const placeOf = ({ id, x, y, heading, state, by_hand: byHand, held }) => [id, x, y, heading, state, byHand, held];

// An outline that says where to put a piece, or which one to check, must not be hidden by a piece.
const liesOverPieces = ({ shape, tone }) => shape === "ghost" && tone !== "plain";

// Draws the table into an SVG element, and turns touches on it into taps, drags and zooms.
export class TableMap {
  view = new Viewport();
  #table; // layers in inches
  #upright; // layers in pixels
  #paths = remembering();
  #places = remembering();
  #labeller = remembering();
  #family;

  // `tap(item, point)` is called for a tap. `grab(piece)` may return `{ move(by), drop(by), cancel() }`, in inches.
  // `stroke(point)` may return the same for a line that a finger draws, and is given points on the table.
  // `textScale` scales the labels. While `follows()`, the map zooms to what is being asked about.
  constructor(
    element,
    { tap = () => {}, grab = () => null, stroke = () => null, textScale = 1, follows = () => true } = {},
  ) {
    Object.assign(this, { element, textScale, follows });
    element.classList.add("on-mat");
    [this.#table, this.#upright] = [new Layers(element.appendChild(svg("g"))), new Layers(element)];
    this.#family = getComputedStyle(document.body).fontFamily;
    this.autoZoom = new AutoZoom(element, this.view, { slide: () => this.#slide(), draw: () => this.draw() });
    new ResizeObserver(() => this.draw()).observe(element.parentElement);
    listenForGestures(element, {
      tap: (at) =>
        this.view.matrix && tap(itemAt(this.view.toTable(at), FINGER / this.view.scale), this.view.toTable(at)),
      grab: (at) => this.view.matrix && (this.#stroke(stroke, at) || this.#grab(grab, this.view.toTable(at))),
      move: (from, to, factor) => this.view.matrix && this.#moveByHand(from, to, factor),
    });
  }

  #stroke(stroke, from) {
    const drawn = stroke(this.view.toTable(from));
    return drawn && { ...drawn, move: (at) => drawn.move(this.view.toTable(at)) };
  }

  #grab(grab, from) {
    const piece = pieceNear(from, (0.6 * FINGER) / this.view.scale);
    const drag = piece && grab(piece);
    const by = (at) => this.view.toTable(at).map((to, axis) => to - from[axis]);
    return drag && { move: (at) => drag.move(by(at)), drop: (at) => drag.drop(by(at)), cancel: drag.cancel };
  }

  // Zooms in on what is picked. From the closest zoom, or from the map's own, it goes right out again.
  stepZoom() {
    const { view } = this;
    const piece = state.pieces.get(state.picked[0]?.id);
    const centre = [view.width / 2, view.height / 2];
    const goesIn = view.zoom < 3.9 && !this.autoZoom.isZoomed;
    this.#moveByHand(piece?.x ? view.toScreen([piece.x, piece.y]) : centre, centre, goesIn ? 2 : 0);
  }

  #moveByHand(from, to, factor) {
    this.view.move(from, to, factor);
    this.autoZoom.giveWay(factor !== 1);
    this.draw();
  }

  draw() {
    const { layout, live, game } = state;
    if (!(layout && live && game)) return;
    const frame = this.element.getBoundingClientRect();
    const covered = this.#coveredIn(frame);
    this.view.fit(layout.size, state.quarterTurns, frame.width, frame.height);
    document.documentElement.style.setProperty("--map-shape", this.view.shape);
    // A hand over the table makes the game wait for a moment, after which it asks the same again.
    if (game.question?.kind !== "wait") this.autoZoom.aim(this.follows() ? pointsAskedAbout() : [], game.question_key);
    const isBlind = !state.serverReachable || ["lost", "stale", "unsure"].includes(live.camera.kind);
    this.element.classList.toggle("blind", isBlind);
    this.element.classList.toggle("photo", Boolean(state.overhead));
    this.element.classList.toggle("gliding", this.autoZoom.isGliding);
    const shown = this.#shown();
    const places = this.#places([state.piecesOnTable], () => JSON.stringify(state.piecesOnTable.map(placeOf)));
    this.#drawTable(shown, places);
    this.#slide();
    this.#upright.hold("labels", this.autoZoom.isGliding ? [] : this.#labels(shown, places, covered));
    this.#upright.draw("thrown", null, () => diceOnMap(this.view, game.question?.marks ?? []));
  }

  #slide() {
    const transform = `${this.view.matrix}`;
    if (this.#table.parent.getAttribute("transform") !== transform)
      this.#table.parent.setAttribute("transform", transform);
  }

  #labels(shown, places, covered) {
    const { view } = this;
    const size = Math.max(11, (this.textScale * Math.min(view.width, view.height * 1.5)) / 61);
    const labeller = this.#labeller(
      [state.layout, places, JSON.stringify([`${view.matrix}`, view.width, view.height, size, covered])],
      () => new Labeller(view, { size, family: this.#family }, covered),
    );
    return labeller.labels(shown);
  }

  // The boxes of the controls that float over the map.
  #coveredIn({ left, top }) {
    return [...document.querySelectorAll("#map-tools > *")]
      .map((tool) => tool.getBoundingClientRect())
      .filter(({ width }) => width)
      .map((box) =>
        boxRound([
          [box.left - left, box.top - top],
          [box.right - left, box.bottom - top],
        ]),
      );
  }

  // What is marked, measured and asked about.
  #shown() {
    const { game, measured, picked } = state;
    return {
      marks: [
        ...game.scene.marks,
        ...(game.question?.marks ?? []).filter((mark) => !ringsADie(mark)),
        ...(state.opponent?.marks ?? []),
        ...(state.queryResult?.marks ?? []),
      ],
      ruler: measured?.tape && measured,
      enemies: drawnEnemies(),
      chosen: [...picked.map(({ unit }) => unit).filter((unit) => state.units.has(unit)), ...askedAbout(game.question)],
      offered: offeredUnits(),
    };
  }

  #drawTable({ marks, ruler, enemies, chosen }, places) {
    const { layout, live, overhead, queryResult } = state;
    const draw = (...layer) => this.#table.draw(...layer);
    const markLayer = (name, some) =>
      draw(name, [layout, JSON.stringify(some)], () =>
        svg("svg", { width: layout.size[0], height: layout.size[1] }, some.map(mark)),
      );
    const paths = this.#paths([layout, places], unitPaths);
    draw("ground", [layout, overhead], () => [overhead && photo(layout.size), ground(layout)]);
    draw("shade", [live], () => region(live.blind));
    draw("units", [paths], () => paths.map((path) => unitShape(path)));
    this.#lightOffered();
    draw("chosen-units", [paths, `${chosen}`], () =>
      paths.filter(({ name }) => chosen.includes(name)).map((path) => unitShape(path, "chosen")),
    );
    draw("lit", [queryResult], () => region(queryResult?.shade ?? []));
    draw("reaches", [layout, live], () => live.objectives.map(objectiveRange));
    markLayer(
      "marks",
      marks.filter((each) => !liesOverPieces(each)),
    );
    draw("sights", null, () =>
      (ruler?.seen ? [ruler.seen] : enemies).flatMap(({ lines }) =>
        lines.map(({ points, sees }) => line(points, ["sight", sees])),
      ),
    );
    draw("halos", null, () => this.#halos());
    draw("pieces", [layout, places], () => state.piecesOnTable.map(pieceShape));
    markLayer("outlines", marks.filter(liesOverPieces));
    draw("tapes", null, () =>
      [ruler, state.picked.length === 1 && (state.toPointer?.units ?? state.toPointer)].map(
        (each) => each?.tape && line(each.tape, "tape"),
      ),
    );
    draw("loop", null, () => state.loop && line(state.loop, "drawn"));
    draw("dragged", null, () => state.dragged.map((piece) => outline(piece, piece, "mark ghost plain")));
  }

  // Marks the shapes of the units on offer where they lie. To light up every one would say nothing.
  #lightOffered() {
    const offered = new Set(legalChoices().map(({ unit }) => unit));
    const shapes = [...this.element.querySelectorAll("[data-unit-shape]")];
    const isOffered = ({ dataset }) => offered.has(dataset.unitShape);
    const areAll = shapes.every(isOffered);
    shapes.forEach((shape) => shape.classList.toggle("offered", !areAll && isOffered(shape)));
  }

  // The things that are picked, and the single models on offer. A whole unit's own shape lights up.
  #halos() {
    const picked = state.picked.map((item) => {
      if (item.point)
        return svg("circle", { class: "halo", cx: item.point[0], cy: item.point[1], r: 3 / this.view.scale });
      if (item.outline) return line([...item.outline, item.outline[0]], "halo");
      return state.piecesOnTable.filter(({ id }) => id === item.id).map((piece) => outline(piece, piece, "halo"));
    });
    const offered = legalChoices().map(({ piece }) => piece);
    return [
      state.piecesOnTable
        .filter(({ id }) => offered.includes(id))
        .map((piece) => outline(piece, piece, "halo offered")),
      picked,
    ];
  }
}
