"""The one queue of commands: from the page, the buttons, the automatic player and the table alike."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from pi_app.session.game_session import GameSession
from pi_app.session.snapshot import AppSnapshot
from pi_app.storage.database import StorageError
from rules.play.engine.commands import Order, SpendFate, Undo
from rules.play.overrides.corrections import RefusedError
from vision.live import CameraSnapshot, LiveCamera

log = logging.getLogger(__name__)


class CommandQueue:
    """Each of `listeners` hears of every new situation, on the queue's thread, and must be quick."""

    def __init__(self, session: GameSession, camera: LiveCamera) -> None:
        self.listeners: list[Callable[[AppSnapshot], None]] = []
        self._session, self._camera = session, camera
        self._camera_snapshot, self._trouble = CameraSnapshot(session.match.table), ""
        self._snapshot = self._survey()
        self._thread = ThreadPoolExecutor(1, "referee")
        self._stopped = threading.Event()
        self._watcher = threading.Thread(target=self._watch_table, name="table", daemon=True)

    def latest(self) -> AppSnapshot:
        return self._snapshot

    def start(self) -> None:
        self._thread.submit(self._announce).result()
        self._watcher.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._watcher.is_alive():
            self._watcher.join()
        self._thread.shutdown()

    def tell(self, command: Order, token: str, automatic: bool = False) -> AppSnapshot:
        """It returns once the step is stored. `token` names the state that the command was meant for."""
        return self._thread.submit(self._obey, command, token, automatic).result()

    def seat(self, open_game: Callable[[GameSession], GameSession]) -> AppSnapshot:
        """Put another game on the table. `open_game` is given the one that is there."""
        return self._thread.submit(self._seat, open_game).result()

    def _obey(self, command: Order, token: str, automatic: bool) -> AppSnapshot:
        if token != self._snapshot.token:
            raise RefusedError("The game had already moved on, so that did nothing.")
        seen = self._camera_snapshot.tracked.positions
        if isinstance(command, Undo):
            self._session.undo(seen)
        elif isinstance(command, SpendFate):
            self._session.spend_fate(command, seen)
        else:
            self._session.obey(command, seen, undoable=not automatic)
        self._trouble = ""
        return self._announce()

    def _seat(self, open_game: Callable[[GameSession], GameSession]) -> AppSnapshot:
        if (session := open_game(self._session)) is self._session:
            return self._announce()
        self._session, self._trouble = session, ""
        self._camera_snapshot = CameraSnapshot(session.match.table, frame=self._camera_snapshot.frame)
        snapshot = self._announce()
        self._camera.use(session.match.table, session.optics)
        return snapshot

    def _watch_table(self) -> None:
        """Snapshots that come while the queue is busy are skipped, never piled up."""
        camera_snapshot: CameraSnapshot | None = None
        while not self._stopped.is_set():
            last, camera_snapshot = camera_snapshot, self._camera.next(camera_snapshot)
            if camera_snapshot is not last or self._trouble:
                _report(self._thread.submit(self._see, camera_snapshot))

    def _see(self, camera_snapshot: CameraSnapshot) -> None:
        if camera_snapshot.table is not self._session.match.table:
            return
        last, self._camera_snapshot = self._camera_snapshot, camera_snapshot
        moved = camera_snapshot.tracked.positions != last.tracked.positions or self._trouble
        if moved and camera_snapshot.health != "starting":
            try:
                self._session.look(camera_snapshot.tracked.positions)
                self._trouble = ""
            except StorageError as error:
                self._trouble = str(error)
        if moved or _condition(camera_snapshot) != _condition(last):
            self._announce()
        else:
            self._snapshot = self._survey()

    def _survey(self) -> AppSnapshot:
        session, saved = self._session, self._session.saved
        return AppSnapshot(
            game_id=saved.game,
            match=session.match,
            state=saved.state,
            camera_snapshot=self._camera_snapshot,
            log=session.log,
            can_undo=saved.undo_to is not None,
            trouble=self._trouble,
            characters=tuple(session.characters.values()),
            campaign_options=session.campaign_options,
            fate_offers=session.fate_offers(self._camera_snapshot.tracked.positions),
            epoch=session.epoch,
        )

    def _announce(self) -> AppSnapshot:
        self._snapshot = snapshot = self._survey()
        for listener in self.listeners:
            listener(snapshot)
        return snapshot


def _condition(camera_snapshot: CameraSnapshot) -> object:
    tracked = camera_snapshot.tracked
    return camera_snapshot.health, camera_snapshot.trouble, tracked.settled, tracked.problem, tracked.warnings


def _report(done: Future[None]) -> None:
    if error := done.exception():
        log.error("The table could not be taken in", exc_info=error)
