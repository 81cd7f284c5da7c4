"""Looking back on stored games."""

from pi_app.session.record import Record
from pi_app.storage.games import GameStore
from rules.games.registry import GAMES
from rules.play.display.score_sheet import ScoreSheet
from rules.table.description import Table
from rules.table.errors import TablesightError


def record_of(store: GameStore, game: int) -> Record:
    """All that a replay or a report of this game needs."""
    summary, table = store.summary(game), store.setup(game).source.table()
    log, frames, sheet = store.log(game), store.replay_frames(game), score_sheet_of(store, game, table)
    rules = GAMES[table.game]
    title = table.rules.name or rules.title
    return Record(
        game, summary.title, summary.started, summary.progress, table, log, frames, sheet, title, rules.score_counts
    )


def score_counts_of(table: Table) -> str:
    """What the score of a game on this table counts, unless it is points."""
    return GAMES[table.game].score_counts


def score_sheet_of(store: GameStore, game: int, table: Table) -> ScoreSheet | None:
    """A stored game's score sheet, if its rules keep one."""
    rules = GAMES[table.game]
    try:
        return rules.score_sheet(store.load(game, rules).state.rules_state, table)
    except TablesightError:  # a game whose last step cannot be read still has its log to show
        return None
