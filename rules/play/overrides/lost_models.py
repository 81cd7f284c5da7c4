"""Models that the camera has lost, which may yet be on the table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.overrides.doubts import SettleDoubts, never_found
from rules.play.overrides.pieces import HandPlacement
from rules.table.board import Standing
from rules.table.description import Model, Objective, Piece, Unit
from rules.table.terrain import Terrain
from rules.table.unread import unread_spots
from rules.table.words import listed

_OVERHEAD = ("wood", "town", "ruin", "building")
_BESIDE = 6.0  # inches: about one move
_MOST_SUSPECTS = 4  # offered at once
_UNREAD = "unread:"


@dataclass(frozen=True)
class CoveredModel:
    """A model that vanished beside terrain, `standing` just under its nearest edge."""

    standing: Standing
    under: Terrain

    def may_be_within(self, reach: float, marker: Standing) -> bool:
        return bool(
            self.under.shape.distance(shapely.Point(marker.place.x, marker.place.y))
            <= reach + self.standing.piece.base.reach
        )


def covered_models(view: GameView[Any]) -> list[CoveredModel]:
    found, roofs = [], [terrain for terrain in view.table.terrain if terrain.kind in _OVERHEAD]
    for piece in view.missing() if roofs else ():
        if isinstance(piece, Model) and (last := view.board.position(piece).vanished):
            point = shapely.Point(last.x, last.y)
            if (roof := min(roofs, key=_distance_from(point))).shape.distance(point) <= _BESIDE:
                inner = roof.shape.buffer(-piece.base.reach)
                x, y = shapely.shortest_line(roof.shape if inner.is_empty else inner, point).coords[0]
                found.append(CoveredModel(Standing(piece, replace(last, x=x, y=y, z=0.0, error=0.0)), roof))
    return found


def may_be_covered_at(view: GameView[Any], objective: Objective, reach: float) -> set[Unit]:
    marker = view.board.standing.get(objective.id)
    return {
        view.table.unit_of[each.standing.piece.id]
        for each in covered_models(view)
        if marker and each.may_be_within(reach, marker)
    }


def of_its_unit(view: GameView[Any], covered: CoveredModel) -> list[CoveredModel]:
    """This model, and the others of its unit that may be under terrain."""
    unit = view.table.unit_of[covered.standing.piece.id]
    return [each for each in covered_models(view) if each.standing.piece in unit.models]


def _distance_from(point: shapely.Point) -> Callable[[Terrain], float]:
    return lambda terrain: terrain.shape.distance(point)


def _place_suspect(step: Step[Any], suspect: Standing, rule: str) -> None:
    piece = suspect.piece
    step.override(given={**step.state.overrides.given, piece.id: HandPlacement(suspect.place)})
    step.log(
        f"The players say that the unread tag is {piece.name}.",
        rule,
        kind="override",
        type="lost-model-placed",
        model=piece.id,
        under=None,
    )


@dataclass(frozen=True)
class AccountForLost(Task, tag="account-for-lost"):
    """Asks before a score about each model that may be under terrain in `reach` of an objective, then the rest."""

    reach: float
    rule: str

    def next_covered(self, view: GameView[Any]) -> CoveredModel | None:
        """The next model to ask about."""
        markers = [view.board.standing[o.id] for o in view.table.objectives if o.id in view.board.standing]
        markers += never_found(view)
        return next(
            (each for each in covered_models(view) if any(each.may_be_within(self.reach, m) for m in markers)), None
        )

    def ask_if_under(self, view: GameView[Any], covered: CoveredModel) -> Question:
        piece, place = covered.standing.piece, covered.standing.place
        choices = [Choice("under", "Yes, on the outline"), Choice("gone", "No, it is off the table")]
        if len(of_its_unit(view, covered)) > 1:
            choices.append(Choice("all-gone", f"No, nor any of {view.table.unit_of[piece.id].name}"))
        return Question(
            "pick",
            f"Is {piece.name} under {covered.under.name}?",
            detail="It was last seen there, and could count at an objective.",
            rules=(self.rule,),
            choices=tuple(choices),
            marks=(Mark("ghost", piece=piece.id, place=place, tone="warn"),),
        )

    def ask_about_missing(self, view: GameView[Any], missing: list[Piece]) -> Question:
        names = [piece.name for piece in missing]
        who = listed([*names[:6], "more"] if len(names) > 6 else names)
        return Question(
            "pick",
            "Are any models hidden?",
            detail=f"It cannot find {who}. Uncover them or place them by hand, so that they count.",
            rules=(self.rule,),
            choices=(Choice("without", "Score without them"),),
        )

    def _suspects(self, view: GameView[Any]) -> dict[str, Standing]:
        """By a choice's key, the likeliest models for the unread tags that could count, with each spot's best first."""
        markers = [view.board.standing[o.id].place for o in view.table.objectives if o.id in view.board.standing]
        held: list[tuple[float, BaseGeometry]] = [(self.reach + at.error, shapely.Point(at.x, at.y)) for at in markers]
        held += [(0.0, zone.shape) for zone in view.table.areas if zone.use == "held"]
        ranked: list[tuple[int, Standing]] = []
        for spot in unread_spots(view.board):
            counting = {model.id for reach, shape in held for model in spot.models_within(reach, shape)}
            ranked += enumerate(each for each in spot.suspects if each.piece.id in counting)
        ranked.sort(key=lambda each: each[0])
        return {f"{_UNREAD}{s.place.x:.1f},{s.place.y:.1f}:{s.piece.id}": s for _, s in ranked[:_MOST_SUSPECTS]}

    def _with_suspects(self, view: GameView[Any], question: Question) -> Question:
        """The question, also offering to put a missing model where an unread tag is."""
        if not (suspects := self._suspects(view)):
            return question
        choices = [
            Choice(key, f'{each.piece.name} is at the ? at ({each.place.x:.0f}", {each.place.y:.0f}")')
            for key, each in suspects.items()
        ]
        detail = f"{question.detail} An unread tag, marked ?, could count at an objective."
        return replace(question, detail=detail, choices=(*question.choices, *choices))

    def run(self, step: Step[Any]) -> Question | None:
        step.wait_for(step.table.pieces)
        if covered := self.next_covered(step):
            return self._with_suspects(step, self.ask_if_under(step, covered))
        harmless = {each.standing.piece for each in covered_models(step)}
        harmless -= {each.piece for each in self._suspects(step).values()}
        asked_later = {each.piece for each in never_found(step)}
        if missing := [piece for piece in step.missing() if piece not in harmless | asked_later]:
            return self._with_suspects(step, self.ask_about_missing(step, missing))
        step.push(SettleDoubts(self.reach, self.rule))
        return None

    def picked(self, step: Step[Any], key: str) -> None:
        if key.startswith(_UNREAD):
            _place_suspect(step, self._suspects(step)[key], self.rule)
            step.push(self)
            return
        if key == "without" or not (covered := self.next_covered(step)):
            step.push(SettleDoubts(self.reach, self.rule))
            return
        given = HandPlacement(covered.standing.place if key == "under" else None)
        where = f"under {covered.under.name}" if key == "under" else "off the table"
        for each in of_its_unit(step, covered) if key == "all-gone" else [covered]:
            piece = each.standing.piece
            step.override(given={**step.state.overrides.given, piece.id: given})
            step.log(
                f"The players say that {piece.name} is {where}.",
                self.rule,
                kind="override",
                type="lost-model-placed",
                model=piece.id,
                under=covered.under.name if key == "under" else None,
            )
        step.push(self)
