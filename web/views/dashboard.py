"""Keeping every open page up to date with the game."""

from dataclasses import replace

from pi_app.session.snapshot import AppSnapshot
from rules.play.display.marks import Counter
from rules.table.description import Table
from web.stream import EventStream
from web.views.game import game_view
from web.views.layout import layout_view
from web.views.live import live_view


class DashboardFeed:
    """Posts each snapshot to the event stream, with the layout only when the table has changed.

    The counters of two real armies are nearly all of the game's news, so the split stream has them apart.
    """

    def __init__(self, stream: EventStream) -> None:
        self._stream = stream
        self._table: Table | None = None
        self._counters: tuple[Counter, ...] | None = None

    def follow_game(self, snapshot: AppSnapshot) -> None:
        table, game = snapshot.view.table, game_view(snapshot)
        layout = {} if table is self._table else {"layout": layout_view(table)}
        counters = {} if game.scene.counters == self._counters else {"counters": game.scene.counters}
        split = {"game": replace(game, scene=replace(game.scene, counters=())), **counters}
        self._stream.post(split, **layout, live=live_view(snapshot), game=game)
        self._table, self._counters = table, game.scene.counters
