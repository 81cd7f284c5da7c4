"""Stores a half-played game of each kind, as the fixture of the game state's present version.

Run from the project's folder, while that version is unreleased: python -m scripts.state_fixture
"""

import tempfile
from contextlib import closing
from pathlib import Path

from pi_app.session.game_session import GameSession
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore, Setup
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.automatic.player import answer
from rules.play.engine.migrations import VERSION
from rules.table.positions import standing_at
from scripts.state_schema import SNAPSHOT, refuse_if_released

FIXTURE = SNAPSHOT.with_name(f"games-{VERSION}.sqlite3")
ANSWERS = 6


def main() -> None:
    refuse_if_released()
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder))) as database:
        for name, game in GAMES.items():
            session = GameSession.begin(GameStore(database), Setup(TableSource.example(name), seed=1), {}, "")
            session.observe(seen := standing_at(game.lay_out(session.match.table)))
            for _ in range(ANSWERS):
                assert session.state.question
                session.apply(answer(session.state.question), seen)
        FIXTURE.unlink(missing_ok=True)
        database.copy_to(FIXTURE)


if __name__ == "__main__":
    main()
