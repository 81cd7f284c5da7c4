"""K2's contest, and what follows from winning one."""

from dataclasses import dataclass, replace
from typing import Literal

from rules.games.skirmish.books import Now, Turn, cards, is_standing, kill, lay_down, model_of, side_of
from rules.games.skirmish.odds import Odds, contest_odds
from rules.games.skirmish.options import number
from rules.games.skirmish.phase_end import joker
from rules.play.cards import JOKER, rank, strength
from rules.play.odds import percent
from rules.play.questions import Question
from rules.play.state import Task
from rules.table.words import counted

MELTA_KILLS_ON = 5


def odds_now(now: Now, attack: int, defence: int) -> Odds:
    ours, theirs = (
        cards(now, 1).left(now.play.cards_out.get(side or "", ()))
        for side in (now.books.active, now.other_side(now.books.active))
    )
    return contest_odds(ours, attack, theirs, defence)


def odds_said(now: Now, attack: int, defence: int) -> str:
    odds = odds_now(now, attack, defence)
    return f"{attack} against {counted(defence, 'card')}: {percent(odds.win)} to win, {percent(odds.joker)} a joker"


@dataclass(frozen=True)
class Contest(Task, tag="contest"):
    """The attacker draws all its cards first. The opponent of the acting side draws every defence.

    `hit` is the best card of the shot that an armour contest follows.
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

    def run(self, step: Turn) -> Question | None:
        if self.kind == "shot" and not is_standing(step, self.target):
            return None
        attacker, target = model_of(step, self.attacker).name, model_of(step, self.target).name
        rule = {"shot": "K10", "armour": "K15", "melee": "K19"}[self.kind]
        if self.best:
            prompt = (
                f"{target}'s armour draws against {self.best}"
                if self.kind == "armour"
                else f"{target} defends against {self.best}"
            )
            side = step.other_side(step.books.active)
            return Question("draw", prompt, side, rules=(rule,), draw=cards(step, self.defence), about=(self.target,))
        verb = {"shot": "fires at", "armour": "tries the armour of", "melee": "fights"}[self.kind]
        return Question(
            "draw",
            f"{attacker} {verb} {target}",
            step.books.active,
            rules=(rule,),
            draw=cards(step, self.attack),
            about=(self.attacker,),
        )

    def drew(self, step: Turn, cards: tuple[str, ...]) -> None:
        if JOKER in cards:
            joker(step)
            return
        best = max(cards, key=strength)
        if not self.best:
            sure = (
                self.kind == "shot"
                and self.melta
                and rank(best) >= MELTA_KILLS_ON
                and step.play.options["melta"] == "automatic"
            )
            step.then(Fall(self.target, "K17", killed=True) if sure else replace(self, best=best))
        elif self.kind == "armour" and step.play.options["armour"] == "ranks":
            self._settle(step, rank(self.best) + self.ap > rank(best) + number(model_of(step, self.target), "armour"))
        elif best == self.best:
            step.say("The best cards are the same, so both draw again.", "K2")
            step.then(replace(self, best=""))
        else:
            self._settle(step, strength(self.best) > strength(best))

    def _settle(self, step: Turn, won: bool) -> None:
        target = model_of(step, self.target)
        if self.kind == "melee":
            step.then(Fall(self.target if won else self.attacker, "K19", killed=True))
        elif not won:
            saved = self.kind == "armour"
            step.say(
                f"{target.name} is {'saved by armour' if saved else 'unharmed'}.",
                "K15" if saved else "K10",
                side=side_of(step, self.target),
            )
        elif (
            self.kind == "shot"
            and (armour := number(target, "armour"))
            and (step.play.options["armour"] == "ranks" or self.ap)
        ):
            hands = (1, 1) if step.play.options["armour"] == "ranks" else (min(self.ap, 20), min(armour, 20))
            step.then(replace(self, kind="armour", attack=hands[0], defence=hands[1], hit=self.best, best=""))
        elif self.kind == "shot" and armour:
            step.say(f"{target.name} is saved by armour, against no AP.", "K15", side=side_of(step, self.target))
        else:
            killed = self.melta and rank(self.hit or self.best) >= MELTA_KILLS_ON
            step.then(Fall(self.target, "K17" if killed else "K10", killed))


@dataclass(frozen=True)
class Fall(Task, tag="fall"):
    model: str
    rule: str
    killed: bool = False

    def run(self, step: Turn) -> None:
        name = model_of(step, self.model).name
        (kill if self.killed else lay_down)(step, self.model)
        step.say(
            f"{name} is killed." if self.killed else f"{name} is down. Lay it on its side.",
            self.rule,
            side=side_of(step, self.model),
        )
