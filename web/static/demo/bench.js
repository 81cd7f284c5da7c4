// The bench: what is off the table and may come on, such as a reserve, a reinforcement or a lifted model.
// Each is dragged on to the map, or tapped to have the demo set it down.

import { sendCommand } from "../commands.js";
import { button } from "../dom.js";
import { listenForGestures } from "../map/gestures.js";
import { onTable } from "../map/hit-testing.js";
import { send } from "../server.js";
import { modelsOf, setState, sideLabel, state } from "../state.js";
import { hold, isTeaching, keptOnTable, letGo, setDown } from "./moving.js";

const SPACING = 0.45; // inches between bases

const isAskedFor = ({ id }) => state.game.question?.kind === "move" && state.game.question.about.includes(id);

// The counter that keeps a unit in reserve or embarked, if one does.
const keptBack = (unit) =>
  state.game.scene.counters.find(({ key, value }) => value && [`reserve:${unit}`, `embarked:${unit}`].includes(key));

const offerOf = (unit) => state.game.question?.choices.find(({ key }) => key === `learn:unit:${unit}`);

function mayComeOn(piece) {
  if (piece.state !== "missing" || piece.pointer || piece.held || (piece.tag === null && !piece.bare)) return false;
  if (isTeaching()) return state.game.question.type === "set-down" && isAskedFor(piece);
  const isDead = state.game.scene.counters.some(({ kills, value }) => value && kills === piece.id);
  return !piece.removed || (!isDead && Boolean(keptBack(piece.unit) ?? offerOf(piece.unit)));
}

// What is on the bench, by the name of its unit or marker. What the game is asking for comes first.
function waiting() {
  const pieces = [...state.pieces.values()].filter(mayComeOn);
  const groups = new Map();
  for (const piece of pieces.sort((a, b) => isAskedFor(b) - isAskedFor(a)))
    groups.set(piece.unit ?? piece.name, [...(groups.get(piece.unit ?? piece.name) ?? []), piece]);
  return groups;
}

// The pieces in ranks about a point. They face as their unit does, or else across the table.
function drawnUp(pieces, [x, y]) {
  const files = Math.ceil(Math.sqrt(pieces.length));
  const ranks = Math.ceil(pieces.length / files);
  const step = Math.max(...pieces.flatMap(({ base }) => [base.width, base.depth])) + SPACING;
  const heading = modelsOf(pieces[0].unit ?? "")[0]?.heading ?? (2 * y < state.layout.size[1] ? 90 : 270);
  return pieces.map((piece, n) => ({
    ...piece,
    x: x + step * ((n % files) - (files - 1) / 2),
    y: y + step * (Math.floor(n / files) - (ranks - 1) / 2),
    heading,
  }));
}

// Says that a unit is coming, as its player would have to. Free play notices a tagged one by itself.
async function announce({ unit, bare }) {
  const [offer, counter] = [!isTeaching() && offerOf(unit), keptBack(unit)];
  if (offer) await sendCommand({ do: "pick", key: offer.key });
  else if (counter && (bare || state.game.has_rules))
    await sendCommand({ do: "set-counter", key: counter.key, value: 0 });
}

async function bringOn(name) {
  const pieces = waiting().get(name);
  if (!pieces) return;
  await announce(pieces[0]);
  if (isAskedFor(pieces[0]) || (pieces[0].bare && pieces[0].removed)) send("/api/demo/lend-a-hand");
  else send("/api/demo/put-back", { pieces: pieces.map(({ id }) => id) });
}

// Lets the buttons in an element be dragged on to a map.
export function listenToBench(bench, map) {
  const nameAt = (at) => {
    const box = bench.getBoundingClientRect();
    return document.elementFromPoint(box.left + at[0], box.top + at[1])?.closest("[data-bench]")?.dataset.bench;
  };
  const grab = (from) => {
    const [pieces, box] = [waiting().get(nameAt(from)), bench.getBoundingClientRect()];
    const placed = (at) => {
      const { left, top, width, height } = map.element.getBoundingClientRect();
      const [x, y] = [box.left + at[0] - left, box.top + at[1] - top];
      const point = map.view.toTable([x, y]);
      const isOnMap = x > 0 && x < width && y > 0 && y < height && onTable(point);
      return isOnMap ? keptOnTable(drawnUp(pieces, point)) : [];
    };
    const drop = async (at) => {
      const places = placed(at);
      if (!places.length) return letGo();
      await announce(pieces[0]);
      setState({ inHand: pieces[0].id });
      setDown(places);
    };
    return pieces && { move: (at) => hold(placed(at)), drop, cancel: letGo };
  };
  const scroll = (from, to) => (bench.scrollLeft += from[0] - to[0]);
  listenForGestures(bench, { tap: (at) => bringOn(nameAt(at)), grab, move: scroll });
}

// A click with no `detail` comes from a key. The bench's gestures take the others.
export const benchButtons = () =>
  [...waiting()].map(([name, pieces]) =>
    button(
      [sideLabel(pieces[0].side, name), pieces.length > 1 && ` ×${pieces.length}`],
      (click) => click.detail || bringOn(name),
      {
        "data-bench": name,
        "aria-label": `Set down ${name}`,
      },
    ),
  );
