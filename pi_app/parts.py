"""Making a station's parts, from what the command line asks for and what the data folder holds."""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pi_app.club.publisher import Publisher
from pi_app.hardware.buttons import Buttons
from pi_app.hardware.cameras import Cameras, camera_opener, usual_opener
from pi_app.hardware.demo_table import DemoTable
from pi_app.hardware.gpio import Pins
from pi_app.hardware.power import Power
from pi_app.hardware.watchdog import notify
from pi_app.photos.album import Album
from pi_app.photos.photographer import Photographer
from pi_app.repair.settings import open_preferences
from pi_app.repair.stored_files import StoredFiles
from pi_app.repair.workshop import Workshop
from pi_app.session.automatic_player import AutomaticPlayer
from pi_app.session.command_queue import CommandQueue
from pi_app.session.game_setup import GameSetup
from pi_app.session.table_file import first_session, follow_table_file
from pi_app.station.admin import StationAdmin
from pi_app.station.lost_pin import LostPin
from pi_app.station.visitors import Visitors
from pi_app.storage.damage import Damages
from pi_app.storage.database import Database
from pi_app.storage.dice_symbols import DiceSymbols
from pi_app.storage.folder import DataFolder
from pi_app.storage.games import GameStore
from pi_app.storage.learnt import LEARNT, LEARNT_IN_DEMO, MemoryKeeper
from pi_app.storage.owner import OwnerFile
from pi_app.storage.preferences import Chosen, Preferences
from pi_app.storage.replays import ReplayStore
from pi_app.tables.source import TableSource
from pi_app.tables.station_table import StationTable
from rules.table.errors import TablesightError
from vision.live import LiveCamera, Opener
from web.auth.identity import Auth
from web.messages import Empty
from web.stream import EventStream
from web.views.damage import damage_notices
from web.views.dashboard import DashboardFeed

SIMULATED = "simulated"


@dataclass(frozen=True)
class Settings:
    """What the command line asked for. What it leaves out comes from the data folder.

    `demo` names the game to show, whose ready-made armies may be `untagged`.
    """

    host: str
    port: int
    names: Sequence[str] = ()
    data: Path | None = None
    pins: str | None = None
    table: Path | None = None
    camera: str | None = None
    demo: str | None = None
    untagged: bool = False


@dataclass(frozen=True)
class Parts:
    """The parts of the application, for the routes and the pins to use."""

    data: DataFolder
    damages: Damages
    store: GameStore
    replays: ReplayStore
    album: Album
    station_table: StationTable
    pins: Pins | None
    camera: LiveCamera
    memory_keeper: MemoryKeeper
    cameras: Cameras
    demo_table: DemoTable | None
    queue: CommandQueue
    game_setup: GameSetup
    automatic_player: AutomaticPlayer
    visitors: Visitors
    buttons: Buttons
    power: Power
    publisher: Publisher
    admin: StationAdmin
    auth: Auth
    owner_file: OwnerFile
    lost_pin: LostPin
    workshop: Workshop


def check_arguments(settings: Settings, data: DataFolder) -> None:
    """Raise the error of a file, camera or pins that the command itself names. Whoever typed it is there to read it."""
    Pins.parse(settings.pins or "")
    if settings.table:
        TableSource.read(settings.table).checked()
    if settings.camera not in (None, SIMULATED):
        camera_opener(str(settings.camera), Preferences(data.path, meanwhile=Chosen()))


def _check_chosen(settings: Settings, data: DataFolder, chosen: Chosen) -> None:
    """Raise the error of stored pins or a stored camera that cannot be used, unless the command has its own."""
    try:
        if settings.pins is None:
            Pins.parse(chosen.pins)
        if settings.camera is None and chosen.camera:
            camera_opener(chosen.camera, Preferences(data.path, meanwhile=chosen))
    except TablesightError as error:
        raise TablesightError(str(error).removeprefix("--")) from None


def build_parts(running: ExitStack, settings: Settings, data: DataFolder, stream: EventStream) -> Parts:
    """Make the application's parts, each posting its news to the stream. Nothing is started yet."""
    damages = Damages(lambda standing: stream.post(damage=damage_notices(standing)))
    preferences = open_preferences(data.path, damages, partial(_check_chosen, settings, data))
    table_file = settings.table or data.table
    station_table = StationTable(table_file, data.copy_of(table_file), settings.demo, settings.untagged)
    (stored_files := StoredFiles(data, station_table, damages)).look()
    pins = Pins.parse(preferences.chosen.pins if settings.pins is None else settings.pins)
    demo_table = DemoTable(data.path / "demo-table.json") if settings.camera == SIMULATED else None
    fixed_camera: Opener | None = None
    if demo_table:
        fixed_camera = demo_table.open_camera
    elif settings.camera is not None:
        fixed_camera = camera_opener(settings.camera, preferences)

    database = running.enter_context(closing(Database(data.path, damages)))
    store, owner_file = GameStore(database), OwnerFile(data.path, damages)
    session = first_session(store, station_table, must_read=bool(settings.table))
    opener = fixed_camera or usual_opener(preferences)
    memory_keeper = MemoryKeeper(data.path / (LEARNT_IN_DEMO if demo_table else LEARNT), damages)
    alive = partial(notify, "WATCHDOG=1")
    camera = LiveCamera(opener, session.match.table, session.optics, alive, memory_keeper.stored)
    memory_keeper.follow(partial(camera.next, None))
    lay_table = demo_table.lay if demo_table and settings.demo else None
    queue = CommandQueue(store, session, camera, station_table.origin, lay_table, DiceSymbols(data.dice))
    with suppress(TablesightError):  # a file that cannot be read has been reported
        if kept := follow_table_file(queue, station_table):
            print(f"The table file has changed. {kept} To play on the file, use New game.", file=sys.stderr)
    queue.listeners.add(DashboardFeed(stream).follow_game)
    if demo_table:
        queue.listeners.add(demo_table.follow_game)
        stream.post(demo=Empty())

    album = Album(data.photos, store, preferences)
    photographer = Photographer(album, queue.latest)
    running.callback(photographer.stop)
    queue.listeners.add(photographer.follow_game)

    game_setup = GameSetup(queue, station_table, data)
    station_visitors = Visitors(queue, preferences, game_setup.play_again, lambda news: stream.post(visit=news))
    power = Power(lambda news: stream.post(power=news))
    publisher = Publisher(hashlib.sha256(owner_file.owner.key.encode()).hexdigest()[:12], preferences, queue.latest)
    move_pieces = demo_table.move if demo_table else None
    three_buttons = Buttons(queue, station_visitors, game_setup.play_again, lambda news: stream.post(buttons=news))
    return Parts(
        data=data,
        damages=damages,
        store=store,
        replays=ReplayStore(store),
        album=album,
        station_table=station_table,
        pins=pins,
        camera=camera,
        memory_keeper=memory_keeper,
        cameras=Cameras(camera, preferences, fixed_camera),
        demo_table=demo_table,
        queue=queue,
        game_setup=game_setup,
        automatic_player=AutomaticPlayer(queue, lambda news: stream.post(opponent=news), move_pieces),
        visitors=station_visitors,
        buttons=three_buttons,
        power=power,
        publisher=publisher,
        admin=StationAdmin(database, preferences, station_visitors, publisher, power, owner_file, album),
        auth=Auth(lambda: owner_file.owner, lambda: preferences.chosen, station_visitors.seats),
        owner_file=owner_file,
        workshop=Workshop(data.path, damages, power, stored_files.look),
        lost_pin=LostPin(
            owner_file,
            lambda: preferences.chosen,
            lambda: three_buttons.wired,
            station_visitors.access_changed,
        ),
    )
