"""Missions: the markers, zones, scoring and measuring of a free game, changed while it is open and kept for later."""

from collections.abc import Callable, Iterator

from pi_app.session.game_session import GameSession
from pi_app.storage.files import Shelf
from pi_app.tables.forms import WAS, edited, form_of
from pi_app.tables.source import TableSource
from rules.table.errors import TablesightError
from rules.table.table_file import FREE_ONLY
from web.views.dashboard import layout_view
from web.views.table_report import Json

_OF_A_MISSION = (*FREE_ONLY, "objectives", "zones")
_OF_THE_TABLE = ("table", "terrain")


class Missions:
    """`source` gives the open game's table file, and `seat` puts a changed game on the table."""

    def __init__(
        self,
        shelf: Shelf,
        source: Callable[[], TableSource],
        seat: Callable[[Callable[[GameSession], GameSession]], None],
    ) -> None:
        self._shelf, self._source, self._seat = shelf, source, seat

    def view(self) -> Json:
        form = form_of(_free(self._source()))
        return {
            "form": {key: form.get(key, {}) for key in (*_OF_A_MISSION, *_OF_THE_TABLE)},
            "saved": list(self._saved()),
        }

    def preview(self, form: Json) -> Json:
        table = _with(self._source(), form).table()
        markers = [{"name": each.name, "at": each.at or each.goes_at} for each in table.objectives]
        return layout_view(table) | {"markers": markers, "reach": table.control.range}

    def play(self, form: Json) -> None:
        def revised(session: GameSession) -> GameSession:
            source = _with(session.setup.source, form)
            return session if source == session.setup.source else session.revised(source, "The mission has changed.")

        self._seat(revised)

    def save(self, name: str, form: Json) -> None:
        """Its file is a table file with no units, terrain or camera."""
        whole = form_of(_with(self._source(), form))
        kept = {key: _afresh(whole[key]) for key in _OF_A_MISSION if key in whole}
        blank = TableSource('version = 1\ngame = "free"\n\n[table]\nsize = "6x4ft"\n', name)
        ground = {key: value for key, value in whole["table"].items() if key != "pointers"}
        self._shelf.put(name, edited(blank, {"table": ground, **kept}).text)

    def _saved(self) -> Iterator[Json]:
        size = self._source().table().size
        for name, path in self._shelf.files().items():
            try:
                form, made_for = form_of(source := _free(TableSource.read(path))), source.table().size
                note = 'It was made for a table of {:.0f}×{:.0f}".'.format(*made_for) * (made_for != size)
                yield {"label": name, "note": note, "form": {key: _afresh(form.get(key, {})) for key in _OF_A_MISSION}}
            except TablesightError as error:
                yield {"label": name, "note": str(error)}


def _free(source: TableSource) -> TableSource:
    if source.table().game != "free":
        raise TablesightError("Missions are for free play. The other games bring their own scoring.")
    return source


def _afresh(section: Json | list[Json]) -> Json | list[Json]:
    return [entry | {WAS: None} for entry in section] if isinstance(section, list) else section


def _with(source: TableSource, form: Json) -> TableSource:
    changes = {key: value for key, value in form.items() if key in (*_OF_A_MISSION, *_OF_THE_TABLE)}
    return edited(source, {key: value for key, value in (form_of(_free(source)) | changes).items() if value != {}})
