"""Printing from the page."""

from collections.abc import Callable

from pi_app.session.snapshot import AppSnapshot
from pi_app.tables.station_table import StationTable
from rules.table.bases import Mount, parse_base, preset_mount
from rules.table.blocks import blocks
from rules.table.description import Piece, Table
from rules.table.errors import TablesightError
from rules.table.lengths import MM, parse_length
from web.routes.printing import BlockOrder, TableOrder
from web.views.table_report import Json


class Printing:
    """reportlab is loaded only when someone prints."""

    def __init__(self, own: StationTable, latest: Callable[[], AppSnapshot]) -> None:
        self._own, self._latest = own, latest

    def _table(self, which: str) -> Table:
        return self._own.read().table() if which == "file" else self._latest().match.table

    def choices(self) -> Json:
        return {"blocks": [(block[0], block[-1]) for block in blocks(self._table("now").dictionary)]}

    def table(self, order: TableOrder) -> bytes:
        from vision.printing.packs import chosen_parts, table_pack

        return table_pack(self._table(order.table), chosen_parts(order.parts), order.paper)

    def block(self, order: BlockOrder) -> bytes:
        from vision.printing.packs import block_pack

        dictionary = self._table("now").dictionary
        if not (block := next((block for block in blocks(dictionary) if order.first in block), None)):
            raise TablesightError(f"Tag {order.first} is in no owner's block.")
        try:
            base, height = parse_base(order.base), parse_length(order.height)
        except ValueError as error:
            raise TablesightError(str(error)) from None
        usual = preset_mount(order.mount, base, height)
        mount = Mount(order.size_mm * MM, usual.height, usual.offset) if order.size_mm else usual
        tags = range(order.first, min(order.first + order.count, block.stop))
        return block_pack(tags, Piece("", order.owner, None, base, mount), dictionary, order.paper)
