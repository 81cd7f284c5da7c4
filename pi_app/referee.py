"""The one queue of commands: from the page, the buttons, the automatic player and the table alike."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from pi_app.sitting import Sitting
from pi_app.storage.database import StorageError
from rules.play.commands import Order, SpendFate, Undo
from rules.play.corrections import RefusedError
from vision.live import LiveCamera, Snapshot
from web.situation import Situation

log = logging.getLogger(__name__)


class Referee:
    """Each of `listeners` hears of every new situation, on the queue's thread, and must be quick."""

    def __init__(self, sitting: Sitting, camera: LiveCamera) -> None:
        self.listeners: list[Callable[[Situation], None]] = []
        self._sitting, self._camera = sitting, camera
        self._snapshot, self._trouble = Snapshot(sitting.match.table), ""
        self._situation = self._survey()
        self._queue = ThreadPoolExecutor(1, "referee")
        self._stopped = threading.Event()
        self._watcher = threading.Thread(target=self._watch_table, name="table", daemon=True)

    def latest(self) -> Situation:
        return self._situation

    def start(self) -> None:
        self._queue.submit(self._announce).result()
        self._watcher.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._watcher.is_alive():
            self._watcher.join()
        self._queue.shutdown()

    def tell(self, command: Order, token: str, automatic: bool = False) -> Situation:
        """It returns once the step is stored. `token` names the state that the command was meant for."""
        return self._queue.submit(self._obey, command, token, automatic).result()

    def seat(self, open_game: Callable[[Sitting], Sitting]) -> Situation:
        """Put another game on the table. `open_game` is given the one that is there."""
        return self._queue.submit(self._seat, open_game).result()

    def _obey(self, command: Order, token: str, automatic: bool) -> Situation:
        if token != self._situation.token:
            raise RefusedError("The game had already moved on, so that did nothing.")
        seen = self._snapshot.tracked.positions
        if isinstance(command, Undo):
            self._sitting.undo(seen)
        elif isinstance(command, SpendFate):
            self._sitting.spend_fate(command, seen)
        else:
            self._sitting.obey(command, seen, undoable=not automatic)
        self._trouble = ""
        return self._announce()

    def _seat(self, open_game: Callable[[Sitting], Sitting]) -> Situation:
        if (sitting := open_game(self._sitting)) is self._sitting:
            return self._announce()
        self._sitting, self._trouble = sitting, ""
        self._snapshot = Snapshot(sitting.match.table, frame=self._snapshot.frame)
        situation = self._announce()
        self._camera.use(sitting.match.table, sitting.optics)
        return situation

    def _watch_table(self) -> None:
        """Snapshots that come while the queue is busy are skipped, never piled up."""
        snapshot: Snapshot | None = None
        while not self._stopped.is_set():
            last, snapshot = snapshot, self._camera.next(snapshot)
            if snapshot is not last or self._trouble:
                _report(self._queue.submit(self._see, snapshot))

    def _see(self, snapshot: Snapshot) -> None:
        if snapshot.table is not self._sitting.match.table:
            return
        last, self._snapshot = self._snapshot, snapshot
        moved = snapshot.tracked.positions != last.tracked.positions or self._trouble
        if moved and snapshot.health != "starting":
            try:
                self._sitting.look(snapshot.tracked.positions)
                self._trouble = ""
            except StorageError as error:
                self._trouble = str(error)
        if moved or _condition(snapshot) != _condition(last):
            self._announce()
        else:
            self._situation = self._survey()

    def _survey(self) -> Situation:
        sitting, saved = self._sitting, self._sitting.saved
        return Situation(
            game_id=saved.game,
            match=sitting.match,
            play=saved.play,
            snapshot=self._snapshot,
            log=sitting.log,
            can_undo=saved.undo_to is not None,
            trouble=self._trouble,
            characters=tuple(sitting.characters.values()),
            campaign_options=sitting.campaign_options,
            fate_offers=sitting.fate_offers(self._snapshot.tracked.positions),
            epoch=sitting.epoch,
        )

    def _announce(self) -> Situation:
        self._situation = situation = self._survey()
        for listener in self.listeners:
            listener(situation)
        return situation


def _condition(snapshot: Snapshot) -> object:
    tracked = snapshot.tracked
    return snapshot.health, snapshot.trouble, tracked.settled, tracked.problem, tracked.warnings


def _report(done: Future[None]) -> None:
    if error := done.exception():
        log.error("The table could not be taken in", exc_info=error)
