// The live map: drawing it, and what a touch on it means.

import { show, svg } from "../dom.js";
import { modelsOf, state } from "../state.js";
import { listen } from "./gestures.js";
import { labels } from "./labels.js";
import { figure, ground, line, mark, outline, reach, region } from "./shapes.js";
import { pieceNear, thingAt } from "./things.js";
import { View } from "./view.js";

const FINGER = 16; // pixels
const NEAREST_TAPES = 6;

export class TableMap {
  view = new View();

  // `tap(thing, point)` hears of taps. `grab(piece)` may return `{ move(by), drop(by), cancel() }`, in inches.
  // `lettering` scales the words.
  constructor(element, { tap = () => {}, grab = () => null, lettering = 1 } = {}) {
    Object.assign(this, { element, lettering });
    new ResizeObserver(() => this.draw()).observe(element.parentElement);
    listen(element, {
      tap: (at) =>
        this.view.matrix && tap(thingAt(this.view.toTable(at), FINGER / this.view.scale), this.view.toTable(at)),
      grab: (at) => this.view.matrix && this.#grab(grab, this.view.toTable(at)),
      move: (from, to, factor) => this.view.matrix && (this.view.move(from, to, factor), this.draw()),
    });
  }

  #grab(grab, from) {
    const piece = pieceNear(from, (0.6 * FINGER) / this.view.scale);
    const held = piece && grab(piece);
    const by = (at) => this.view.toTable(at).map((to, axis) => to - from[axis]);
    return held && { move: (at) => held.move(by(at)), drop: (at) => held.drop(by(at)), cancel: held.cancel };
  }

  // In on what is picked, and out again from the closest.
  stepZoom() {
    const { view } = this;
    const piece = state.pieces.get(state.picked[0]?.id);
    const centre = [view.width / 2, view.height / 2];
    view.move(piece?.x ? view.toScreen([piece.x, piece.y]) : centre, centre, view.zoom < 3.9 ? 2 : 0);
    this.draw();
  }

  draw() {
    const { layout, live, game, measured } = state;
    if (!(layout && live && game)) return;
    const { width, height } = this.element.getBoundingClientRect();
    this.view.fit(layout.size, state.quarterTurns, width, height);
    document.documentElement.style.setProperty("--map-shape", this.view.shape);
    this.element.classList.toggle("blind", !state.inContact || ["lost", "stale", "unsure"].includes(live.camera.kind));
    const marks = [
      ...game.scene.marks,
      ...(game.question?.marks ?? []),
      ...(state.opponent?.marks ?? []),
      ...(state.answer?.marks ?? []),
    ];
    const enemies = measured?.enemies ?? [];
    const tapes = measured?.tape ? [measured] : enemies.slice(0, NEAREST_TAPES);
    const layer = (name, ...shapes) => svg("g", { class: name }, shapes);
    show(
      this.element,
      svg(
        "g",
        { transform: this.view.matrix.toString() },
        layer("ground", ground(layout)),
        layer("shade", region(live.blind)),
        layer("lit", region(state.answer?.shade ?? [])),
        layer("reaches", live.objectives.map(reach)),
        svg("svg", { class: "marks", width: layout.size[0], height: layout.size[1] }, marks.map(mark)),
        layer(
          "sights",
          (measured?.seen ? [measured.seen] : enemies).flatMap(({ lines }) =>
            lines.map(({ points, sees }) => line(points, ["sight", sees])),
          ),
        ),
        layer("halos", this.#halos()),
        layer("pieces", state.standing.map(figure)),
        layer(
          "tapes",
          [measured, state.picked.length === 1 && (state.toPointer?.units ?? state.toPointer)].map(
            (each) => each?.tape && line(each.tape, "tape"),
          ),
        ),
        layer(
          "dragged",
          state.dragged.map((piece) => outline(piece, piece, "mark ghost plain")),
        ),
      ),
      layer(
        "labels",
        labels(
          this.view,
          marks,
          tapes.map((each) => (each.lines ? nearItsEnd(each) : each)),
          this.lettering,
        ),
      ),
    );
  }

  #halos() {
    const offered = (state.game.question?.choices ?? []).filter((choice) => !choice.why_not);
    const picked = state.picked.map((thing) => {
      if (thing.point)
        return svg("circle", { class: "halo", cx: thing.point[0], cy: thing.point[1], r: 3 / this.view.scale });
      if (thing.outline) return line([...thing.outline, thing.outline[0]], "halo");
      const whole = thing.unit && state.picked.length === 1;
      const pieces = whole ? modelsOf(thing.unit) : state.standing.filter(({ id }) => id === thing.id);
      return pieces.map((piece) => outline(piece, piece, "halo"));
    });
    return [
      state.standing
        .filter(({ id, unit }) => offered.some((choice) => choice.piece === id || (unit && choice.unit === unit)))
        .map((piece) => outline(piece, piece, "halo offered")),
      picked,
    ];
  }
}

// With many tapes from one unit, each reading is written beside the enemy that it is about.
function nearItsEnd({ tape: [start, end], distance }) {
  return { distance, tape: [start.map((at, axis) => 0.45 * at + 0.55 * end[axis]), end] };
}
