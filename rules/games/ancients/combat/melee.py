"""Melee, in which only the active side strikes, and elimination."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import shapely

from rules.games.ancients.combat.attacks import HitFormula, Strike
from rules.games.ancients.combat.engagement import face_struck, front_touches
from rules.games.ancients.ground import CROSSINGS, TOWNS, is_in, of_kind
from rules.games.ancients.state import ELIMINATED_AT, AncientsStep, AncientsView, contacts_of, tray
from rules.games.ancients.victory import check_wipeout
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.play.paths import footprint
from rules.table.description import Unit
from rules.table.measures import Finding


def front_contact(view: AncientsView, striker: Unit, target: Unit) -> Call:
    """Whether a contact is with the striker's front. A13: it strikes only at an enemy that touches that."""
    finding, key = front_touches(tray(view, striker), tray(view, target)), f"front:{striker.name}:{target.name}"
    claim = f"The front of {striker.name} touches {target.name}"
    return Call(key, claim, "A13", finding, ids_of(striker, target), evidence="A corner alone does not count.")


def modifiers(view: AncientsView, striker: Unit, target: Unit) -> tuple[Call, Call]:
    """A14: whether it is a flank or rear attack, and whether the target has the better ground."""
    ours, theirs, hills = tray(view, striker), tray(view, target), of_kind(view, "hill")
    face, pieces = face_struck(ours, theirs), ids_of(striker, target)
    crossing = shapely.union_all([each.shape for each in of_kind(view, *CROSSINGS)])
    grounds = {
        "It is in a wood or town.": is_in(theirs, of_kind(view, "wood", *TOWNS)),
        "It is uphill.": is_in(theirs, hills) & ~is_in(ours, hills),
        "It holds the bank.": Finding(crossing.intersects(footprint(ours)))
        & ~is_in(theirs, of_kind(view, "river", *CROSSINGS)),
    }
    wood, hill, bank = grounds.values()
    why = " ".join(reason for reason, holds in grounds.items() if holds.possibly)
    return (
        Call(
            f"flank:{striker.name}:{target.name}",
            f"{target.name} is struck in the flank or rear",
            "A14",
            Finding(face != "front"),
            pieces,
            evidence=f"It is its {face}.",
        ),
        Call(
            f"ground:{striker.name}:{target.name}",
            f"{target.name} has the better ground",
            "A14",
            wood | hill | bank,
            pieces,
            False,
            why,
        ),
    )


def melee_formula(view: AncientsView, striker: Unit, target: Unit, holds: Mapping[str, bool]) -> HitFormula:
    """A14: how a melee die becomes hits, given the answers to the calls of `modifiers`."""
    rules_state, options = view.rules_state, view.state.options
    flanked, ground = (holds[call.key] for call in modifiers(view, striker, target))
    if rules_state.generals.get(striker.side) != striker.name:
        general = 0
    elif striker.side in rules_state.inspired:
        general = 3 if options["inspired"] == "stack" else 2
    else:
        general = 1
    doubled = ""
    if flanked:
        doubled = "rear" if face_struck(tray(view, striker), tray(view, target)) == "rear" else "flank"
    return HitFormula(
        modifier=rules_state.troop(striker).strikes or 0,
        general=general,
        doubled=doubled,
        halvings=("terrain",) if ground else (),
        general_last=options["general_bonus"] == "last",
    )


@dataclass(frozen=True)
class Melee(Task, tag="melee"):
    """The melee step: each engaged unit of the active side fights."""

    def run(self, step: AncientsStep) -> None:
        step.update(phase="melee")
        strikers = [
            u
            for u in step.units_of(step.rules_state.active)
            if step.rules_state.troop(u).strikes is not None and contacts_of(step, u)
        ]
        step.push(*(Fight(unit.name) for unit in strikers))


@dataclass(frozen=True)
class Fight(Task, tag="fight"):
    """Asks for one unit's melee die. A13: each unit strikes once."""

    striker: str
    chosen: str | None = None

    def _targets(self, step: AncientsStep) -> list[Unit]:
        """The enemies touching its front, with the one to strike first."""
        striker = step.table.unit[self.striker]
        near = {foe: call for foe, call in contacts_of(step, striker).items() if step.finds(call).possibly}
        step.wait_for(ids_of(striker, *near))
        foes = [
            foe
            for foe, contact in near.items()
            if step.decide((contact, front_contact(step, striker, foe)), lambda holds: all(holds.values()))
        ]
        return sorted(
            foes, key=lambda foe: (foe.name != self.chosen, step.rules_state.hits.get(foe.name, 0) >= ELIMINATED_AT)
        )

    def _formula(self, step: AncientsStep, target: Unit) -> HitFormula:
        striker = step.table.unit[self.striker]
        return step.decide(modifiers(step, striker, target), partial(melee_formula, step, striker, target))

    def run(self, step: AncientsStep) -> Question | None:
        striker = step.table.unit[self.striker]
        if not (targets := self._targets(step)):
            return None
        target, *others = targets
        detail = self._formula(step, target).describe_odds(
            step.rules_state.troop(target).save, step.rules_state.hits.get(target.name, 0)
        )
        there = tray(step, target).place
        return Question(
            "roll",
            f"{self.striker} strikes {target.name}",
            striker.side,
            f"{detail}.",
            ("A13", "A14"),
            tuple(Choice(f"unit:{other.name}", f"Strike {other.name} instead", unit=other.name) for other in others),
            Dice(),
            calls=(*modifiers(step, striker, target), front_contact(step, striker, target)),
            marks=(Mark("ring", ((there.x, there.y),), 3.0, tone="warn"),),
            about=ids_of(striker),
        )

    def picked(self, step: AncientsStep, key: str) -> None:
        step.push(replace(self, chosen=key.removeprefix("unit:")))

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        target, hero = self._targets(step)[0], self.striker in step.rules_state.heroes.values()
        step.push(Strike(self.striker, target.name, self._formula(step, target), faces[0], hero))


@dataclass(frozen=True)
class Eliminate(Task, tag="eliminate"):
    """A16: removes each unit that has 15 hits."""

    def run(self, step: AncientsStep) -> None:
        for unit in step.table.units:
            if step.rules_state.hits.get(unit.name, 0) >= ELIMINATED_AT and not step.is_removed(unit):
                step.log(
                    f"{unit.name} is eliminated.",
                    "A16",
                    side=unit.side,
                    type="unit-removed",
                    unit=unit.name,
                    cause="hits",
                )
                step.remove(ids_of(unit))
                if step.rules_state.generals.get(unit.side) == unit.name:
                    step.log(
                        f"{step.table.side_name(unit.side)}'s General leaves the table alive.",
                        "A17",
                        side=unit.side,
                        type="general-escaped",
                        unit=unit.name,
                    )
                step.update(
                    generals={side: name for side, name in step.rules_state.generals.items() if name != unit.name},
                    heroes={side: name for side, name in step.rules_state.heroes.items() if name != unit.name},
                )
        check_wipeout(step)
