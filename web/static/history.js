// Past games, and their logs.

import { button, card, grow, html, show, small, toast } from "./dom.js";
import { logRows } from "./panels/log.js";
import { ask } from "./server.js";

const { games } = await ask("/api/games");
const complain = (error) => toast(error.message);

async function toggleLog(game) {
  game.log = game.log ? null : (await ask(`/api/games/${game.id}/log`).catch(complain))?.log;
  draw();
}

const reopen = (game) => ask(`/api/games/${game.id}/open`, {}).then(() => location.assign("/"), complain);

function gameCard(game) {
  const when = new Date(game.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return card(
    game.title,
    html(
      "div",
      { class: "line wrap" },
      grow(game.standing, game.standing && html("br"), small(game.open ? `${when} · on the table now` : when)),
      button("Log", () => toggleLog(game), { "aria-expanded": `${Boolean(game.log)}` }),
      !game.open && button("Reopen", () => reopen(game)),
    ),
    game.log && logRows(game.log),
  );
}

const draw = () => show(document.getElementById("page"), games.map(gameCard));
draw();
