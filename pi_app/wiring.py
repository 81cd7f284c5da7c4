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

from pi_app.club.publisher import Publisher
from pi_app.hardware.buttons import Buttons
from pi_app.hardware.cameras import Cameras, camera_opener, usual_camera
from pi_app.hardware.demo_table import DemoTable
from pi_app.hardware.gpio import GpioPanel, NoPinsError, Pins
from pi_app.hardware.power import Power
from pi_app.hardware.watchdog import notify
from pi_app.importers.importing import Importing
from pi_app.server import address_of, listen, serve_until_stopped
from pi_app.session.automatic_player import AutomaticPlayer
from pi_app.session.campaign import Campaign
from pi_app.session.command_queue import CommandQueue
from pi_app.session.game_session import GameSession
from pi_app.session.game_setup import GameSetup
from pi_app.session.history import GameHistory
from pi_app.station.admin import StationAdmin
from pi_app.station.visitors import Visitors
from pi_app.storage.backup import in_use
from pi_app.storage.database import Database
from pi_app.storage.folder import DataFolder
from pi_app.storage.games import GameStore, Setup
from pi_app.storage.owner import owner_of
from pi_app.storage.preferences import Preferences
from pi_app.tables.camera_checks import CameraChecks
from pi_app.tables.lens_calibration import LensCalibration
from pi_app.tables.missions import Missions
from pi_app.tables.printing import Printing
from pi_app.tables.source import TableSource
from pi_app.tables.station_table import StationTable, origin_of
from pi_app.tables.wizard import SetupWizard
from rules.table.errors import TablesightError
from vision.live import LiveCamera
from web.app import create_app
from web.auth.identity import Auth
from web.routes.buttons import buttons
from web.routes.calibrating import calibrating
from web.routes.campaign import campaign
from web.routes.commands import commands
from web.routes.dashboard import dashboard
from web.routes.demo import demo
from web.routes.event_stream import event_stream
from web.routes.history import history
from web.routes.importing import importing
from web.routes.measuring import measuring
from web.routes.mission import mission
from web.routes.new_game import new_game
from web.routes.photos import photos
from web.routes.printing import printing
from web.routes.sign_in import sign_in
from web.routes.static_files import static_files
from web.routes.station import station
from web.routes.tv import Wifi, tv
from web.routes.visitors import visitors
from web.routes.wizard import wizard
from web.stream import EventStream
from web.views.dashboard import Screens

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
    with ExitStack() as running:
        running.enter_context(in_use((data := DataFolder(settings.data)).path))
        yield _wire(running, settings, data)


def _hotspot() -> Wifi | None:
    name, password = (os.environ.get(f"TABLESIGHT_WIFI_{key}") for key in ("NAME", "PASSWORD"))
    return Wifi(name, password) if name and password else None


def _first_sitting(store: GameStore, own: StationTable, settings: Settings) -> tuple[GameSession, str]:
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
        return GameSession.resume(store, game), origin
    return GameSession.begin(store, Setup(source), {}, origin), origin


def _wire(running: ExitStack, settings: Settings, data: DataFolder) -> Station:
    preferences = Preferences(data.path)
    own = StationTable(settings.table or data.table, settings.demo and TableSource.example(settings.demo).text)
    pins = Pins.parse(preferences.chosen.pins if settings.pins is None else settings.pins)
    named = None if settings.camera in (None, SIMULATED) else camera_opener(str(settings.camera), preferences)
    running.callback((database := Database(data.path)).close)
    session, origin = _first_sitting(store := GameStore(database), own, settings)
    simulated = DemoTable(session if settings.demo else None) if settings.camera == SIMULATED else None
    fixed = simulated.open_camera if simulated else named
    opener = fixed or camera_opener(usual_camera(preferences), preferences)
    camera = LiveCamera(opener, session.match.table, session.optics, alive=partial(notify, "WATCHDOG=1"))
    cameras, queue, stream = Cameras(camera, preferences, fixed), CommandQueue(session, camera), EventStream()
    queue.listeners.append(Screens(stream).show)
    game_setup = GameSetup(store, queue, own, data, origin, simulated.set_up if simulated and settings.demo else None)
    visits, power = Visitors(queue, stream, preferences, game_setup.play_again), Power(stream)
    remote = Buttons(queue, stream, visits, game_setup.play_again)
    opponent = AutomaticPlayer(queue, stream, simulated.move if simulated else None)
    drafting = SetupWizard(own, data.tables, game_setup, cameras, queue.latest)
    secrets = owner_of(data.path)
    auth = Auth(secrets.pin, secrets.key, lambda: preferences.chosen, visits.seats)
    publisher = Publisher(hashlib.sha256(secrets.key.encode()).hexdigest()[:12], preferences, queue.latest)
    admin = StationAdmin(database, preferences, visits, publisher, power, secrets.pin)
    blueprints = [
        *(
            dashboard(),
            static_files(),
            sign_in(auth),
            event_stream(stream, auth),
            measuring(queue.latest),
            photos(cameras),
        ),
        *(
            commands(queue.tell),
            buttons(remote.press),
            new_game(game_setup),
            history(GameHistory(store, queue, game_setup.reopen)),
        ),
        *(tv(auth, lambda: address_of(server), _hotspot()), visitors(visits.next_visitor), station(admin)),
        *(wizard(drafting, CameraChecks(own, queue.latest)), printing(Printing(own, queue.latest))),
        campaign(Campaign(store.deeds, queue)),
        importing(Importing(data.path / "sizes.json", lambda: queue.latest().match.table)),
        mission(Missions(data.missions, lambda: game_setup.setup().source, game_setup.seat)),
        calibrating(LensCalibration(own, queue.latest, drafting.use_lens)),
    ]
    if simulated:
        stream.post(demo={})
        queue.listeners.append(simulated.hear)
        blueprints.append(demo(simulated, queue.latest))
    server = listen(create_app(blueprints, auth, settings.names), settings.host, settings.port, auth.is_favoured)
    if pins:
        try:
            queue.listeners.append(GpioPanel(running, pins, remote.press, admin.shut_down_by_button).hear)
            remote.wired = True
        except NoPinsError as error:
            remote.trouble = f"No buttons, because {error}."
            print(f"{remote.trouble} The page does all that they do.", file=sys.stderr)
    for stop in (camera.stop, queue.stop, opponent.stop, publisher.stop, server.stop, stream.close):
        running.callback(stop)
    for start in (camera.start, queue.start, opponent.start, publisher.start):
        start()
    patience = time.monotonic() + _FIRST_LOOK
    while queue.latest().camera_snapshot.health == "starting" and time.monotonic() < patience:
        time.sleep(0.02)
    return Station(server, secrets.pin, power)
