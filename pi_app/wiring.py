"""Starting and stopping a station, for `tablesight serve` and `tablesight demo`."""

import logging
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pi_app.blueprints import all_blueprints
from pi_app.hardware.gpio import GpioPanel, NoPinsError, Pins
from pi_app.hardware.hotspot import HotspotMonitor
from pi_app.hardware.power import Power
from pi_app.hardware.watchdog import keeping_alive
from pi_app.parts import Parts, Settings, build_parts, check_arguments
from pi_app.repair.failed_start import failed_start
from pi_app.repair.settings import open_preferences
from pi_app.repair.workshop import Workshop
from pi_app.server import NoPortError, Server, address_of, serve_until_stopped
from pi_app.session.first_picture import FirstPicture
from pi_app.station.lost_pin import LostPin
from pi_app.station.seats import Seats
from pi_app.storage.backup import in_use
from pi_app.storage.damage import Damages
from pi_app.storage.folder import DataFolder
from pi_app.storage.folder_lock import FolderInUseError
from pi_app.storage.owner import OwnerFile
from pi_app.storage.preferences import Chosen
from pi_app.storage.recovery.disk_watch import DiskWatch
from pi_app.support.recent_log import RecentLog, keeping_log
from pi_app.support.redaction import Redactor
from pi_app.support.reporter import Reporter, StoppedReporter
from web.app import create_app
from web.auth.identity import Auth
from web.last_resort import last_resort
from web.routes.club.lost_pin import lost_pin
from web.routes.club.problem_report import problem_report
from web.routes.club.repair import repair
from web.routes.club.sign_in import sign_in
from web.routes.static_files import static_files
from web.stream import EventStream

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Station:
    """A running station, whose server is ready to serve."""

    server: Server
    pin: str
    power: Power


def run(settings: Settings) -> None:
    """Serve until stopped, starting again after a repair. A demo with no data folder gets a temporary one."""
    with ExitStack() as cleanup:
        if settings.demo and not settings.data:
            settings = replace(settings, data=Path(cleanup.enter_context(tempfile.TemporaryDirectory())))
        while True:
            with open_station(settings) as opened:
                serve_until_stopped(opened.server, opened.pin)
            if not opened.power.restarting:
                return


@contextmanager
def open_station(settings: Settings) -> Iterator[Station]:
    """Start a station, and stop it on leaving. Only a bad argument, or a port or folder in use, leaves no page."""
    logging.basicConfig(format="%(levelname)s: %(message)s")
    check_arguments(settings, data := DataFolder(settings.data))
    with ExitStack() as running:
        has_folder, recent_log = False, running.enter_context(keeping_log(data.path))
        try:
            running.enter_context(in_use(data.path))
            has_folder = True
            with ExitStack() as starting:
                opened = _start(starting, settings, data, recent_log)
                running.enter_context(starting.pop_all())
        except (FolderInUseError, NoPortError):
            raise
        except Exception as error:
            if settings.data and not data.path.is_dir():
                raise
            log.exception("Tablesight could not start, and serves only its Repair page.")
            opened = _start_last_resort(running, settings, data, error, has_folder, recent_log)
        yield opened


def _start_last_resort(
    running: ExitStack, settings: Settings, data: DataFolder, error: Exception, has_folder: bool, recent_log: RecentLog
) -> Station:
    """A station with only its Repair page. It is locked, unless its settings are there to say otherwise."""
    damages, power, chosen = Damages(), Power(lambda _: None), Chosen(station_mode=True, card_only=True)
    damages.report(failed_start(error, data.path))
    if has_folder:
        with suppress(Exception):  # they may be what failed
            chosen = open_preferences(data.path, damages).chosen
    owner_file = OwnerFile(data.path, damages)
    auth = Auth(lambda: owner_file.owner, lambda: chosen, Seats(lambda _: None, lambda: False))
    proofs = LostPin(owner_file, lambda: chosen, lambda: False, lambda: None)
    workshop = Workshop(data.path, damages, power)
    blueprints = [last_resort(proofs), static_files(), sign_in(auth), lost_pin(proofs, auth), repair(workshop, auth)]
    reporter = StoppedReporter(data, settings.table, settings.camera, damages=damages.all, log=recent_log.text)
    blueprints.append(problem_report(reporter))
    server = Server(create_app(blueprints, auth, settings.names), auth, settings.host, settings.port)
    running.callback(server.stop)
    running.enter_context(keeping_alive())
    return Station(server, owner_file.pin, power)


def _connect_pins(running: ExitStack, parts: Parts, pins: Pins) -> None:
    try:
        panel = GpioPanel(
            running, pins, parts.buttons.press, parts.admin.shut_down_by_button, parts.lost_pin.buttons_held
        )
    except NoPinsError as error:
        parts.buttons.trouble = f"No buttons, because {error}."
        print(f"{parts.buttons.trouble} The page does all that they do.", file=sys.stderr)
    else:
        parts.queue.listeners.add(panel.follow_game)
        parts.buttons.wired = True


def _reporter(parts: Parts, recent_log: RecentLog, camera: str | None) -> Reporter:
    def redactor() -> Redactor:
        return Redactor(parts.data.path, (parts.owner_file.pin, parts.auth.key, parts.visitors.seats.code), camera)

    queue = parts.queue
    reporter = Reporter(
        parts.data, parts.station_table, queue.latest, parts.buttons, parts.damages.all, recent_log, redactor
    )
    queue.listeners.add(reporter.follow_game)
    return reporter


def _start(running: ExitStack, settings: Settings, data: DataFolder, recent_log: RecentLog) -> Station:
    stream = EventStream()
    parts = build_parts(running, settings, data, stream)
    first_picture = FirstPicture()
    blueprints = all_blueprints(parts, stream, lambda: address_of(server))
    reporting = problem_report(_reporter(parts, recent_log, settings.camera))
    app = create_app([*blueprints, reporting], parts.auth, settings.names, first_picture.wait)
    server = Server(app, parts.auth, settings.host, settings.port)
    if parts.pins:
        _connect_pins(running, parts, parts.pins)
    parts.queue.listeners.add(first_picture.follow_game)  # last, so that the others have heard of that picture
    hotspot = HotspotMonitor(lambda news: stream.post(hotspot=news))
    chores = (parts.publisher, parts.admin.backup_keeper, hotspot)
    disk_watch = DiskWatch(parts.store.database, parts.damages)
    for worker in (disk_watch, parts.memory_keeper, parts.camera, parts.queue, parts.automatic_player, *chores):
        running.callback(worker.stop)
        worker.start()
    running.callback(server.stop)
    running.callback(stream.close)
    running.callback(first_picture.give_up)
    return Station(server, parts.owner_file.pin, parts.power)
