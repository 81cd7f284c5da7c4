"""The wiring of `tablesight serve` and `tablesight demo`."""

import hashlib
import logging
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cheroot.wsgi import Server

from pi_app.archive import Archive
from pi_app.buttons.pins import NoPinsError, Panel, Pins
from pi_app.buttons.remote import Remote
from pi_app.cameras import Cameras, camera_opener, usual_camera
from pi_app.campaigning import Campaigning
from pi_app.club.publisher import Publisher
from pi_app.demo_table import DemoTable
from pi_app.importers.importing import Importing
from pi_app.lobby import Lobby
from pi_app.missions import Missions
from pi_app.opponent import Opponent
from pi_app.printing import Printing
from pi_app.referee import Referee
from pi_app.server import address_of, listen, serve_until_stopped
from pi_app.sitting import Sitting
from pi_app.station.caretaker import Caretaker
from pi_app.station.memory import share_heaps
from pi_app.station.power import Power
from pi_app.station.visits import Visits
from pi_app.storage.backup import in_use
from pi_app.storage.database import Database
from pi_app.storage.folder import DataFolder
from pi_app.storage.games import GameStore, Setup
from pi_app.storage.owner import owner_of
from pi_app.storage.preferences import Preferences
from pi_app.tables import TableSource
from pi_app.watchdog import notify
from pi_app.wizard.calibrating import Calibrating
from pi_app.wizard.drafting import Drafting
from pi_app.wizard.looking import Looking
from pi_app.wizard.table import OwnTable, origin_of
from rules.table.errors import TablesightError
from vision.live import LiveCamera
from web.app import create_app
from web.bulletin import Bulletin
from web.door import Door
from web.routes.buttons import buttons
from web.routes.calibrating import calibrating
from web.routes.campaign import campaign
from web.routes.commands import commands
from web.routes.demo import demo
from web.routes.entry import entry
from web.routes.files import files
from web.routes.history import history
from web.routes.importing import importing
from web.routes.measuring import measuring
from web.routes.mission import mission
from web.routes.news import news
from web.routes.pages import pages
from web.routes.photos import photos
from web.routes.printing import printing
from web.routes.setup import setup
from web.routes.station import station
from web.routes.tv import Wifi, tv
from web.routes.visitors import visitors
from web.routes.wizard import wizard
from web.screens import Screens

SIMULATED = "simulated"
_FIRST_LOOK = 8.0  # seconds to wait for the first picture, so that the page opens on a measured table


@dataclass(frozen=True)
class Settings:
    """The command line. What it leaves out comes from the data folder. `demo` names the game to show."""

    host: str
    port: int
    names: Sequence[str] = ()
    data: Path | None = None
    pins: str | None = None
    table: Path | None = None
    camera: str | None = None
    demo: str | None = None


@dataclass(frozen=True)
class Station:
    server: Server
    pin: str
    power: Power


def run(settings: Settings) -> None:
    """It starts again after a restore. A demo with no data folder gets one that does not last."""
    with ExitStack() as passing:
        if settings.demo and not settings.data:
            settings = replace(settings, data=Path(passing.enter_context(tempfile.TemporaryDirectory())))
        while True:
            with open_station(settings) as opened:
                serve_until_stopped(opened.server, opened.pin)
            if not opened.power.restarting:
                return


@contextmanager
def open_station(settings: Settings) -> Iterator[Station]:
    """Its server is ready to serve."""
    logging.basicConfig(format="%(levelname)s: %(message)s")
    share_heaps()
    with ExitStack() as running:
        running.enter_context(in_use((data := DataFolder(settings.data)).path))
        yield _wire(running, settings, data)


def _hotspot() -> Wifi | None:
    name, password = (os.environ.get(f"TABLESIGHT_WIFI_{key}") for key in ("NAME", "PASSWORD"))
    return Wifi(name, password) if name and password else None


def _first_sitting(store: GameStore, own: OwnTable, settings: Settings) -> tuple[Sitting, str]:
    """The last game that was open on this table, or a new one. Also what identifies the table."""
    try:
        source = TableSource.example(settings.demo) if settings.demo else own.read()
        origin = origin_of(TableSource.read(settings.table) if settings.table else source)
    except TablesightError as error:
        if settings.table:
            raise
        # A slip in editing the station's own file must not take its page away.
        print(f"Warning: {error}", file=sys.stderr)
        source, origin = own.blank(), ""
    if game := store.last_opened(origin if origin and (own.exists or settings.demo) else None):
        return Sitting.resume(store, game), origin
    return Sitting.begin(store, Setup(source), {}, origin), origin


def _wire(running: ExitStack, settings: Settings, data: DataFolder) -> Station:
    preferences = Preferences(data.path)
    own = OwnTable(settings.table or data.table, settings.demo and TableSource.example(settings.demo).text)
    pins = Pins.parse(preferences.chosen.pins if settings.pins is None else settings.pins)
    named = None if settings.camera in (None, SIMULATED) else camera_opener(str(settings.camera), preferences)
    running.callback((database := Database(data.path)).close)
    sitting, origin = _first_sitting(store := GameStore(database), own, settings)
    simulated = DemoTable(sitting if settings.demo else None) if settings.camera == SIMULATED else None
    fixed = simulated.open_camera if simulated else named
    opener = fixed or camera_opener(usual_camera(preferences), preferences)
    camera = LiveCamera(opener, sitting.match.table, sitting.optics, alive=partial(notify, "WATCHDOG=1"))
    cameras, referee, bulletin = Cameras(camera, preferences, fixed), Referee(sitting, camera), Bulletin()
    referee.listeners.append(Screens(bulletin).show)
    lobby = Lobby(store, referee, own, data, origin, simulated.set_up if simulated and settings.demo else None)
    visits, power = Visits(referee, bulletin, preferences, lobby.play_again), Power(bulletin)
    remote = Remote(referee, bulletin, visits, lobby.play_again)
    opponent = Opponent(referee, bulletin, simulated.move if simulated else None)
    drafting = Drafting(own, data.tables, lobby, cameras, referee.latest)
    secrets = owner_of(data.path)
    door = Door(secrets.pin, secrets.key, lambda: preferences.chosen, visits.seats)
    publisher = Publisher(hashlib.sha256(secrets.key.encode()).hexdigest()[:12], preferences, referee.latest)
    caretaker = Caretaker(database, preferences, visits, publisher, power, secrets.pin)
    blueprints = [
        *(pages(), files(), entry(door), news(bulletin, door), measuring(referee.latest), photos(cameras)),
        *(commands(referee.tell), buttons(remote.press), setup(lobby), history(Archive(store, referee, lobby.reopen))),
        *(tv(door, lambda: address_of(server), _hotspot()), visitors(visits.next_visitor), station(caretaker)),
        *(wizard(drafting, Looking(own, referee.latest)), printing(Printing(own, referee.latest))),
        campaign(Campaigning(store.deeds, referee)),
        importing(Importing(data.path / "sizes.json", lambda: referee.latest().match.table)),
        mission(Missions(data.missions, lambda: lobby.setup().source, lobby.seat)),
        calibrating(Calibrating(own, referee.latest, drafting.use_lens)),
    ]
    if simulated:
        bulletin.post(demo={})
        referee.listeners.append(simulated.hear)
        blueprints.append(demo(simulated, referee.latest))
    server = listen(create_app(blueprints, door, settings.names), settings.host, settings.port, door.is_favoured)
    if pins:
        try:
            referee.listeners.append(Panel(running, pins, remote.press, caretaker.shut_down_by_button).hear)
            remote.wired = True
        except NoPinsError as error:
            remote.trouble = f"No buttons, because {error}."
            print(f"{remote.trouble} The page does all that they do.", file=sys.stderr)
    for stop in (camera.stop, referee.stop, opponent.stop, publisher.stop, server.stop, bulletin.close):
        running.callback(stop)
    for start in (camera.start, referee.start, opponent.start, publisher.start):
        start()
    patience = time.monotonic() + _FIRST_LOOK
    while referee.latest().snapshot.health == "starting" and time.monotonic() < patience:
        time.sleep(0.02)
    return Station(server, secrets.pin, power)
