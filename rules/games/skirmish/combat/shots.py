"""Whether one model may shoot another, and the shots that follow."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.games.skirmish.combat.contests import Contest, DownOrKill
from rules.games.skirmish.sight import Sight, sight_of
from rules.games.skirmish.state import (
    SkirmishStep,
    SkirmishView,
    is_in_melee,
    is_upright,
    model_of,
    upright_models,
    weapons_of,
)
from rules.games.skirmish.weapons import Weapon
from rules.play.control import centre_of
from rules.play.display.marks import Mark
from rules.play.engine.state import Task
from rules.play.overrides.close_calls import Call
from rules.table.gaps import each_gap, gap
from rules.table.lengths import inches
from rules.table.measures import Finding


def weapon_named(view: SkirmishView, model: str, name: str) -> Weapon:
    return next(weapon for weapon in weapons_of(view, model) if weapon.name == name)


def loaded(view: SkirmishView, model: str) -> list[Weapon]:
    """The weapons that a model can fire. K9: a weapon that needs reloading is empty after attacking."""
    return [weapon for weapon in weapons_of(view, model) if (model, weapon.name) not in view.rules_state.empty]


def sight_between(view: SkirmishView, shooter: str, target: str) -> Sight:
    return sight_of(view.board.standing[shooter], view.board.standing[target], view.table.terrain)


def within(view: SkirmishView, shooter: str, target: str, limit: float | None) -> Call:
    """The call on whether a target is in range. With no `limit` it always is."""
    between, name = gap([view.board.standing[shooter]], [view.board.standing[target]]), model_of(view, target).name
    finding = Finding(True) if limit is None else between.within(limit)
    claim = f"{name} is within {inches(limit or 0)} of {model_of(view, shooter).name}"
    return Call(
        f"range:{limit}:{shooter}:{target}", claim, "K14", finding, (shooter, target), evidence=f"It is {between} away."
    )


def why_not_shooter(view: SkirmishView, model: str) -> str | None:
    rules_state = view.rules_state
    again = view.state.options["stationary_repeat_fire"] and model not in rules_state.moved
    reasons = {
        "It has attacked this round (K7).": model in rules_state.attacked and not again,
        "It has run (K6).": model in rules_state.ran,
        "It is touching a standing enemy (K11).": is_in_melee(view, model),
        "It has nothing loaded (K9).": not loaded(view, model),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def why_not_target(view: SkirmishView, shooter: str, weapon: Weapon, target: str) -> str | None:
    """Why a model cannot be shot, if it cannot.

    K11: a target is a visible, standing enemy in range, that is not touching a standing enemy.
    """
    if is_in_melee(view, target):
        return "It is touching a standing enemy (K11)."
    if not view.finds(call := within(view, shooter, target, weapon.range)).possibly:
        return f"Out of range. {call.evidence.rstrip('.')}, and it reaches {inches(weapon.range or 0)} (K14)."
    sees = sight_between(view, shooter, target).sees
    return None if view.finds(sees).possibly else f"Out of sight. {sees.evidence.rstrip('.')} (K11)."


def targets_of(view: SkirmishView, shooter: str, weapon: Weapon) -> list[str]:
    foes = [model.piece.id for model in upright_models(view, view.other_side(view.rules_state.active))]
    return [foe for foe in foes if not why_not_target(view, shooter, weapon, foe)]


def defence_from(seen: Sight, holds: Mapping[str, bool]) -> int:
    """How many cards the target draws. K10: one card in the open, two in soft cover, three in hard."""
    return 3 if holds[seen.hard.key] else 2 if holds[seen.soft.key] else 1


def defence(view: SkirmishView, shooter: str, target: str) -> int:
    """How many cards the target would draw, as the camera finds its cover."""
    seen = sight_between(view, shooter, target)
    return defence_from(seen, {call.key: view.finds(call).measured for call in seen.cover})


def decide_defence(step: SkirmishStep, shooter: str, target: str) -> int:
    """Rule on how many cards the target draws, settling any close call."""
    seen = sight_between(step, shooter, target)
    return step.decide(seen.cover, lambda holds: defence_from(seen, holds))


def shots_of(view: SkirmishView, shooter: str, weapon: Weapon, target: str) -> int:
    """How many shots a weapon fires at this range."""
    close = weapon.close_range is not None and view.finds(within(view, shooter, target, weapon.close_range)).measured
    return weapon.close_shots if close else weapon.shots


def splashed(view: SkirmishView, shooter: str, weapon: Weapon, target: str) -> dict[str, Call]:
    """Who a blast may catch, with the call for each.

    K16: every other standing model with any of its base near enough to the target's centre, the nearest first.
    """
    if not weapon.blast:
        return {}
    spared = (target, shooter) if weapon.effect == "flame" else (target,)
    models = [model for model in upright_models(view) if model.piece.id not in spared]
    gaps = sorted(
        zip(each_gap(models, [centre_of(view.board.standing[target])]), models, strict=True),
        key=lambda each: each[0].value,
    )
    return {
        model.piece.id: Call(
            f"blast:{weapon.blast}:{target}:{model.piece.id}",
            f"{model.piece.name} is caught",
            "K16",
            between.within(weapon.blast),
            (target, model.piece.id),
            evidence=f"It is {between} from the centre.",
        )
        for between, model in gaps
        if between.value < weapon.blast + 0.5
    }


def blast_marks(view: SkirmishView, shooter: str, weapon: Weapon, target: str) -> list[Mark]:
    there = view.board.standing[target].place
    caught = [model for model, call in splashed(view, shooter, weapon, target).items() if view.finds(call).possibly]
    ring = [Mark("ring", ((there.x, there.y),), weapon.blast, tone="bad")] if weapon.blast else []
    return ring + [Mark("ghost", piece=model, place=view.board.standing[model].place, tone="bad") for model in caught]


@dataclass(frozen=True)
class Shot(Task, tag="shot"):
    """One shot of so many `cards`. K12: it stops when its target falls. K16: a blast always fires."""

    shooter: str
    weapon: str
    target: str
    cards: int

    def contests(self, step: SkirmishStep) -> list[Task]:
        weapon, board = weapon_named(step, self.shooter, self.weapon), step.board.standing
        if not {self.shooter, self.target} <= board.keys():
            return []
        caught = [
            model for model, call in splashed(step, self.shooter, weapon, self.target).items() if step.holds(call)
        ]
        if weapon.effect == "flame":
            splash = [Contest("shot", self.shooter, model, 1, 1, weapon.ap) for model in caught]
            return [DownOrKill(self.target, "K17"), *splash]
        return [
            Contest(
                "shot",
                self.shooter,
                model,
                self.cards,
                decide_defence(step, self.shooter, model),
                weapon.ap,
                weapon.effect == "melta",
            )
            for model in (self.target, *caught)
            if is_upright(step, model)
        ]

    def run(self, step: SkirmishStep) -> None:
        step.push(*self.contests(step))
