"""The wiring of `tablesight serve` and `tablesight demo`."""

import hashlib
import logging
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from flask import Blueprint

from pi_app.cameras import camera_opener
from pi_app.demo_table import DemoTable
from pi_app.referee import Referee
from pi_app.server import address_of, announce, listen, serve_until_stopped
from pi_app.sitting import Sitting
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore, Setup
from pi_app.tables import TableSource
from vision.frames import Source
from vision.live import LiveCamera
from web.app import create_app
from web.bulletin import Bulletin
from web.routes.commands import commands
from web.routes.demo import demo
from web.routes.measuring import measuring
from web.routes.news import news
from web.routes.pages import pages
from web.screens import Screens

_FIRST_LOOK = 8.0  # seconds to wait for the first picture, so that the page opens on a measured table


@dataclass(frozen=True)
class Listening:
    host: str
    port: int
    names: Sequence[str] = ()


def run_serve(table: Path | None, camera: str, data: Path | None, listening: Listening) -> None:
    source = TableSource.read(table) if table else None
    open_source = camera_opener(camera)
    with ExitStack() as running:
        store = _open_store(running, data or platformdirs.user_data_path("tablesight"))
        sitting = _first_sitting(store, source)
        _run(running, sitting, open_source, Bulletin(), [], listening)


def run_demo(game: str, data: Path | None, listening: Listening) -> None:
    with ExitStack() as running:
        store = _open_store(running, data or Path(running.enter_context(tempfile.TemporaryDirectory())))
        sitting = _first_sitting(store, TableSource.example(game))
        table, bulletin = DemoTable(sitting), Bulletin()
        bulletin.post(demo={})
        _run(running, sitting, lambda: table.camera, bulletin, [demo(table)], listening)


def _open_store(running: ExitStack, folder: Path) -> GameStore:
    database = Database(folder)
    running.callback(database.close)
    return GameStore(database)


def _first_sitting(store: GameStore, source: TableSource | None) -> Sitting:
    """The game that was last open. With a table named, the last of those opened under the same table."""
    origin = hashlib.sha256(repr(source.table()).encode()).hexdigest() if source else None
    if game := store.last_opened(origin):
        return Sitting.resume(store, game)
    return Sitting.begin(store, Setup(source or TableSource.example("free")), {}, origin or "")


def _run(
    running: ExitStack,
    sitting: Sitting,
    open_source: Callable[[], Source],
    bulletin: Bulletin,
    more: Sequence[Blueprint],
    listening: Listening,
) -> None:
    logging.basicConfig(format="%(levelname)s: %(message)s")
    camera = LiveCamera(open_source, sitting.match.table, sitting.optics)
    referee = Referee(sitting, camera)
    referee.listeners.append(Screens(bulletin).show)
    app = create_app(
        [pages(), news(bulletin), measuring(referee.latest), commands(referee.tell), *more], listening.names
    )
    server = listen(app, listening.host, listening.port)
    for stop in (camera.stop, referee.stop, server.stop, bulletin.close):
        running.callback(stop)
    camera.start()
    referee.start()
    patience = time.monotonic() + _FIRST_LOOK
    while referee.latest().snapshot.health == "starting" and time.monotonic() < patience:
        time.sleep(0.02)
    announce(address_of(server))
    serve_until_stopped(server)
