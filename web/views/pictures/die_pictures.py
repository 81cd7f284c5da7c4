"""The pictures of thrown dice, each made once for all who look at it."""

import threading

from pi_app.session.snapshot import AppSnapshot
from rules.table.lengths import Point

_MOST_KEPT = 200


class DiePictures:
    """Keeps each die's picture, so that a hand which comes over the die later does not spoil it."""

    def __init__(self) -> None:
        self._kept: dict[tuple[int, str, Point], bytes] = {}
        self._lock = threading.Lock()

    def jpeg(self, snapshot: AppSnapshot, key: str) -> bytes | None:
        """The picture of a die that the open question shows, if the camera has had one."""
        die = next((die for die in snapshot.shown_dice if die.key == key), None)
        if not die:
            return None
        name, seen = (snapshot.game_id, key, die.at), snapshot.camera_snapshot
        with self._lock:
            if name in self._kept:
                return self._kept[name]
            if all(each.key != key for each in snapshot.state.table_dice.lying):
                return None  # it has been picked up, and Undo has brought its roll back
            picture = seen.die_picture(die.at, die.size)
            if picture and seen.tracked.dice and seen.tracked.dice.still:
                self._kept = dict([*self._kept.items(), (name, picture)][-_MOST_KEPT:])
            return picture
