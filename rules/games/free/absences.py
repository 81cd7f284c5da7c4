"""Models that are dead, in reserve or embarked, and noticing when they come and go."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rules.games.free.state import Away, FreeStep, FreeView, Reason
from rules.play.display.questions import Choice, Question
from rules.play.overrides.lost_models import AccountForLost, CoveredModel, covered_models, of_its_unit
from rules.play.overrides.put_back import is_at
from rules.table.description import Model, Piece, Unit
from rules.table.positions import Position
from rules.table.words import listed


def is_dead(view: FreeView, model: str) -> bool:
    return (
        model in view.state.overrides.removed
        and view.rules_state.away.get(model, Away("a casualty")).why == "a casualty"
    )


def living(view: FreeView, unit: Unit) -> list[str]:
    """The ids of a unit's models that are not dead, on the table or off it."""
    return [model.id for model in unit.models if not is_dead(view, model.id)]


def whereabouts(view: FreeView, unit: Unit) -> Reason | None:
    """Why the unit's living models are off the table, if all of them are."""
    reasons = [
        view.rules_state.away[model].why if model in view.rules_state.away else None for model in living(view, unit)
    ]
    return reasons[0] if reasons and None not in reasons else None


def send_away(step: FreeStep, models: Iterable[str], why: Reason) -> None:
    """Take models out of play, and record why."""
    away = {model: Away(why, step.seen.get(model, Position()).place) for model in models}
    if why == "a casualty":
        step.remove(away)
    else:
        step.set_aside(away)
    step.update(away={**step.rules_state.away, **away})


def bring_back(step: FreeStep, models: list[str]) -> None:
    """Return models to play."""
    step.restore(models)
    step.update(away={model: away for model, away in step.rules_state.away.items() if model not in models})


def kill(step: FreeStep, models: list[str]) -> None:
    """Remove models for good. Unlike one in the casualty area, each stays dead wherever it is put."""
    bring_back(step, models)
    step.remove(models)


def notice(step: FreeStep) -> None:
    """Record the models that have been put in the casualty area, or brought back to the table."""
    for unit in step.table.units:
        fallen, back, away = [], [], step.rules_state.away
        for model in unit.models:
            if not (seen := step.seen.get(model.id, Position())).still:
                continue
            if model.id in step.in_casualty_area and model.id not in step.state.overrides.removed:
                fallen.append(model)
            elif model.id in away and not seen.place:
                step.update(away={**step.rules_state.away, model.id: replace(away[model.id], left=None)})
            elif model.id in away and not is_at(seen.place, away[model.id].left):
                back.append(model)
        if fallen:
            send_away(step, [model.id for model in fallen], "a casualty")
            step.log(
                f"Dead, in the casualty area: {listed(model.name for model in fallen)}.",
                side=unit.side,
                type="casualties",
                unit=unit.name,
                models=tuple(model.id for model in fallen),
            )
        if revived := [model for model in back if is_dead(step, model.id)]:
            step.log(
                f"Back from the casualty area: {listed(model.name for model in revived)}.",
                side=unit.side,
                type="models-returned",
                unit=unit.name,
                models=tuple(model.id for model in revived),
            )
        elif back and (why := whereabouts(step, unit)):
            step.log(
                f"{unit.name} {'disembarks' if why == 'embarked' else 'arrives from reserve'}.",
                side=unit.side,
                type="unit-arrived",
                unit=unit.name,
                was=why,
            )
        if back:
            bring_back(step, [model.id for model in back])


def hold_in_reserve(step: FreeStep) -> None:
    """Put in reserve each unit that the camera cannot find at all as the game starts."""
    missing = {piece.id for piece in step.missing()}
    for unit in step.table.units:
        if all(model.id in missing and (model.bare or model.tag is not None) for model in unit.models):
            send_away(step, living(step, unit), "in reserve")
            step.log(
                f"{unit.name} is not on the table, so it starts in reserve.",
                side=unit.side,
                type="unit-in-reserve",
                unit=unit.name,
            )


@dataclass(frozen=True)
class AccountForMissing(AccountForLost, tag="account-for-missing"):
    """Asks about models that the camera cannot find, and offers to count them as dead.

    Players who take their dead right off the table say so once, and are not asked again.
    """

    def next_covered(self, view: FreeView) -> CoveredModel | None:
        """Any model that may be under terrain, however far from an objective, since it may also be dead."""
        return next(iter(covered_models(view)), None)

    def ask_if_under(self, view: FreeView, covered: CoveredModel) -> Question:
        question = super().ask_if_under(view, covered)
        under, gone = question.choices[:2]
        dead = [Choice("dead", "No, it is dead")]
        if (count := len(of_its_unit(view, covered))) > 1:
            unit = view.table.unit_of[covered.standing.piece.id]
            dead.append(Choice("all-dead", f"No, all {count} lifted from {unit.name} are dead"))
        return replace(
            question,
            detail="It was last seen there.",
            choices=(under, *dead, replace(gone, label="No, it is off the table, but alive")),
        )

    def ask_about_missing(self, view: FreeView, missing: list[Piece]) -> Question:
        question = super().ask_about_missing(view, missing)
        if any(isinstance(piece, Model) for piece in missing):
            return replace(question, choices=(Choice("dead", "Those models are dead"), *question.choices))
        return question

    def picked(self, step: FreeStep, key: str) -> None:
        if key not in ("dead", "all-dead"):
            super().picked(step, key)
            return
        if covered := self.next_covered(step):
            dead = [each.standing.piece for each in (of_its_unit(step, covered) if key == "all-dead" else [covered])]
        else:
            dead = [piece for piece in step.missing() if isinstance(piece, Model)]
        if dead:
            models = [model.id for model in dead]
            step.log(f"Dead: {listed(model.name for model in dead)}.", type="casualties", models=tuple(models))
            kill(step, models)
        step.push(self)
