"""The `autoplay` command: the app plays both sides of a game."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.automatic.player import play_out
from rules.play.chance.dice import seeded
from rules.play.engine.match import Match
from rules.table.errors import TablesightError
from rules.table.words import quoted, tidy


def run(
    game: str, seed: int | None, table_path: Path | None, options: Sequence[str], gentle: Sequence[str], as_json: bool
) -> None:
    table = (TableSource.read(table_path) if table_path else TableSource.example(game)).table()
    if not (rules := GAMES[table.game]).has_rules:
        playable = ", ".join(name for name, each in GAMES.items() if each.has_rules)
        raise TablesightError(f'"{table.game}" has no rules to play. Choose one of: {playable}.')
    chosen = {name: value if equals else True for name, equals, value in (option.partition("=") for option in options)}
    sides = tuple(tidy(side).lower() for side in gentle)
    if (unknown := next((side for side in sides if side not in table.sides), None)) is not None:
        raise TablesightError(f"No side is called {quoted(unknown)}. Choose from: {', '.join(table.sides)}.")
    dice_source = seeded(secrets.randbits(32) if seed is None else seed)
    for view, events in play_out(Match(rules, table), chosen, dice_source, sides):
        for event in events:
            line: dict[str, object] = {"text": event.text, "rules": event.rules, "kind": event.kind, "side": event.side}
            if event.faces:
                line["dice"] = event.faces
            if event.cards:
                line["cards"] = event.cards
            if view.state.outcome and event.kind == "end":
                line["winner"] = view.state.outcome.winner
            print(
                json.dumps(line)
                if as_json
                else f"{'' if event.kind == 'stage' else '  '}{event.text} [{', '.join(event.rules)}]"
            )
