// The six standard deployments, a tap each, for the mission page and for New game.

import { button, card, html, svg, toast } from "../dom.js";
import { path } from "../map/points.js";
import { requestJson } from "../server.js";
import { once } from "../setup/once.js";
import { SIDE_PLACES, inches, sideNumber } from "./places.js";

const STRIPS = ["near deployment", "far deployment"]; // which the Zones card adds
const SWAP = "swap";
const asked = { key: null, offer: null };

const nameOf = (entry) => `${entry.name}`.trim().toLowerCase();
const named = (entries, name) => entries.find((entry) => nameOf(entry) === name.toLowerCase());
const typedOutline = (corners) => corners.map((corner) => inches(...corner));
const isSwapped = (form, { zones }) => sideNumber(named(form.zones, Object.keys(zones)[0])) === 1;

const isChosen = (form, { zones }) =>
  Object.entries(zones).every(
    ([name, corners]) => `${named(form.zones, name)?.outline}` === `${typedOutline(corners)}`,
  );

// Puts a deployment's zones in place of the last one's. The players' own zones stay.
function layZones(form, deployment) {
  const sides = isSwapped(form, deployment) ? ["second", "first"] : SIDE_PLACES;
  form.zones = form.zones.filter((zone) => !(STRIPS.includes(nameOf(zone)) && zone.side));
  Object.entries(deployment.zones).forEach(([name, corners], n) => {
    const zone = named(form.zones, name) ?? form.zones[form.zones.push({ name }) - 1];
    Object.assign(zone, { outline: typedOutline(corners), side: sides[n] });
  });
}

// Gives each place the marker of its name, or else one of the table's own, the tagged first, or else a new one.
function layMarkers({ objectives }, { markers }) {
  const own = objectives.filter((each) => !Object.keys(markers).some((name) => named([each], name)));
  const spare = [...own.filter(({ at }) => !at), ...own.filter(({ at }) => at)];
  for (const [name, place] of Object.entries(markers)) {
    const marker = named(objectives, name) ?? spare.shift();
    if (marker) marker[marker.at ? "at" : "goes_at"] = inches(...place);
    else objectives.push({ name, at: inches(...place) });
  }
}

const lay = (form, deployment) => (layZones(form, deployment), layMarkers(form, deployment));

function swapSides({ zones }) {
  for (const zone of zones) zone.side = ["second", "first"][sideNumber(zone)] ?? zone.side;
}

// Makes the card's `taps` again in another form, which may be of a table of another size.
export async function deployAgain(form, taps) {
  if (taps.length === 0) return;
  const { deployments } = await requestJson("/api/mission/deployments", { size: form.table.size });
  for (const tap of taps) {
    if (tap === SWAP) swapSides(form);
    else lay(form, named(deployments, tap));
  }
}

function picture({ size: [width, depth], mat, colours }, { zones, markers }, swapped) {
  const zone = (corners, n) => svg("polygon", { points: path(corners), colour: colours[swapped ? 1 - n : n] });
  return svg(
    "svg",
    { class: "on-mat", viewBox: `0 0 ${width} ${depth}`, "aria-hidden": "true" },
    svg(
      "g",
      { transform: `translate(0 ${depth}) scale(1 -1)` },
      svg("rect", { width, height: depth, fill: mat }),
      Object.values(zones).map(zone),
      Object.values(markers).map(([cx, cy]) => svg("circle", { cx, cy, r: Math.max(width, depth) / 32 })),
    ),
  );
}

// The deployments for this table, or null until they come. `redraw` is called when they do.
function offerFor(size, sides, redraw) {
  const body = { size, sides: sides.slice(0, 2) };
  const key = JSON.stringify(body);
  if (key !== asked.key) {
    asked.key = key;
    requestJson("/api/mission/deployments", body).then(
      (offer) => key === asked.key && ((asked.offer = { ...offer, typedSize: `${size}` }), redraw()),
      (error) => toast(error.message),
    );
  }
  return asked.offer?.typedSize === `${size}` ? asked.offer : null;
}

// `sides` are the sides' names in order. `apply(change, tap)` must call `change` with the form, and draw the page again.
// It may keep the `tap` for `deployAgain`.
export function deploymentCard(form, sides, apply, redraw) {
  const offer = offerFor(form.table.size, sides, redraw);
  const choice = (deployment) =>
    button(
      [picture(offer, deployment, isSwapped(form, deployment)), deployment.name],
      () => apply((each) => lay(each, deployment), deployment.name),
      { "aria-pressed": `${isChosen(form, deployment)}` },
    );
  const whose = (name, n) => {
    const zones = form.zones.filter((zone) => sideNumber(zone) === n).map((zone) => zone.name);
    return (
      zones.length > 0 && html("span", { class: "whose", colour: offer?.colours[n] }, `${name}: ${zones.join(", ")}`)
    );
  };
  const holders = [sides[0] ?? "First side", sides[1] ?? "Second side"].map(whose);
  const markers = form.objectives.length;
  const isStandard = offer?.deployments.some((deployment) => isChosen(form, deployment));
  return card(
    "Deployment",
    html("div", { class: "deployments" }, offer?.deployments.map(choice)),
    html(
      "div",
      { class: "line", hidden: !holders.some(Boolean) },
      html("span", { class: "grow" }, holders),
      button(
        "Swap sides",
        once(() => apply(swapSides, SWAP)),
      ),
    ),
    html(
      "p",
      { class: "quiet" },
      isStandard && markers > 5
        ? `The table has ${markers} markers. Five have gone to their places, and the rest stay as they were.`
        : "Each has two zones and five objectives. It moves the table's markers, and adds any that it lacks.",
    ),
  );
}
