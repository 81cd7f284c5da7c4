"""Keeping every open page up to date with the game."""

from pi_app.session.snapshot import AppSnapshot
from rules.table.description import Table
from web.stream import EventStream
from web.views.game import game_view
from web.views.layout import layout_view
from web.views.live import live_view


class DashboardFeed:
    """Posts each snapshot to the event stream, with the layout only when the table has changed."""

    def __init__(self, stream: EventStream) -> None:
        self._stream = stream
        self._table: Table | None = None

    def follow_game(self, snapshot: AppSnapshot) -> None:
        table = snapshot.view.table
        layout = {} if table is self._table else {"layout": layout_view(table)}
        self._stream.post(**layout, live=live_view(snapshot), game=game_view(snapshot))
        self._table = table
