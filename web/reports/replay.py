"""A stored game as its replay page gets it.

The reply has the game's `id`, `title`, `standing`, `score_counts`, `layout`, `sheet` and `frames`. Each is a
`ReplayFrame` with the step's `log`, and only the `places` that changed, with null for a piece that has left. It is put
together from the stored JSON, since making a typed value of each step, only to write it out again, takes ten times as
long.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from pydantic_core import from_json, to_json

from pi_app.session.history import score_counts_of, score_sheet_of
from pi_app.session.record import endings, with_terrain_at
from pi_app.storage.games import GameStore
from pi_app.storage.replays import PackedStep, ReplayStore
from rules.play.display.rulebook import CITATION
from rules.play.engine.events import Event
from rules.play.engine.migrations import Stored
from rules.table.description import Table
from web.encoding import json_text
from web.views.citations import Citations
from web.views.layout import layout_view

Placings = Mapping[str, Sequence[float]]  # each piece's x, y and heading


def replay_json(store: GameStore, replays: ReplayStore, game: int) -> bytes:
    summary, table, steps = store.summary(game), store.setup(game).source.table(), replays.steps(game)
    # A frame is often the same as the last, as after most rolls. After the end, a step needs three.
    unpacked = lru_cache(maxsize=3)(partial(replays.unpacked, game))
    citations = Citations(table)
    frames: list[bytes] = []
    before: Placings = {}
    last_seen: dict[str, Sequence[float]] = {}
    for step, frame in zip(steps, _frames_shown(steps, unpacked), strict=True):
        places = frame["places"]
        changes = {} if places is before else _changes(table, before, places)
        stage = frame["stage"] if step.kinds[0] == "stage" else frame["began"]
        log = [
            _extended(_uncited(event, citations), b'"step":%d,"undone":false' % step.number) for event in step.events
        ]
        frames.append(_extended(to_json(frame | {"stage": stage, "places": changes}), _array(b"log", log)))
        if changes:
            last_seen |= places
        before = places
    layout = layout_view(with_terrain_at(table, last_seen))
    about = {"id": game, "title": summary.title, "standing": summary.progress}
    scoring = {"score_counts": score_counts_of(table), "sheet": score_sheet_of(store, game, table)}
    heading = json_text({**about, **scoring, "layout": layout})
    return _extended(heading.encode(), _array(b"frames", frames))


def _frames_shown(steps: Sequence[PackedStep], unpacked: Callable[[bytes], Stored]) -> Iterator[Stored]:
    for step, ending in zip(steps, endings(step.types for step in steps), strict=True):
        frame = unpacked(step.frame)
        if ending:
            table, score = (unpacked(steps[each].frame) for each in ending)
            frame = table | {"score": score["score"], "began": frame["began"]}
        yield frame


def _uncited(event: bytes, citations: Citations) -> bytes:
    """A stored event, with any rule numbers in its text moved to its `rules`."""
    if not CITATION.search(event.decode()):
        return event
    stored = from_json(event)
    shown = citations.event(Event(stored["text"], tuple(stored["rules"]), type=stored["type"]))
    return to_json(stored | {"text": shown.text, "rules": shown.rules})


def _changes(table: Table, before: Placings, after: Placings) -> dict[str, Sequence[float] | None]:
    moved = [piece for piece, at in after.items() if at != before.get(piece)]
    left = sorted(before.keys() - after.keys())
    return {piece: after.get(piece) for piece in moved + left if piece in table.pieces}


def _extended(json_object: bytes, members: bytes) -> bytes:
    """A JSON object that is not empty, with more members."""
    return b"%s,%s}" % (json_object[:-1], members)


def _array(key: bytes, items: Sequence[bytes]) -> bytes:
    return b'"%s":[%s]' % (key, b",".join(items))
