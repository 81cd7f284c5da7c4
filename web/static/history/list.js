// Past games, and their logs.

import { button, card, html, show, small, toast } from "../dom.js";
import { logRows } from "../panels/log.js";
import { requestJson, send } from "../server.js";

let { games } = await requestJson("/api/games");
const showError = (error) => toast(error.message);

async function toggleLog(game) {
  game.log = game.log ? null : (await requestJson(`/api/games/${game.id}/log`).catch(showError))?.log;
  draw();
}

// Another screen may have opened or deleted a game since the list was drawn.
async function catchUp() {
  ({ games } = await requestJson("/api/games").catch(() => ({ games })));
  draw();
}

async function reopen(game) {
  const seen = { open_game: games.find(({ open }) => open)?.id };
  if (await send(`/api/games/${game.id}/open`, seen)) return location.assign("/");
  await catchUp();
}

async function remove(game) {
  if (!confirm(`Delete ${game.title} for good?`)) return;
  if (!(await send(`/api/games/${game.id}/delete`))) return catchUp();
  games = games.filter((each) => each !== game);
  draw();
}

function gameCard(game) {
  const when = new Date(game.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return card(
    game.title,
    html("p", {}, game.standing, game.standing && html("br"), small(game.open ? `${when} · on the table now` : when)),
    html(
      "div",
      { class: "line wrap" },
      html("a", { class: "button", href: `/games/${game.id}` }, "Report"),
      button("Log", () => toggleLog(game), { "aria-expanded": `${Boolean(game.log)}` }),
      !game.open && [button("Reopen", () => reopen(game)), button("Delete", () => remove(game))],
    ),
    game.log && logRows(game.log),
  );
}

const draw = () => show(document.getElementById("page"), games.map(gameCard));
draw();
