"""K2's contest, and what follows from winning one."""

from dataclasses import dataclass, replace
from typing import Literal

from rules.games.skirmish.combat.odds import Odds, contest_odds
from rules.games.skirmish.limits import MOST_CARDS
from rules.games.skirmish.options import number
from rules.games.skirmish.phase_end import joker, log_death
from rules.games.skirmish.state import (
    SkirmishStep,
    SkirmishView,
    cards,
    is_down,
    kill,
    lay_down,
    model_of,
    side_of,
)
from rules.play.chance.cards import JOKER, rank, strength
from rules.play.chance.odds import percent
from rules.play.display.questions import Question
from rules.play.engine.state import Task
from rules.table.words import counted

MELTA_KILLS_ON = 5


def odds_now(view: SkirmishView, attack: int, defence: int) -> Odds:
    """The odds of a contest between hands of these sizes, from what is left of each deck."""
    ours, theirs = (
        cards(view, 1).left(view.state.cards_out.get(side or "", ()))
        for side in (view.rules_state.active, view.other_side(view.rules_state.active))
    )
    return contest_odds(ours, attack, theirs, defence)


def describe_odds(view: SkirmishView, attack: int, defence: int) -> str:
    odds = odds_now(view, attack, defence)
    return f"{attack} against {counted(defence, 'card')}: {percent(odds.win)} to win, {percent(odds.joker)} a joker"


@dataclass(frozen=True)
class Contest(Task, tag="contest"):
    """K2: a contest of cards, which the best card wins.

    The attacker draws all its cards first, and `best` is then its best. The opponent of the acting side draws every
    defence. `hit` is the best card of the shot that an armour contest follows.
    """

    kind: Literal["shot", "armour", "melee"]
    attacker: str
    target: str
    attack: int
    defence: int
    ap: int = 0
    melta: bool = False
    hit: str = ""
    best: str = ""

    def _is_void(self, step: SkirmishStep) -> bool:
        """Whether a model has left it, which one that is merely lifted has not.

        K16: a shot goes on when its own blast has only downed the firer.
        """
        if self.attacker in step.state.overrides.removed or (self.kind == "melee" and is_down(step, self.attacker)):
            return True
        return self.target in step.state.overrides.removed or (self.kind != "melee" and is_down(step, self.target))

    def run(self, step: SkirmishStep) -> Question | None:
        if self._is_void(step):
            return None
        if self.kind == "melee" and is_down(step, self.target):
            step.push(DownOrKill(self.target, "K19", killed=True))
            return None
        attacker, target = model_of(step, self.attacker).name, model_of(step, self.target).name
        rule = {"shot": "K10", "armour": "K15", "melee": "K19"}[self.kind]
        if self.best:
            prompt = (
                f"{target}'s armour draws against {self.best}"
                if self.kind == "armour"
                else f"{target} defends against {self.best}"
            )
            side = step.other_side(step.rules_state.active)
            return Question("draw", prompt, side, rules=(rule,), draw=cards(step, self.defence), about=(self.target,))
        verb = {"shot": "fires at", "armour": "tests the armour of", "melee": "fights"}[self.kind]
        return Question(
            "draw",
            f"{attacker} {verb} {target}",
            step.rules_state.active,
            rules=(rule,),
            draw=cards(step, self.attack),
            about=(self.attacker,),
        )

    def drew(self, step: SkirmishStep, cards: tuple[str, ...]) -> None:
        if JOKER in cards:
            joker(step)
            return
        best = max(cards, key=strength)
        if not self.best:
            sure = (
                self.kind == "shot"
                and self.melta
                and rank(best) >= MELTA_KILLS_ON
                and step.state.options["melta"] == "automatic"
            )
            step.push(DownOrKill(self.target, "K17", killed=True) if sure else replace(self, best=best))
        elif self.kind == "armour" and step.state.options["armour"] == "ranks":
            self._settle(step, rank(self.best) + self.ap > rank(best) + number(model_of(step, self.target), "armour"))
        elif best == self.best:
            step.log("A tie, so both draw again.", "K2", type="tie", again=True)
            step.push(replace(self, best=""))
        else:
            self._settle(step, strength(self.best) > strength(best))

    def _settle(self, step: SkirmishStep, won: bool) -> None:
        target = model_of(step, self.target)
        if self.kind == "melee":
            step.push(DownOrKill(self.target if won else self.attacker, "K19", killed=True))
        elif not won:
            saved = self.kind == "armour"
            step.log(
                f"{target.name} is {'saved by armour' if saved else 'unharmed'}.",
                "K15" if saved else "K10",
                side=side_of(step, self.target),
                type="model-unharmed",
                model=self.target,
                saved=saved,
            )
        elif (
            self.kind == "shot"
            and (armour := number(target, "armour"))
            and (step.state.options["armour"] == "ranks" or self.ap)
        ):
            by_ranks = step.state.options["armour"] == "ranks"
            hands = (1, 1) if by_ranks else (min(self.ap, MOST_CARDS), min(armour, MOST_CARDS))
            step.push(replace(self, kind="armour", attack=hands[0], defence=hands[1], hit=self.best, best=""))
        elif self.kind == "shot" and armour:
            step.log(
                f"{target.name} is saved by armour, against no AP.",
                "K15",
                side=side_of(step, self.target),
                type="model-unharmed",
                model=self.target,
                saved=True,
            )
        else:
            killed = self.melta and rank(self.hit or self.best) >= MELTA_KILLS_ON
            step.push(DownOrKill(self.target, "K17" if killed else "K10", killed))


@dataclass(frozen=True)
class DownOrKill(Task, tag="fall"):
    """Lays a model down, or removes it if it is `killed`."""

    model: str
    rule: str
    killed: bool = False

    def run(self, step: SkirmishStep) -> None:
        name, side = model_of(step, self.model).name, side_of(step, self.model)
        if self.killed:
            kill(step, self.model)
            log_death(step, self.model, f"{name} is killed.", self.rule)
        else:
            lay_down(step, self.model)
            step.log(f"{name} is down. Lay it on its side.", self.rule, side=side, type="model-down", model=self.model)
