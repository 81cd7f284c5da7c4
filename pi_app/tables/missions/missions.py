"""Missions: the markers, zones, scoring and measuring of a free game, changed while it is open and kept for later."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pi_app.storage.files import TomlFolder
from pi_app.tables.forms import Form, as_new, edited, form_of
from pi_app.tables.missions.terrain import terrain_to_save, terrain_under
from pi_app.tables.source import TableSource
from rules.play.standard_deployments import standard_deployments
from rules.table.description import Table
from rules.table.errors import TablesightError, without_folders
from rules.table.lengths import Point
from rules.table.table_file import FREE_ONLY

_OF_A_MISSION = (*(key for key in FREE_ONLY if key != "rules"), "objectives", "zones")
_OF_THE_TABLE = ("table", "terrain")
_ROUNDING = 0.02  # inches


@dataclass(frozen=True)
class SavedMission:
    """A mission that the page offers. One that cannot be read has no `form`, and its `note` says why."""

    label: str
    note: str
    form: Form | None = None


@dataclass(frozen=True)
class MissionPage:
    """A table's mission as a form, and the saved ones that may replace it."""

    form: Form
    saved: list[SavedMission]
    revision: str  # names the game and its table as they were read


def mission_revision(game: int, source: TableSource) -> str:
    return f"{game}.{source.revision}"


def mission_page(game: int, source: TableSource, folder: TomlFolder) -> MissionPage:
    form = form_of(_free(source))
    return MissionPage(
        {key: form.get(key, {}) for key in (*_OF_A_MISSION, *_OF_THE_TABLE)},
        list(_saved(source, folder)),
        mission_revision(game, source),
    )


def with_mission(source: TableSource, form: Form) -> TableSource:
    changes = {key: value for key, value in form.items() if key in (*_OF_A_MISSION, *_OF_THE_TABLE)}
    return edited(source, {key: value for key, value in (form_of(_free(source)) | changes).items() if value != {}})


def save_mission(folder: TomlFolder, name: str, source: TableSource, replace: bool) -> None:
    """Keep a table's mission, as a table file with no units or camera. Its terrain is there for the sight ticks."""
    whole = form_of(source)
    kept = {key: as_new(whole[key]) for key in _OF_A_MISSION if key in whole}
    for line in whole.get("mission", {}).get("lines", ()):
        if side := source.table().side_called(str(line.get("side", ""))):
            line["side"] = source.table().place_of(side) or line["side"]  # so that it suits any armies
    blank = TableSource('version = 1\ngame = "free"\n\n[table]\nsize = "6x4ft"\n', name)
    # An empty list says that it uses no pointers. A mission that leaves the key out says nothing of them.
    ground = {"table": {"pointers": []} | whole["table"], "terrain": terrain_to_save(source)}
    if any(line.scored == "phase" for line in source.table().mission.scoring_lines):
        kept["rules"] = {"order": whole["rules"]["order"]}  # the file is no table without the phases that it names
    folder.put(name, edited(blank, ground | kept).text, replace)


def _saved(table: TableSource, folder: TomlFolder) -> Iterator[SavedMission]:
    for name, path in folder.files().items():
        try:
            yield _fitted(name, _free(TableSource.read(path)), table)
        except TablesightError as error:
            yield SavedMission(name, without_folders(error))


def _fitted(name: str, mission: TableSource, table: TableSource) -> SavedMission:
    """A saved mission as a form for this table. The table's own terrain stays, and takes the mission's settings."""
    saved, (width, depth), notes = form_of(mission), mission.table().size, []
    form = {key: as_new(saved.get(key, {})) for key in _OF_A_MISSION}
    if (width, depth) != table.table().size:
        notes.append(f'It was made for a table of {width:.0f}×{depth:.0f}".')
        if deployment := _stretch_deployment(form, mission.table(), table.table().size):
            notes.append(f"Its deployment, {deployment}, is stretched to this one.")
    if "pointers" in saved["table"]:
        form["table"] = form_of(table)["table"] | {"pointers": saved["table"]["pointers"]}
    form["terrain"], note = terrain_under(mission, table)
    return SavedMission(name, " ".join([*notes, note]).strip(), form)


def _stretch_deployment(form: Form, saved: Table, size: Point) -> str | None:
    """Redraw a saved mission's standard deployment for a table of this `size`, and name it. Its own places stay."""
    outlines = {zone.name: zone.outline for zone in saved.zones}
    for old, new in zip(standard_deployments(saved.size), standard_deployments(size), strict=True):
        if all(_coincide(corners, outlines.get(name, ())) for name, corners in old.zones.items()):
            for zone, entry in zip(saved.zones, form["zones"], strict=True):
                if zone.name in new.zones:
                    entry["outline"] = [_typed(corner) for corner in new.zones[zone.name]]
            for marker, entry in zip(saved.objectives, form["objectives"], strict=True):
                for name, place in old.markers.items():
                    if (at := marker.at or marker.goes_at) and _coincide([at], [place]):
                        entry["at" if marker.at else "goes_at"] = _typed(new.markers[name])
            return new.name
    return None


def _coincide(points: Sequence[Point], others: Sequence[Point]) -> bool:
    return len(points) == len(others) and all(math.dist(a, b) < _ROUNDING for a, b in zip(points, others, strict=True))


def _typed(point: Point) -> list[str]:
    return [f"{length:g}in" for length in point]


def _free(source: TableSource) -> TableSource:
    if source.table().game != "free":
        raise TablesightError("Missions are for free play. The other games bring their own scoring.")
    return source
