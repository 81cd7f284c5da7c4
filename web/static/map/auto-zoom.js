// Glides the map to what is being asked about, unless a finger is on it or its player has set it themselves.

const MARGIN = 4; // inches round what is asked about
const [LEAST_ZOOM, MOST_ZOOM] = [1.25, 2.4];
const GLIDE = 450; // ms

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class AutoZoom {
  #fingers = new Set();
  #frame = null;
  #goal = null;
  #question = null;
  #isPending = false; // until the fingers lift
  #isHeld = false; // until the next question
  #isPlayers = false; // until they zoom right out

  // `slide()` shows the view as it glides, and `draw()` once it is at rest.
  constructor(element, view, { slide, draw }) {
    Object.assign(this, { view, slide, draw });
    element.addEventListener("pointerdown", ({ pointerId, button }) => {
      if (button) return;
      this.#fingers.add(pointerId);
      if (this.#stop()) draw();
    });
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(
        type,
        ({ pointerId }) => this.#fingers.delete(pointerId) && this.#isPending && setTimeout(draw),
        true,
      );
  }

  get isGliding() {
    return this.#goal !== null;
  }

  // Whether the map is zoomed in, and not by its player.
  get isZoomed() {
    return this.view.zoom > 1 && !this.#isPlayers;
  }

  // The player has moved the map, and perhaps zoomed it.
  giveWay(hasZoomed) {
    this.#stop();
    this.#isHeld = true;
    if (hasZoomed) this.#isPlayers = this.view.zoom > 1;
  }

  // Brings some points into view, or the whole table if there are none. `question` changes with the question.
  aim(points, question) {
    if (question !== this.#question) [this.#question, this.#isHeld] = [question, false];
    this.#isPending = this.#fingers.size > 0;
    if (this.#isHeld || this.#isPlayers || this.#isPending) return;
    const [wanted, now] = [this.#framing(points), this.#goal ?? this.view];
    const isCloseEnough = wanted.zoom === 1 ? now.zoom === 1 : now.zoom > wanted.zoom / LEAST_ZOOM;
    if (isCloseEnough && (now.zoom === 1 || this.#shows(now, points))) return;
    if (calm.matches) this.view.look(wanted);
    else this.#glide(wanted);
  }

  #framing(points) {
    const whole = { zoom: 1, centre: this.view.size.map((side) => side / 2) };
    if (!points.length) return whole;
    const ends = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
    const fits = ends.map(([least, most], axis) => this.view.span[axis] / (most - least + 2 * MARGIN));
    const zoom = Math.min(...fits, MOST_ZOOM);
    return zoom < LEAST_ZOOM ? whole : { zoom, centre: ends.map(([least, most]) => (least + most) / 2) };
  }

  // Whether a view has room round every point, as far as the table's edge.
  #shows({ zoom, centre }, points) {
    const { span, size } = this.view;
    const isShown = (at, axis) =>
      [at - MARGIN / 2, at + MARGIN / 2].every(
        (end) => Math.abs(Math.min(Math.max(end, 0), size[axis]) - centre[axis]) <= span[axis] / zoom / 2 + 0.01,
      );
    return points.every((point) => point.every(isShown));
  }

  #glide(goal) {
    this.#stop();
    const [{ zoom, centre }, began] = [this.view, performance.now()];
    const step = () => {
      const time = Math.min((performance.now() - began) / GLIDE, 1);
      const between = (from, to) => from + (to - from) * time * time * (3 - 2 * time);
      if (time === 1) return (this.view.look(goal), this.#stop(), this.draw());
      this.view.look({
        zoom: 1 / between(1 / zoom, 1 / goal.zoom),
        centre: centre.map((at, axis) => between(at, goal.centre[axis])),
      });
      this.#frame = requestAnimationFrame(step);
      this.slide();
    };
    [this.#goal, this.#frame] = [goal, requestAnimationFrame(step)];
  }

  // Returns whether it was gliding.
  #stop() {
    const was = this.isGliding;
    cancelAnimationFrame(this.#frame);
    this.#goal = null;
    return was;
  }
}
