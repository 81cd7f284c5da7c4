"""Buying attacks with command points: shots, aimed shots, hand-to-hand and reloading."""

from dataclasses import dataclass

from rules.games.skirmish.combat.concentrating import ChooseEnemyUnit, concentrating_choices
from rules.games.skirmish.combat.contests import Contest, DownOrKill, describe_odds
from rules.games.skirmish.combat.firing import ChooseTarget, why_not_fire, why_unaffordable
from rules.games.skirmish.combat.shots import (
    loaded,
    targets_of,
)
from rules.games.skirmish.goals import Claim, check_victory, claim_choices
from rules.games.skirmish.state import (
    SkirmishStep,
    SkirmishView,
    cards,
    is_down,
    is_upright,
    lifted_sides,
    model_of,
    spend,
    touching,
    upright_models,
)
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.table.words import counted

RELOAD = 1  # in command points


def _choices_for(view: SkirmishView, model: str) -> list[Choice]:
    """What one model may do: fight, shoot or reload."""
    name, fights = model_of(view, model).name, []
    if model not in view.rules_state.attacked:
        cost = why_unaffordable(view, int(view.state.options["melee_cost"] or 0))
        fights = [
            Choice(
                f"fight:{model}\t{foe}",
                f"{name} fights {model_of(view, foe).name}",
                "It dies without a draw" if is_down(view, foe) else describe_odds(view, 2, 1),
                why_not=cost,
                worth=3,
                piece=model,
            )
            for foe, call in touching(view, model, friends=False).items()
            if view.finds(call).possibly
        ]
    empty = [weapon for bearer, weapon in view.rules_state.empty if bearer == model]
    reloads = [
        Choice(
            f"reload:{model}\t{weapon}",
            f"{name} reloads",
            f"{weapon}, 1 point",
            why_not=why_unaffordable(view, RELOAD),
            worth=1.5,
        )
        for weapon in empty
    ]
    why_not = why_not_fire(view, model)
    if not why_not and not any(targets_of(view, model, weapon) for weapon in loaded(view, model)):
        why_not = "No target in range and sight (K11)."
    if not loaded(view, model) or (why_not and fights):
        return fights + reloads
    return [*fights, Choice(f"shoot:{model}", name, why_not=why_not, worth=1, piece=model), *reloads]


@dataclass(frozen=True)
class ChooseAttack(Task, tag="choose-attack"):
    """Asks for the next attack. K7: all of a player's movement comes first, and each model attacks once a round."""

    def run(self, step: SkirmishStep) -> Question | None:
        step.update(phase="attacks")
        if check_victory(step):
            return None
        side = step.rules_state.active or ""
        choices = [choice for model in upright_models(step, side) for choice in _choices_for(step, model.piece.id)]
        choices += concentrating_choices(step) + claim_choices(step)
        # A model that is put back may bring an attack with it, as the attacker or the target.
        may_change = step.rules_state.points[side] and lifted_sides(step)
        if all(choice.why_not for choice in choices) and not may_change:
            return None
        prompt = f"{step.table.side_name(side)}: attack, with {counted(step.rules_state.points[side], 'point')}"
        return Question(
            "pick",
            prompt,
            side,
            "A shot costs 1, and 3 if aimed.",
            ("K6", "K7"),
            (*choices, Choice("done", "End the turn")),
        )

    def picked(self, step: SkirmishStep, key: str) -> None:
        action, _, whom = key.partition(":")
        first, _, second = whom.partition("\t")
        if action != "done":
            step.push(self)
        if action == "shoot":
            weapons = sorted(loaded(step, first), key=lambda weapon: not targets_of(step, first, weapon))
            step.push(ChooseTarget(first, weapons[0].name, step.is_forced(key)))
        elif action == "fight":
            step.push(Fight(first, second))
        elif action == "concentrate":
            step.push(ChooseEnemyUnit(first))
        elif action == "claim":
            step.push(Claim(int(first)))
        elif action == "reload":
            spend(step, RELOAD)
            step.update(empty=tuple(each for each in step.rules_state.empty if each != (first, second)))
            step.log(
                f"{model_of(step, first).name} reloads its {second}.",
                "K9",
                side=step.rules_state.active,
                type="weapon-reloaded",
                model=first,
                weapon=second,
            )


@dataclass(frozen=True)
class Fight(Task, tag="fight"):
    """Hand-to-hand combat.

    K19: two cards against one, and the loser is killed. A downed defender dies without a draw.
    """

    attacker: str
    defender: str

    def run(self, step: SkirmishStep) -> Question | None:
        step.wait_for((self.attacker, self.defender))
        call = touching(step, self.attacker, friends=False).get(self.defender)
        if not (call and is_upright(step, self.attacker) and step.holds(call)):
            return None
        if is_down(step, self.defender):
            self._pay(step)
            step.push(DownOrKill(self.defender, "K19", killed=True))
            return None
        prompt = f"{model_of(step, self.attacker).name} fights {model_of(step, self.defender).name}"
        detail = f"{describe_odds(step, 2, 1)}. The loser is killed."
        return Question(
            "draw",
            prompt,
            step.rules_state.active,
            detail,
            ("K19",),
            (BACK,),
            draw=cards(step, 2, runs_on=False),
            about=(self.attacker,),
        )

    def _pay(self, step: SkirmishStep) -> None:
        spend(step, int(step.state.options["melee_cost"] or 0))
        step.update(attacked=(*step.rules_state.attacked, self.attacker))

    def drew(self, step: SkirmishStep, cards: tuple[str, ...]) -> None:
        self._pay(step)
        Contest("melee", self.attacker, self.defender, 2, 1).drew(step, cards)
