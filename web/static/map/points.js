// Lists of points, each [x, y].

// As an SVG polygon or polyline takes them.
export const path = (points) => points.map((point) => point.join(",")).join(" ");

export const middle = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
