"""Looking back on stored games."""

from pi_app.session.record import Record
from pi_app.storage.games import GameStore


def record_of(store: GameStore, game: int) -> Record:
    """All that a replay or a report of this game needs."""
    summary, table = store.summary(game), store.setup(game).source.table()
    return Record(
        game, summary.title, summary.started, summary.progress, table, store.log(game), store.replay_frames(game)
    )
