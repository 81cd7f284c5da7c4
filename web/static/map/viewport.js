// The transform from inches on the table to pixels: turned to where the player stands, zoomed and panned.

const PADDING = 6;
const MOST_ZOOM = 8;

export class Viewport {
  zoom = 1;
  centre = null;

  // Fits a table of this size into so many pixels, at the present zoom.
  fit(size, quarterTurns, width, height) {
    Object.assign(this, { size, quarterTurns, width, height });
    const [across, up] = quarterTurns % 2 ? [size[1], size[0]] : size;
    const scale = Math.min((width - 2 * PADDING) / across, (height - 2 * PADDING) / up);
    this.shape = up / across;
    this.scale = Math.max(scale, 0.01) * this.zoom;
    // The inches in view along each of the table's sides, before any zoom.
    this.span = (quarterTurns % 2 ? [height, width] : [width, height]).map((side) => (side * this.zoom) / this.scale);
    // The further in, the nearer the edge the centre may go, until the table no longer fills the view.
    this.centre = size.map((side, axis) => {
      const wanted = this.centre?.[axis] ?? side / 2;
      const slack = Math.max((side - this.span[axis] / this.zoom) / 2 + PADDING / this.scale, 0);
      return Math.min(Math.max(wanted, side / 2 - slack), side / 2 + slack);
    });
    this.matrix = new DOMMatrix()
      .translate(width / 2, height / 2)
      .rotate(90 * quarterTurns)
      .scale(this.scale, -this.scale)
      .translate(-this.centre[0], -this.centre[1]);
  }

  toScreen([x, y]) {
    const { a, b, c, d, e, f } = this.matrix;
    return [a * x + c * y + e, b * x + d * y + f];
  }

  toTable([x, y]) {
    const point = this.matrix.inverse().transformPoint({ x, y });
    return [point.x, point.y];
  }

  // Zoom by a factor, and bring what was at one pixel to another.
  move(from, to, factor = 1) {
    const held = this.toTable(from);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM);
    this.#refit();
    const under = this.toTable(to);
    this.centre = this.centre.map((at, axis) => at + held[axis] - under[axis]);
    this.#refit();
  }

  look({ zoom, centre }) {
    Object.assign(this, { zoom, centre });
    this.#refit();
  }

  #refit() {
    this.fit(this.size, this.quarterTurns, this.width, this.height);
  }
}
