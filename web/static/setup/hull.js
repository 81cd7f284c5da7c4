// Saying where a flat tag lies on a vehicle's hull.

import { button, html, show, small, svg, toast } from "../dom.js";
import { textBox } from "../forms.js";
import { showModal } from "../modal.js";
import { requestJson } from "../server.js";

const MM = 25.4; // in an inch
// How far a tap may be out, in mm, with the camera's picture to check it against and without.
const TAP_ERROR = { checked: 3, byEye: 8 };
const BORDER = 18; // mm shown around the base

const isNamed = (mount, name) => typeof mount === "string" && mount.trim().toLowerCase() === name;
const fetchPlan = ({ base, footprint, height, mount, tag_size }) =>
  requestJson("/api/print/hull", { base: base || footprint, height, mount, tag_size: tag_size || null });

export const needsTap = ({ mount }) => isNamed(mount, "hull");
export const canBeTapped = (model) => needsTap(model) || Boolean(model.mount?.offset);

// Whether a base is a vehicle's. One that cannot be read is not, and is refused when it is saved.
export const isVehicle = (base) =>
  fetchPlan({ base, height: "30mm" }).then(
    (plan) => plan.is_vehicle_sized,
    () => false,
  );

// The mount for a model whose base has changed: a topper gives way to a flat tag when it becomes a vehicle.
export async function mountForNewBase(mount, old, base) {
  if (!isNamed(mount, "topper") || !(await isVehicle(base)) || (await isVehicle(old))) return mount;
  toast("That is a vehicle's size, so its tag now lies flat on its hull.");
  return "hull";
}

// The camera's picture and where the ground under the base shows in it, in mm forward and left of the base's centre.
// The picture is scaled to the tag's height, and slid so that the tag is at `at`.
function underlay({ picture, region: [left, near, right, far], camera, tag }, plan, at, height) {
  const scale = 1 - height / MM / camera[2];
  const matrix = new DOMMatrix()
    .translate(...at)
    .rotate(-tag.heading)
    .scale(MM * scale)
    .translate(-tag.at[0], -tag.at[1]);
  const below = matrix.transformPoint({ x: camera[0], y: camera[1] });
  const ground = plan.outline.map(([x, y]) => [below.x + (x - below.x) * scale, below.y + (y - below.y) * scale]);
  const box = { x: left, y: -far, width: right - left, height: far - near };
  return [
    svg("image", { href: picture, ...box, preserveAspectRatio: "none", transform: `${matrix.flipY()}` }),
    svg("polygon", { points: ground.join(" "), class: "ground" }),
  ];
}

// Asks where a model's tag lies, and gives its mount, or null if the question is put off.
// `view` is the camera's straightened `picture`, its `region`, the `camera`'s position and the `tag` as it was found.
export async function askWhereTagLies(name, model, view) {
  const plan = await fetchPlan(model).catch((error) => toast(error.message));
  if (!plan) return null;
  const [front, side] = [0, 1].map((axis) => Math.max(...plan.outline.map((corner) => corner[axis])));
  let [at, height] = [plan.offset, plan.tag_height];
  let errors = [plan.error, plan.error];
  let mount = null;
  let trouble = "";

  const moveTo = (event) => {
    const toPlan = drawing.firstChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPlan);
    at = [Math.min(Math.max(x, -front), front), Math.min(Math.max(y, -side), side)];
    errors = errors.map(() => (view ? TAP_ERROR.checked : TAP_ERROR.byEye));
    trouble = "";
    draw();
  };
  const typedUpTo = (most, set) => (typed) => {
    const mm = parseFloat(typed.replace(",", "."));
    trouble = /^[\d.,]+\s*(mm)?$/i.test(typed) && mm <= most ? "" : `Write millimetres, from 0 to ${Math.round(most)}.`;
    if (!trouble) set(mm);
    draw();
  };
  // A ruler's reading has no error to speak of, but until both are typed the other may be anything.
  const measured = (axis, along) => {
    if (!at) errors = [Infinity, Infinity];
    at ??= [0, 0];
    at[axis] = along;
    errors[axis] = 0;
  };
  const isKnown = (axis) => at && errors[axis] < Infinity;
  const keep = () => {
    const mm = (length) => `${Number(length.toFixed(1))}mm`;
    mount = { size: mm(plan.tag_size), height: mm(height), offset: at.map(mm) };
    if (Math.max(...errors) > 0) mount.error = mm(Math.max(...errors));
    dialog.close();
  };

  const drawing = svg("svg", {
    id: "hull",
    class: "on-mat",
    role: "img",
    "aria-label": `${name} from above, with its front at the top`,
    viewBox: [-side - BORDER, -front - BORDER, 2 * (side + BORDER), 2 * (front + BORDER)].join(" "),
    onpointerdown: (event) => (drawing.setPointerCapture(event.pointerId), moveTo(event)),
    onpointermove: (event) => drawing.hasPointerCapture(event.pointerId) && moveTo(event),
  });
  const [advice, controls] = [html("p", { role: "status" }), html("div", { class: "stack" })];
  const title = `Where does the tag lie on ${name}?`;
  // Or the first box takes the focus, and a phone's keyboard covers the drawing.
  const heading = html("h2", { tabindex: -1, autofocus: true }, title);

  function draw() {
    const size = plan.tag_size;
    show(
      drawing,
      svg(
        "g",
        { transform: "matrix(0 -1 -1 0 0 0)" },
        // Before the first tap the picture would show the tag in the middle, and invite a tap there.
        svg("g", {}, view && at && underlay(view, plan, at, height)),
        svg("polygon", { points: plan.outline.join(" "), class: !(view && at) && "blank" }),
        at && svg("rect", { x: at[0] - size / 2, y: at[1] - size / 2, width: size, height: size }),
      ),
      svg("text", { y: -front - BORDER / 3, "font-size": (front + BORDER) / 9 }, "▲ Front"),
    );
    const check = view
      ? "Tap or drag until the dashed line fits its base or tracks, and its top sits evenly in the solid one."
      : "A ruler is more exact than a tap: type what it says of the tag's centre.";
    show(advice, at ? check : "Lay the tag level, with its arrow forward. Then tap its place on this outline.");
    const box = (label, value, most, set) =>
      textBox(label, value === null ? "" : Number(value.toFixed(1)), typedUpTo(most, set), { inputmode: "decimal" });
    show(
      controls,
      html(
        "div",
        { class: "fields" },
        box("From the rear", isKnown(0) ? front + at[0] : null, 2 * front, (mm) => measured(0, mm - front)),
        box("From the left", isKnown(1) ? side - at[1] : null, 2 * side, (mm) => measured(1, side - mm)),
        box("Its height", height, 900, (mm) => (height = mm)),
      ),
      small("Millimetres, to the tag's centre. If it lies below the model's highest point, correct its height."),
      html("p", { class: "notice grave", role: "alert", hidden: !trouble }, trouble),
      html(
        "div",
        { class: "line" },
        button("Not now", () => dialog.close()),
        button("It lies there", keep, { class: "primary grow", disabled: !(isKnown(0) && isKnown(1)) }),
      ),
    );
  }

  draw();
  const dialog = showModal(
    { "aria-label": title, class: "hull" },
    html("div", { class: "stack" }, heading, drawing, advice, controls),
  );
  await dialog.closed;
  return mount;
}
