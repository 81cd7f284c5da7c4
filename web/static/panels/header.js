// What is always on screen: the score, the camera's state, and anything that is wrong.

import { tell } from "../commands.js";
import { button, grow, html, small } from "../dom.js";
import { inLivery, state } from "../state.js";

export function score() {
  const { objectives } = state.live;
  const held = (side) =>
    state.game.scene.score?.[side.name] ?? objectives.filter((objective) => objective.held_by === side.name).length;
  const count = (side) =>
    html("span", { "data-side": side.name }, inLivery(side), " ", html("span", { class: "number" }, held(side)));
  if (!objectives.length && !state.game.scene.score) return html("b", {}, state.game.title);
  const doubt = objectives.some((objective) => objective.holder_in_doubt);
  return [state.layout.sides.map(count), doubt && small(html("span", { class: "warn" }, "close call"))];
}

export function status() {
  const { kind, label } = state.inContact ? state.live.camera : { kind: "offline", label: "No connection" };
  return html("span", { class: ["pill", kind] }, label);
}

export function notices() {
  const { live, game } = state;
  const grave = [
    !state.inContact && "Tablesight cannot be reached, so this may be out of date. It will catch up by itself.",
    game.trouble,
    live.camera.kind !== "ended" && state.pieces.size > 0 && live.camera.detail,
  ];
  const mild = [live.camera.kind === "ended" && live.camera.detail, ...live.warnings, ...game.scene.warnings];
  const notice = (classes) => (text) => text && html("p", { class: classes }, text);
  return [grave.map(notice("notice grave")), mild.map(notice("notice")), live.lurkers.slice(0, 1).map(lurker)];
}

function lurker({ id, under, at }) {
  const place = (where) => () => tell({ do: "place", piece: id, at: where });
  return html(
    "div",
    { class: "notice line" },
    grow(`${state.pieces.get(id).name} has vanished. Is it under ${under}?`),
    button("Yes", place(at)),
    button("No", place(null)),
  );
}
