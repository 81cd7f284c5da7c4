"""Whether one model may shoot another, and the shots that follow."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.games.skirmish.books import Now, Turn, is_in_melee, is_standing, model_of, standing, weapons_of
from rules.games.skirmish.contests import Contest, Fall
from rules.games.skirmish.sight import View, view
from rules.games.skirmish.weapons import Weapon
from rules.play.calls import Call
from rules.play.control import centre_of
from rules.play.marks import Mark
from rules.play.state import Task
from rules.table.gaps import each_gap, gap
from rules.table.lengths import inches
from rules.table.measures import Finding


def weapon_named(now: Now, model: str, name: str) -> Weapon:
    return next(weapon for weapon in weapons_of(now, model) if weapon.name == name)


def loaded(now: Now, model: str) -> list[Weapon]:
    """K9: a weapon that needs reloading is empty after attacking."""
    return [weapon for weapon in weapons_of(now, model) if (model, weapon.name) not in now.books.empty]


def view_of(now: Now, shooter: str, target: str) -> View:
    return view(now.board.standing[shooter], now.board.standing[target], now.table.terrain)


def within(now: Now, shooter: str, target: str, limit: float | None) -> Call:
    between, name = gap([now.board.standing[shooter]], [now.board.standing[target]]), model_of(now, target).name
    finding = Finding(True) if limit is None else between.within(limit)
    claim = f"{name} is within {inches(limit or 0)} of {model_of(now, shooter).name}"
    return Call(
        f"range:{limit}:{shooter}:{target}", claim, "K14", finding, (shooter, target), evidence=f"It is {between} away."
    )


def why_not_shooter(now: Now, model: str) -> str | None:
    books = now.books
    again = now.play.options["stationary_repeat_fire"] and model not in books.moved
    reasons = {
        "It has attacked this round (K7).": model in books.attacked and not again,
        "It has run (K6).": model in books.ran,
        "It is touching a standing enemy (K11).": is_in_melee(now, model),
        "It has nothing loaded (K9).": not loaded(now, model),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def why_not_target(now: Now, shooter: str, weapon: Weapon, target: str) -> str | None:
    """K11: a visible, standing enemy in range, that is not touching a standing enemy."""
    if is_in_melee(now, target):
        return "It is touching a standing enemy (K11)."
    if not now.finds(call := within(now, shooter, target, weapon.range)).possibly:
        return f"Out of range. {call.evidence.rstrip('.')}, and it reaches {inches(weapon.range or 0)} (K14)."
    sees = view_of(now, shooter, target).sees
    return None if now.finds(sees).possibly else f"Out of sight. {sees.evidence.rstrip('.')} (K11)."


def targets_of(now: Now, shooter: str, weapon: Weapon) -> list[str]:
    foes = [model.piece.id for model in standing(now, now.other_side(now.books.active))]
    return [foe for foe in foes if not why_not_target(now, shooter, weapon, foe)]


def defence_from(seen: View, holds: Mapping[str, bool]) -> int:
    """K10: one card in the open, two in soft cover, three in hard."""
    return 3 if holds[seen.hard.key] else 2 if holds[seen.soft.key] else 1


def defence(now: Now, shooter: str, target: str) -> int:
    seen = view_of(now, shooter, target)
    return defence_from(seen, {call.key: now.finds(call).measured for call in seen.cover})


def decide_defence(step: Turn, shooter: str, target: str) -> int:
    seen = view_of(step, shooter, target)
    return step.decide(seen.cover, lambda holds: defence_from(seen, holds))


def shots_of(now: Now, shooter: str, weapon: Weapon, target: str) -> int:
    close = weapon.close_range is not None and now.finds(within(now, shooter, target, weapon.close_range)).measured
    return weapon.close_shots if close else weapon.shots


def splashed(now: Now, shooter: str, weapon: Weapon, target: str) -> dict[str, Call]:
    """K16: every other standing model with any of its base near enough to the target's centre, the nearest first."""
    if not weapon.blast:
        return {}
    spared = (target, shooter) if weapon.effect == "flame" else (target,)
    models = [model for model in standing(now) if model.piece.id not in spared]
    gaps = sorted(
        zip(each_gap(models, [centre_of(now.board.standing[target])]), models, strict=True),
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


def blast_marks(now: Now, shooter: str, weapon: Weapon, target: str) -> list[Mark]:
    there = now.board.standing[target].place
    caught = [model for model, call in splashed(now, shooter, weapon, target).items() if now.finds(call).possibly]
    ring = [Mark("ring", ((there.x, there.y),), weapon.blast, tone="bad")] if weapon.blast else []
    return ring + [Mark("ghost", piece=model, place=now.board.standing[model].place, tone="bad") for model in caught]


@dataclass(frozen=True)
class Shot(Task, tag="shot"):
    """One shot of so many `cards`. K12: it stops when its target falls. K16: a blast always fires."""

    shooter: str
    weapon: str
    target: str
    cards: int

    def contests(self, step: Turn) -> list[Task]:
        weapon, board = weapon_named(step, self.shooter, self.weapon), step.board.standing
        if not {self.shooter, self.target} <= board.keys():
            return []
        caught = [
            model for model, call in splashed(step, self.shooter, weapon, self.target).items() if step.holds(call)
        ]
        if weapon.effect == "flame":
            splash = [Contest("shot", self.shooter, model, 1, 1, weapon.ap) for model in caught]
            return [Fall(self.target, "K17"), *splash]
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
            if is_standing(step, model)
        ]

    def run(self, step: Turn) -> None:
        step.then(*self.contests(step))
