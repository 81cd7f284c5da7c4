"""The demo's hands, which do on the simulated table whatever the game is waiting for."""

import math
import threading
from dataclasses import replace

import shapely

from pi_app.hardware.demo_table import DemoTable
from pi_app.session.snapshot import AppSnapshot
from rules.play.automatic.player import Plan, pieces_to_move
from rules.play.display.questions import Question
from rules.play.learning.progress import is_graded
from rules.play.overrides.close_calls import Places
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.positions import Place

_TO_LIFT = 3  # frames for which a unit stays off the table before it is set down again
_SHORT_OF_MARKER = 1.5  # inches, so that a unit does not cover its tag
_SHIFTS = sorted(((x, y) for x in range(-24, 25) for y in range(-24, 25)), key=lambda shift: math.hypot(*shift))


class DemoHands:
    """Moves, lifts and sets down for the players. Like theirs, these hands tell the game nothing."""

    def __init__(self, table: DemoTable) -> None:
        self._table, self._lock = table, threading.Lock()
        self._to_set_down = 0.0  # how many more units
        self._lifted_at: int | None = None  # the frame at which a unit that was down already was lifted
        self._served: object = None

    def lend(self, snapshot: AppSnapshot) -> Plan:
        """Do what the game is waiting for, and return what was moved. Untagged units go down one at a time."""
        question = snapshot.state.question
        if question and question.type == "set-down":
            with self._lock:
                self._to_set_down = max(self._to_set_down, self._served != _lesson_of(snapshot))
            return self._carry_on(snapshot)
        moves = pieces_to_move(snapshot.match.game, snapshot.view)
        if question and question.type == "clear-table":
            self._table.clear()
        else:
            self._table.move(moves)
        return moves

    def take_an_objective(self, snapshot: AppSnapshot) -> Plan:
        """Walk the unit that is nearest to a marker up to it, and return what was moved."""
        table, standing = snapshot.match.table, self._table.camera.world.places
        markers = [standing[each.id] for each in table.objectives if each.id in standing]
        walks = [(model, marker) for model in table.unit_of if model in standing for marker in markers]
        if not walks:
            raise TablesightError("That needs a unit and an objective marker on the table.")
        first, marker = min(walks, key=lambda walk: standing[walk[0]].distance(walk[1]))
        start, stop = standing[first], _SHORT_OF_MARKER + table.pieces[first].base.reach
        share = 1 - stop / max(start.distance(marker), stop)
        x, y = share * (marker.x - start.x), share * (marker.y - start.y)
        own = {piece: at for piece, at in standing.items() if table.unit_of.get(piece) is table.unit_of[first]}
        walked = {piece: replace(at, x=at.x + x, y=at.y + y) for piece, at in own.items()}
        places = _on_free_ground(table, walked, {piece: at for piece, at in standing.items() if piece not in own})
        self._table.set_down_miniatures(places)
        return places

    def set_down_all(self, snapshot: AppSnapshot) -> None:
        """Set down this unit and each that follows, until the game asks for something else."""
        with self._lock:
            self._to_set_down = math.inf
        self._carry_on(snapshot)

    def follow_game(self, snapshot: AppSnapshot) -> None:
        self._carry_on(snapshot)
        # Until it has settled, the camera may yet find that this is not the table which it remembers.
        is_known = snapshot.learnt and snapshot.learnt.empty_table and snapshot.camera_snapshot.tracked.settled
        if is_known and not snapshot.state.learning.stage:
            self._deploy_known_units(snapshot)

    def _deploy_known_units(self, snapshot: AppSnapshot) -> None:
        """Set down the units that the game will not ask for, because they have tags or the camera knows them."""
        if not (boxed := self._table.unbox()):
            return
        table = snapshot.match.table
        usual, standing = snapshot.match.game.lay_out(table), dict(self._table.camera.world.places)
        places: dict[str, Place] = {}
        for unit in table.units:
            own = {model.id: usual[model.id] for model in unit.models if model.id in boxed and model.id in usual}
            if own and (unit not in table.bare_units or is_graded(snapshot.view, unit)):
                places |= _on_free_ground(table, own, standing | places)
        self._table.set_down_miniatures(places)

    def _carry_on(self, snapshot: AppSnapshot) -> Plan:
        with self._lock:
            question, camera = snapshot.state.question, snapshot.camera_snapshot
            if not (question and question.type == "set-down" and self._to_set_down):
                self._to_set_down, self._lifted_at = 0, None
                return {}
            if self._served == _lesson_of(snapshot):
                return {}
            places = self._places_for(snapshot, question)
            if self._lifted_at is None and self._table.lift_miniatures(places):
                self._lifted_at = camera.number
            if self._lifted_at is not None and not (
                camera.tracked.settled and camera.number > self._lifted_at + _TO_LIFT
            ):
                return places
            self._table.set_down_miniatures(places)
            self._to_set_down, self._lifted_at, self._served = self._to_set_down - 1, None, _lesson_of(snapshot)
            return places

    def _places_for(self, snapshot: AppSnapshot, question: Question) -> Places:
        """The outlines that the game shows, or else the unit's usual place, or else the nearest free ground to that."""
        if question.goals:
            return {piece: place for piece, place in question.goals if place}
        table = snapshot.match.table
        usual = snapshot.match.game.lay_out(table)
        unit = table.unit_of[question.about[0]]
        own = {model.id for model in unit.models}
        others = {piece: place for piece, place in self._table.camera.world.places.items() if piece not in own}
        return _on_free_ground(table, {piece: usual[piece] for piece in question.about if piece in usual}, others)


def _lesson_of(snapshot: AppSnapshot) -> object:
    return snapshot.game_id, snapshot.guidance and snapshot.guidance.lesson


def _on_free_ground(table: Table, places: Places, others: Places) -> Places:
    def bases(standing: Places) -> list[shapely.Polygon]:
        known = ((table.pieces[k].base, at) for k, at in standing.items() if k in table.pieces)
        return [shapely.Polygon(base.outline(at.x, at.y, at.heading)) for base, at in known]

    taken = shapely.union_all([*bases(others), *(terrain.shape for terrain in table.terrain if terrain.blocks_sight)])
    free = shapely.box(0, 0, *table.size) - taken
    for x, y in _SHIFTS:
        shifted = {piece: replace(at, x=at.x + x, y=at.y + y) for piece, at in places.items()}
        if shapely.contains(free, bases(shifted)).all():
            return shifted
    return places
