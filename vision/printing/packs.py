"""What goes into a PDF: everything for a table, or one owner's block of tags."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from rules.table.bases import Mount, parse_base
from rules.table.blocks import OBJECTIVES, TERRAIN, spares, unused
from rules.table.description import Piece, Table
from rules.table.errors import TablesightError
from rules.table.lengths import MM
from rules.table.words import one_of
from vision.printing import cutouts, guides
from vision.printing.sheets import HEIGHT, WIDTH, Cutout, Pen

PARTS = ("anchors", "objectives", "pointers", "models", "spares", "terrain", "guide", "board")
_SPARES_EACH = 4
_CUT = "Cut on the solid lines and fold on the dashed. Each arrow points forward."
_DISC = Piece("", "", None, parse_base("40mm"), Mount(20 * MM, 2 * MM))


def chosen_parts(typed: str) -> Collection[str]:
    try:
        return [one_of(part, PARTS, "part") for part in re.split(r"[,;\s]+", typed) if part] or PARTS
    except ValueError as error:
        raise TablesightError(str(error)) from None


def table_pack(table: Table, parts: Collection[str] = PARTS, paper: str = "a4") -> bytes:
    """The PDF of these parts for a table."""
    pen, dictionary = Pen(paper, table.dictionary), table.dictionary
    models = [(model, model.tag) for unit in table.units for model in unit.models if model.tag is not None]
    if "anchors" in parts:
        guides.placing_guide(pen, table)
        _lay(
            pen,
            "Anchors",
            "Cut on the solid lines.",
            [cutouts.anchor_card(a, a.tag, table.size, dictionary) for a in table.anchors],
        )
    if "objectives" in parts:
        discs = [cutouts.disc(each, each.tag, dictionary) for each in table.objectives if each.tag is not None]
        discs += [
            cutouts.disc(replace(_DISC, name="spare"), tag, dictionary)
            for tag in unused(table, OBJECTIVES)[: 6 - len(discs) % 6]
        ]
        _lay(pen, "Objectives", "Stick each disc on a base or a coin.", discs)
    if "pointers" in parts and table.pointers:
        arrows = [cutouts.pointer(each, each.tag or 0, dictionary) for each in table.pointers]
        _lay(pen, "Pointers", "Lay one flat, with its tip where you want to measure to.", arrows)
    if "models" in parts:
        strips = [cutouts.mount(model, tag, dictionary) for model, tag in models]
        _lay(pen, "Models", _CUT, sorted(strips, key=lambda strip: -round(strip.height)))
    if "spares" in parts:
        _lay(pen, "Spares", f"{_CUT} To use one, give the model its number on the Fix tab.", _spares(table))
    if "terrain" in parts:
        cards = [cutouts.card(each.name, each.tag or 0, each.mount.size / MM, dictionary) for each in table.landmarks]
        cards += [cutouts.card("terrain", tag, 20, dictionary) for tag in unused(table, TERRAIN)[:6]]
        _lay(pen, "Terrain (optional)", "A tagged piece is drawn once, and then found wherever it is put down.", cards)
    if "guide" in parts:
        guides.fitting_guide(pen)
    if "board" in parts:
        guides.calibration_board(pen)
    return pen.finished()


def block_pack(tags: Sequence[int], like: Piece, dictionary: str, paper: str = "a4", note: str = "") -> bytes:
    """Mounts for models that are in no unit yet, all labelled with the name of `like`, under any `note`."""
    pen = Pen(paper, dictionary)
    _lay(pen, f"Tags {tags[0]} to {tags[-1]}", note + _CUT, [cutouts.mount(like, tag, dictionary) for tag in tags])
    guides.fitting_guide(pen)
    return pen.finished()


def _spares(table: Table) -> list[Cutout]:
    """A few spare mounts for each side, with at least one for each way that its tags are mounted."""
    kinds = {
        side: list({(m.mount, m.base.depth): m for u in table.units if u.side == side for m in u.models}.values())
        for side in table.sides
    }
    tags = spares(table, max([_SPARES_EACH, *map(len, kinds.values())]))
    return [
        cutouts.mount(replace(like, name=f"{table.side_name(side)} spare, {like.base}"), tag, table.dictionary)
        for side in table.sides
        for tag, like in zip(tags[side], kinds[side] * len(tags[side]), strict=False)
    ]


def _lay(pen: Pen, title: str, note: str, things: Sequence[Cutout]) -> None:
    if any(thing.width > WIDTH or thing.height > HEIGHT for thing in things):
        raise TablesightError(
            f"{title}: one is too large for a page, which holds {WIDTH:.0f} mm. Make its size smaller."
        )
    pen.lay_out(title, note, things)
