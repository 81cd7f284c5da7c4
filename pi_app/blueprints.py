"""Giving each of the web's blueprints the parts that it needs."""

import os
from collections.abc import Callable, Iterator

from flask import Blueprint

from pi_app.hardware.demo_dice import DemoDice
from pi_app.hardware.demo_hands import DemoHands
from pi_app.importers.army_importer import ArmyImporter
from pi_app.parts import Parts
from pi_app.tables.wizard.camera_checks import CameraChecks
from pi_app.tables.wizard.lens_calibration import LensCalibration
from pi_app.tables.wizard.steps import SetupWizard
from web.routes.club.lost_pin import lost_pin
from web.routes.club.repair import repair
from web.routes.club.sign_in import sign_in
from web.routes.club.station import station
from web.routes.club.streaming import streaming
from web.routes.club.tv import Wifi, tv
from web.routes.club.visitors import visitors
from web.routes.play.buttons import buttons
from web.routes.play.campaign import campaign
from web.routes.play.commands import commands
from web.routes.play.dashboard import dashboard
from web.routes.play.demo import demo
from web.routes.play.event_stream import event_stream
from web.routes.play.history import history
from web.routes.play.measuring import measuring
from web.routes.play.mission import mission
from web.routes.play.new_game import new_game
from web.routes.play.rule_sets import rule_sets
from web.routes.set_up.calibrating import calibrating
from web.routes.set_up.importing import importing
from web.routes.set_up.photos import photos
from web.routes.set_up.printing import printing
from web.routes.set_up.wizard import wizard
from web.routes.static_files import static_files
from web.stream import EventStream


def all_blueprints(parts: Parts, stream: EventStream, address: Callable[[], str]) -> Iterator[Blueprint]:
    """The routes of a station that has started. The demo's are there only with its simulated table."""
    queue, station_table = parts.queue, parts.station_table
    setup_wizard = SetupWizard(station_table, parts.data.tables, queue, parts.cameras)
    yield dashboard()
    yield static_files()
    yield sign_in(parts.auth)
    yield lost_pin(parts.lost_pin, parts.auth)
    yield event_stream(stream, parts.auth)
    yield measuring(queue.latest)
    yield photos(parts.cameras)
    yield commands(parts.visitors, parts.auth)
    yield buttons(parts.buttons)
    yield new_game(parts.game_setup)
    yield importing(ArmyImporter(parts.data.sizes, lambda: queue.latest().match.table))
    yield mission(queue, parts.data.missions)
    yield rule_sets(queue, parts.data.rule_sets)
    yield history(parts.store, parts.replays, queue, parts.album)
    yield campaign(queue, parts.store.campaign)
    yield tv(parts.auth, address, _hotspot(), parts.lost_pin)
    yield streaming(queue.latest, parts.owner_file, address)
    yield visitors(parts.visitors)
    yield station(parts.admin)
    yield repair(parts.workshop, parts.auth)
    yield wizard(setup_wizard, CameraChecks(station_table, queue.latest))
    yield calibrating(LensCalibration(station_table, queue.latest, setup_wizard.use_lens))
    yield printing(station_table, queue.latest)
    if parts.demo_table:
        queue.listeners.add((hands := DemoHands(parts.demo_table)).follow_game)
        queue.listeners.add((dice := DemoDice(parts.demo_table)).follow_game)
        yield demo(parts.demo_table, hands, dice, queue.latest)


def _hotspot() -> Wifi | None:
    name, password = (os.environ.get(f"TABLESIGHT_WIFI_{key}") for key in ("NAME", "PASSWORD"))
    return Wifi(name, password) if name and password else None
