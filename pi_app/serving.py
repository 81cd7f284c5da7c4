"""The wiring of `tablesight serve` and `tablesight demo`."""

import hashlib
import logging
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from cheroot.wsgi import Server

from pi_app.buttons.pins import NoPinsError, Panel, Pins
from pi_app.buttons.remote import Remote
from pi_app.cameras import camera_opener
from pi_app.demo_table import DemoTable
from pi_app.lobby import Lobby
from pi_app.opponent import Opponent
from pi_app.referee import Referee
from pi_app.server import listen
from pi_app.sitting import Sitting
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore, Setup
from pi_app.tables import TableSource
from vision.frames import Source
from vision.live import LiveCamera
from web.app import create_app
from web.bulletin import Bulletin
from web.routes.buttons import buttons
from web.routes.commands import commands
from web.routes.demo import demo
from web.routes.history import history
from web.routes.measuring import measuring
from web.routes.news import news
from web.routes.pages import pages
from web.routes.setup import setup
from web.screens import Screens

_FIRST_LOOK = 8.0  # seconds to wait for the first picture, so that the page opens on a measured table


@dataclass(frozen=True)
class Settings:
    """What `serve` and `demo` share."""

    host: str
    port: int
    names: Sequence[str] = ()
    data: Path | None = None
    pins: Pins | None = None


@contextmanager
def real_station(file: Path | None, camera: str, settings: Settings) -> Iterator[Server]:
    source = TableSource.read(file) if file else None
    open_source = camera_opener(camera)
    with ExitStack() as running:
        store = _open_store(running, settings.data or platformdirs.user_data_path("tablesight"))
        yield _wire(running, store, *_first_sitting(store, source), file, open_source, settings)


@contextmanager
def demo_station(game: str, settings: Settings) -> Iterator[Server]:
    with ExitStack() as running:
        store = _open_store(running, settings.data or Path(running.enter_context(tempfile.TemporaryDirectory())))
        sitting, origin = _first_sitting(store, TableSource.example(game))
        yield _wire(running, store, sitting, origin, None, DemoTable(sitting), settings)


def _open_store(running: ExitStack, folder: Path) -> GameStore:
    database = Database(folder)
    running.callback(database.close)
    return GameStore(database)


def _first_sitting(store: GameStore, source: TableSource | None) -> tuple[Sitting, str]:
    """The game that was last open. With a table named, the last of those opened under the same table."""
    origin = hashlib.sha256(repr(source.table()).encode()).hexdigest() if source else ""
    if game := store.last_opened(origin or None):
        return Sitting.resume(store, game), origin
    return Sitting.begin(store, Setup(source or TableSource.example("free")), {}, origin), origin


def _wire(
    running: ExitStack,
    store: GameStore,
    sitting: Sitting,
    origin: str,
    file: Path | None,
    seen_through: Callable[[], Source] | DemoTable,
    settings: Settings,
) -> Server:
    logging.basicConfig(format="%(levelname)s: %(message)s")
    simulated = seen_through if isinstance(seen_through, DemoTable) else None
    open_source = seen_through.open_camera if isinstance(seen_through, DemoTable) else seen_through
    camera, bulletin = LiveCamera(open_source, sitting.match.table, sitting.optics), Bulletin()
    referee = Referee(sitting, camera)
    referee.listeners.append(Screens(bulletin).show)
    lobby = Lobby(store, referee, file, origin, simulated.set_up if simulated else lambda _: None)
    remote = Remote(referee, bulletin, lobby.play_again)
    opponent = Opponent(referee, bulletin, simulated.move if simulated else None)
    blueprints = [pages(), news(bulletin), measuring(referee.latest), commands(referee.tell), buttons(remote.press)]
    blueprints += [setup(lobby), history(lobby)]
    if simulated:
        bulletin.post(demo={})
        blueprints.append(demo(simulated, referee.latest))
    server = listen(create_app(blueprints, settings.names), settings.host, settings.port)
    if settings.pins:
        try:
            referee.listeners.append(Panel(running, settings.pins, remote.press).hear)
            remote.wired = True
        except NoPinsError as error:
            print(f"Note: no buttons, because {error}. The page does all that they do.", file=sys.stderr)
    for stop in (camera.stop, referee.stop, opponent.stop, server.stop, bulletin.close):
        running.callback(stop)
    for start in (camera.start, referee.start, opponent.start):
        start()
    patience = time.monotonic() + _FIRST_LOOK
    while referee.latest().snapshot.health == "starting" and time.monotonic() < patience:
        time.sleep(0.02)
    return server
