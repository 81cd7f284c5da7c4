"""A stored game as its replay page gets it."""

from dataclasses import asdict

from pi_app.session.record import Record
from web.views.layout import layout_view
from web.views.log import log_lines
from web.views.table_report import Json


def replay_view(record: Record) -> Json:
    """Each frame has only the places that have changed, with null for a piece that has left."""
    frames, before = [], dict[str, tuple[float, float, float]]()
    for beat in record.beats:
        places = {piece: at for piece, at in beat.still.places.items() if piece in record.table.pieces}
        changes = dict.fromkeys(before.keys() - places.keys()) | {
            k: at for k, at in places.items() if before.get(k) != at
        }
        stage = beat.still.stage if beat.events[0].kind == "stage" else beat.still.began
        frames.append(asdict(beat.still) | {"stage": stage, "places": changes, "log": log_lines(beat.entries)})
        before = places
    told = {"id": record.id, "title": record.title, "standing": record.standing}
    return told | {"layout": layout_view(record.table), "frames": frames}
