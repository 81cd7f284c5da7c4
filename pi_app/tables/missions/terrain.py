"""What a mission says of each piece of terrain, such as whether it blocks sight, and fitting that to another table."""

from pi_app.tables.forms import WAS, Form, form_of
from pi_app.tables.source import TableSource
from rules.table.terrain import Terrain
from rules.table.words import listed

_OF_ITS_TAG = ("tag", "mount", "at", "heading")
# Every other key of a piece is the mission's, so a new one is kept with no change here.
_OF_THE_PIECE = (WAS, "name", "kind", "height", "outline", "floors", "cover", *_OF_ITS_TAG)
_MOST_NAMED = 4


def terrain_to_save(source: TableSource) -> list[Form]:
    """A table's terrain without its tags, which a mission has no use for."""
    return [
        {key: entry[key] for key in entry if key not in (WAS, *_OF_ITS_TAG)} for entry in form_of(source)["terrain"]
    ]


def terrain_under(mission: TableSource, table: TableSource) -> tuple[list[Form], str]:
    """A table's terrain with a saved mission's settings, and a note of what could not be matched.

    A piece takes those of its namesake. Failing that, it takes the sight tick that all saved pieces of its kind share,
    or else keeps its own, and it is no objective.
    """
    saved = list(zip(mission.table().terrain, form_of(mission)["terrain"], strict=True))
    unused, entries, unmatched = list(saved), [], []
    for piece, entry in zip(table.table().terrain, form_of(table)["terrain"], strict=True):
        namesakes = [each for each in unused if _identity(each[0]) == _identity(piece)]
        ticks = {_is_ticked(other) for other, _ in saved if other.kind == piece.kind}
        plain = {key: value for key, value in entry.items() if key in _OF_THE_PIECE}
        as_ticked = plain | {"blocks_sight": entry.get("blocks_sight")}
        if namesakes:
            unused.remove(twin := next((each for each in namesakes if each[0].outline == piece.outline), namesakes[0]))
            entries.append(plain | _settings(twin[1]))
        elif len(ticks) == 1:
            entries.append(as_ticked if _is_ticked(piece) in ticks else plain | {"blocks_sight": ticks.pop()})
        else:
            entries.append(as_ticked)
            unmatched.append(piece.name)
    notes = []
    if lacking := [piece.name for piece, entry in unused if _settings(entry).keys() - {"blocks_sight"}]:
        notes.append(f"It uses terrain that this table lacks: {_some(lacking)}.")
    if saved and unmatched:
        notes.append(f"It was saved with other terrain, so check the sight ticks of {_some(unmatched)}.")
    return entries, " ".join(notes)


def _identity(piece: Terrain) -> tuple[str, str]:
    return piece.name.casefold(), piece.kind


def _is_ticked(piece: Terrain) -> bool:
    return piece.blocks_sight if piece.opaque is None else piece.opaque


def _settings(entry: Form) -> Form:
    return {key: value for key, value in entry.items() if key not in _OF_THE_PIECE and (value or key == "blocks_sight")}


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= _MOST_NAMED else [*names[:3], f"{len(names) - 3} more"])
