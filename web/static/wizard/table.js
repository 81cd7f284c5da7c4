// Step 1: the table's size and the camera.

import { card, html, small } from "../dom.js";
import { changedValues, changesTo, clashes } from "../drafts/drafts.js";
import { dropDown, textBox } from "../forms.js";
import { requestJson } from "../server.js";
import { reversed } from "../values.js";
import { attempt, inCmAndFeet, draft, save, paragraph, touches } from "./draft.js";

const SIZES = {
  "6ft x 4ft": "6 × 4 ft",
  "60in x 44in": "60 × 44 in",
  "4ft x 4ft": "4 × 4 ft",
  "3ft x 3ft": "3 × 3 ft",
};
const MODELS = {
  "pi-module-3": "Pi Camera Module 3",
  "pi-module-3-wide": "Pi Camera Module 3 Wide",
  "pi-module-2": "Pi Camera Module 2",
};
const STREAM = "stream";
const SOCKETS = [
  ["pi", "The Pi's ribbon socket"],
  ...[0, 1, 2, 3].map((n) => [`usb:${n}`, `USB camera ${n}`]),
  [STREAM, "The network: a phone's stream"],
];
const plain = (words = "") => words.toLowerCase().replace(/[^a-z0-9]/g, "");

const USUAL_ANGLE = "78";

let angle = USUAL_ANGLE;
let advice = null;
let typed = null;
let onFile = null;
let asShown = null;
let restored = null;
let wantsStream = false;
let unsavedAddress = null;

const modelOf = ({ camera }) => draft.models.find((model) => plain(model) === plain(camera?.model)) ?? "";

// Fetches how high to hang the camera for the size and model that are typed.
function loadAdvice() {
  const query = new URLSearchParams([
    ...typed.size.map((side) => ["size", side]),
    ["model", typed.model],
    ["angle", angle],
  ]);
  advice = null;
  return attempt(async () => (advice = await requestJson(`/api/wizard/hanging?${query}`)));
}

const set = (changes) => (Object.assign(typed, changes), loadAdvice());

const chooseCamera = (changes) =>
  attempt(async () => {
    const chosen = { camera: draft.camera ?? "pi", mains: draft.mains, ...changes };
    Object.assign(draft, await requestJson("/api/wizard/camera", chosen));
  });

const hasStream = () => Boolean(draft.camera?.includes("://"));

function chooseSocket(camera) {
  wantsStream = camera === STREAM;
  return wantsStream ? draft.redraw() : chooseCamera({ camera });
}

async function chooseStream(address) {
  document.activeElement.blur(); // or the box would keep its password
  unsavedAddress = address || null;
  if (!address || !(await chooseCamera({ camera: address }))) return draft.redraw();
  unsavedAddress = null;
  // A stream is no Pi camera, unless the owner goes on to say so.
  return set({ model: "" });
}

// The station never sends a password back, so once an address is saved the box holds only its start.
const socketFields = () =>
  wantsStream || hasStream()
    ? [
        dropDown("Plugged into", STREAM, SOCKETS, chooseSocket),
        textBox("Its MJPEG or RTSP address", unsavedAddress ?? (hasStream() ? draft.camera : ""), chooseStream, {
          placeholder: "http://192.168.1.20:8080/video",
          inputmode: "url",
          autocomplete: "off",
          autocapitalize: "none",
          spellcheck: "false",
        }),
      ]
    : dropDown("Plugged into", draft.camera, SOCKETS, chooseSocket);

function readFile() {
  const { table, camera } = draft.form;
  const size = Array.isArray(table.size) ? [...table.size] : draft.size.map((side) => `${Number(side.toFixed(3))}in`);
  onFile = { size, model: modelOf(draft.form), height: camera?.height ?? "", lens: camera?.lens };
  const isFirstTime = !draft.saved && !camera && !draft.camera?.startsWith("usb") && !hasStream();
  asShown = { ...onFile, model: isFirstTime ? "pi-module-3" : onFile.model };
  return asShown;
}

export const tableStep = {
  title: "Table",
  enter() {
    [wantsStream, unsavedAddress] = [false, null];
    typed = { ...readFile(), ...changedValues(restored) };
    restored = null;
    loadAdvice();
  },
  exit: () => (typed = null),
  keeps: {
    typed() {
      const changes = typed && changesTo(asShown, typed);
      return (changes || (typed && angle !== USUAL_ANGLE)) && { changes, angle };
    },
    overtaken: ({ changes }) =>
      clashes(changes, readFile()).length > 0 && "The table's size or camera has changed since you were here.",
    restore: (kept) => ({ changes: restored, angle } = kept),
  },
  leave: () =>
    JSON.stringify(typed) === JSON.stringify(onFile) ||
    save((form) => {
      // Another screen may have changed the rest.
      if (`${typed.size}` !== `${onFile.size}`) form.table.size = typed.size;
      for (const key of ["lens", "model", "height"])
        if (typed[key] !== onFile[key]) form.camera = { ...form.camera, [key]: typed[key] };
    }),
  touches: () =>
    touches("The size and the camera belong to the station. A change reaches the open game, and every later one."),
  cards: () => [
    card(
      "The table",
      paragraph("Measure the playing surface. If its size is wrong, every distance will be."),
      html(
        "div",
        { class: "fields" },
        dropDown(
          "A usual size",
          typed.size.join(" x ") in SIZES ? typed.size.join(" x ") : "",
          [["", "Another"], ...Object.entries(SIZES)],
          (size) => size && set({ size: size.split(" x ") }),
        ),
        textBox("Left to right", typed.size[0], (side) => set({ size: [side, typed.size[1]] })),
        textBox("Near to far", typed.size[1], (side) => set({ size: [typed.size[0], side] })),
      ),
    ),
    card(
      "The camera",
      html(
        "div",
        { class: "fields wide" },
        dropDown(
          "Which camera",
          typed.lens ? "lens" : typed.model,
          [
            ...(typed.lens ? [["lens", `Calibrated (${typed.lens})`]] : []),
            ...reversed(draft.models).map((model) => [model, MODELS[model] ?? model]),
            ["", "Another camera, or photos from a phone"],
          ],
          (model) => set({ model, lens: null, height: "" }),
        ),
        draft.camera && socketFields(),
        dropDown(
          "Mains electricity, against flicker",
          `${draft.mains}`,
          [
            ["50", "50 Hz: most of the world"],
            ["60", "60 Hz: North America, and parts of Asia and South America"],
          ],
          (mains) => chooseCamera({ mains: Number(mains) }),
        ),
        !typed.model &&
          !typed.lens && [
            textBox(
              "Its diagonal angle of view, from the box",
              angle,
              (value) => ((angle = value.replace("°", "")), loadAdvice()),
            ),
            textBox("Its lens's height above the table, once hung", typed.height, (height) => set({ height }), {
              placeholder: "150cm; empty for photos",
            }),
          ],
      ),
      (wantsStream || hasStream()) &&
        paragraph(
          "A password goes in the address: http://name:password@192.168.1.20:8080/video. It is never shown again.",
        ),
      advice &&
        !typed.lens &&
        html(
          "p",
          { class: "notice calm", id: "advice" },
          "Hang it at least ",
          html("b", {}, inCmAndFeet(advice.height)),
          " above the middle of the table, with the picture's long side along the table's. From there the smallest tag that will read is ",
          html("b", {}, `${advice.smallest_mm} mm`),
          ". ",
          small(
            advice.smallest_mm > 12 ? "The usual tags are 12 mm, so print larger ones." : "The usual tags are 12 mm.",
          ),
        ),
    ),
  ],
};
