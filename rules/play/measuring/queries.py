"""Questions that players ask about the table. An answer is some rows, marks, and an area to shade."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rules.play.display.marks import Mark, Tone
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Call
from rules.table.board import Board, Standing
from rules.table.description import Unit
from rules.table.gaps import gap, tape
from rules.table.lengths import Point
from rules.table.measures import Finding, Measure


@dataclass(frozen=True)
class Claim:
    """One statement in an answer. `margin` is how far the measurement lies from the limit, give or take `error`."""

    says: str
    tone: Tone = "plain"
    margin: float | None = None
    error: float = 0.0
    beyond: bool = False


# Whether an enemy can be reached, and the route to draw if one was found.
Reached = tuple[Claim, tuple[Point, ...]]


@dataclass(frozen=True)
class UnitAnswer:
    """The part of an answer that is about one unit."""

    unit: str
    claims: tuple[Claim, ...]
    distance: float | None = None


@dataclass(frozen=True)
class Answer:
    """The answer to a question: a row for each unit, marks for the map, and an area to shade."""

    replies: tuple[UnitAnswer, ...] = ()
    marks: tuple[Mark, ...] = ()
    shade: tuple[tuple[Point, ...], ...] = ()
    note: str = ""
    doubt: str = ""  # why the players must settle something before it can be trusted, if they must
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Asked:
    """The model that was tapped, its unit, and the distances that players type for a game with none of its own."""

    model: Standing
    unit: Unit
    engaged: float
    coherency: float
    neighbours: int


@dataclass(frozen=True)
class Query:
    """A question that a game answers by its own rules, on a button with this `label`.

    `charge` is about reaching the enemy, and `coherency` about how a unit stands. `uses` are the fields of `Asked`
    that players may type.
    """

    what: Literal["charge", "coherency"]
    label: str
    answer: Callable[[GameView[Any], Asked], Answer]
    uses: tuple[str, ...] = ()


def claim_of(finding: Finding, yes: str, no: str, wanted: bool = True) -> Claim:
    """The claim that a finding makes. It is good news if it is as `wanted`."""
    says = yes if finding.measured else no
    if not finding.sure:
        return Claim(f"{says}, a close call", "warn")
    return Claim(says, "good" if finding.measured == wanted else "bad")


def claim_within(measure: Measure, limit: float, yes: str, no: str, wanted: bool = True) -> Claim:
    """The claim on whether a measurement is within a limit, with its margin."""
    finding = measure.within(limit)
    claim = claim_of(finding, yes, no, wanted)
    return Claim(claim.says, claim.tone, abs(measure.value - limit), measure.error, beyond=not finding.measured)


def enemies_by_distance(board: Board, unit: Unit, enemies: Sequence[Unit] = ()) -> list[tuple[Measure, Unit]]:
    """A unit's enemies with the gap to each, the nearest first. A game that groups them may give the `enemies`."""
    straight, ours = board.table.measuring.straight, board.models(unit)
    gaps = [(gap(ours, board.models(enemy), straight), enemy) for enemy in enemies or board.enemies(unit)]
    return sorted(gaps, key=lambda each: each[0].value)


def reach_answer(
    board: Board, unit: Unit, claim: Callable[[Measure, Unit], Reached], note: str, enemies: Sequence[Unit] = ()
) -> Answer:
    """A row and a line to each enemy, as far as the furthest that may be reached and one more."""
    claims = [(between, enemy, *claim(between, enemy)) for between, enemy in enemies_by_distance(board, unit, enemies)]
    last = max((n for n, (_, _, each, _) in enumerate(claims) if each.tone != "bad"), default=-1)
    shown = claims[: last + 2]
    return Answer(
        tuple(UnitAnswer(enemy.name, (each,), between.value) for between, enemy, each, _ in shown),
        tuple(
            Mark("line", route or tape(board.models(unit), board.models(enemy)), tone=each.tone)
            for _, enemy, each, route in shown
        ),
        note=note if shown else "No enemy is on the table.",
    )


def engagement_claims(view: GameView[Any], calls: Mapping[str, Call], word: str) -> tuple[Claim, ...]:
    """Whom a unit is in combat with, from the game's calls by each enemy's name. `word` is such as "locked"."""
    claims = []
    for enemy, call in calls.items():
        by_players = call.key in view.state.verdicts
        if view.finds(call).possibly or by_players:
            with_them = f"{word} with {enemy}{', as the players say' if by_players else ''}"
            claims.append(claim_of(view.finds(call), with_them[0].upper() + with_them[1:], f"Not {with_them}", False))
    return tuple(claims) or (Claim(f"Not {word}", "good"),)
