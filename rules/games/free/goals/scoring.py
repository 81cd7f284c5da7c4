"""Drawing and scoring side goals at their moments. The camera says what it finds, and the players decide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rules.games.free.absences import AccountForMissing
from rules.games.free.goals.checks import Checker
from rules.games.free.goals.hands import DrawGoals, change_hand, give_up, hand_of, held, to_draw
from rules.games.free.goals.prospects import Prospect, points_left, prospect
from rules.games.free.scoring.ledger import award
from rules.games.free.scoring.record import Moment, MomentKind
from rules.games.free.state import FreeStep, FreeView
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.table.rule_set.goals import Card
from rules.table.words import counted, listed

_SCORED_AT: dict[str, MomentKind] = {"round": "round-end", "game": "game-end"}
_MOST_MAPPED = 2  # cards at once, beyond which the map cannot be read
_ACCOUNT = Choice("account", "Say where the missing models are", worth=-1)


def goals_due(view: FreeView, moments: Sequence[Moment]) -> Iterator[Task]:
    """The scoring and the drawing that these moments call for."""
    yield from goals_to_score(view, moments)
    drawing = [moment.side for moment in moments if moment.kind == "turn-start" and moment.side]
    if drawing and view.table.side_goals.deal == "fixed":  # both choose before either has played
        drawing = list(view.rules_state.order)
    yield from (DrawGoals(side, count) for side in drawing if (count := to_draw(view, side)))


def goals_to_score(view: FreeView, moments: Sequence[Moment]) -> list["ScoreGoals"]:
    def names(side: str) -> tuple[str, ...]:
        cards = [card for card in held(view, side) if view.rules_state.round >= card.from_round]
        return tuple(card.name for card in cards if any(_is_due(card, side, moment) for moment in moments))

    last = any(moment.kind == "game-end" for moment in moments)
    sides = sorted(view.rules_state.order, key=lambda side: side != view.rules_state.active)
    return [ScoreGoals(side, due, last) for side in sides if (due := names(side))]


def _is_due(card: Card, side: str, moment: Moment) -> bool:
    if moment.kind != "turn-end":
        return moment.kind == f"{card.scored}-end" and card.scored != "turn"
    return card.scored in ("any turn", "turn" if moment.side == side else "enemy turn")


@dataclass(frozen=True)
class ScoreGoals(Task, tag="score-goals"):
    """Asks about each of a side's `cards` that may score, and then once about those that do not, if need be.

    Nothing is discarded at the `last` moment of the game.
    """

    side: str
    cards: tuple[str, ...]
    last: bool = False

    def run(self, step: FreeStep) -> Question | None:
        cards = [c for c in held(step, self.side) if c.name in self.cards and points_left(step, self.side, c)]
        if not cards:
            return None
        step.wait_for(step.table.unit_of)
        checker = Checker(step, self.side)
        prospects = [prospect(checker, card) for card in cards]
        for found in prospects:
            if found.best:
                return self._ask_to_score(checker, found)
        has_doubts = any(check.doubts for found in prospects for _, check in found.tiers if check)
        if has_doubts or self._may_discard(step):
            return self._ask_to_pass(step, prospects)
        for found in prospects:
            text = f"{checker.name} has not met “{found.card.name}”: {found.progress}."
            step.log(text, side=self.side, type="goal-unmet", goal=found.card.name)
        return None

    def _may_discard(self, view: FreeView) -> bool:
        goals = view.table.side_goals
        return goals.deal != "fixed" and goals.discard and not self.last

    def _discards(self, view: FreeView, card: Card, label: str) -> list[Choice]:
        return [Choice(f"discard:0:{card.name}", label, worth=-1)] if self._may_discard(view) else []

    def _ask_to_score(self, checker: Checker, found: Prospect) -> Question:
        card, (points, check) = found.card, found.best or found.tiers[0]
        choices = {each: Choice(f"score:{each}:{card.name}", f"Score {each}") for each, _ in found.tiers}
        choices[0] = Choice(f"pass:0:{card.name}", "Score nothing")
        first = replace(choices.pop(found.measured), worth=1)
        discards = self._discards(checker.view, card, "Score nothing, and discard it")
        question = Question(
            "pick",
            f"Has {checker.name} done “{card.name}”: score {points}?",
            self.side,
            f"{card.text} The camera cannot judge this one.".strip(),
            choices=(first, *choices.values(), *discards),
        )
        if not check:
            return question
        detail = f"{checker.name}'s goal “{card.name}”. {card.text}".strip()
        if check.units:
            detail += f" It counts {listed(unit.name for unit in check.units)}."
        claim, is_sure = f"{check.claim[0].upper()}{check.claim[1:]}: score {points}?", check.finding.sure
        may_account = not is_sure and checker.missing
        return replace(
            question,
            prompt=claim if is_sure else f"Check at the table. {claim}",
            detail=detail,
            choices=(*question.choices, _ACCOUNT) if may_account else question.choices,
            marks=check.marks,
            warnings=() if is_sure else check.doubts,
            notes=check.doubts if is_sure else (),
        )

    def _ask_to_pass(self, view: FreeView, prospects: list[Prospect]) -> Question:
        choices = [Choice("done", "Go on", worth=1)]
        for found in prospects:
            name = found.card.name
            choices += self._discards(view, found.card, f"Discard “{name}”")
            choices += [
                Choice(f"score:{points}:{name}", f"Score {points} for “{name}” anyway", worth=-1)
                for points in dict.fromkeys(points for points, _ in found.tiers)
            ]
        checks = [check for found in prospects if (check := found.tiers[-1][1])]
        return Question(
            "pick",
            f"{view.table.side_name(self.side)} has not met {counted(len(prospects), 'goal')}",
            self.side,
            choices=tuple(choices),
            marks=tuple(dict.fromkeys(mark for check in checks[:_MOST_MAPPED] for mark in check.marks)),
            notes=(
                *(f"{found.card.name}: {found.progress}." for found in prospects),
                *dict.fromkeys(doubt for check in checks for doubt in check.doubts),
            ),
            type="goals-unmet",
        )

    def picked(self, step: FreeStep, key: str) -> None:
        if key == _ACCOUNT.key:
            step.push(AccountForMissing(max(step.table.size), ""), self)
        elif key != "done":
            what, points, name = key.split(":", 2)
            self._settle(step, next(card for card in held(step, self.side) if card.name == name), int(points))
            if what == "discard":
                give_up(step, self.side, name)
                text = f"{step.table.side_name(self.side)} discards “{name}”."
                step.log(text, side=self.side, type="goal-discarded", goal=name)
            step.push(replace(self, cards=tuple(each for each in self.cards if each != name)))

    def _settle(self, step: FreeStep, card: Card, points: int) -> None:
        """Give a card the points that the players say, and log it if the camera was sure of others."""
        found, name = prospect(Checker(step, self.side), card), step.table.side_name(self.side)
        is_sure = not found.best or (found.best[1] and found.best[1].finding.sure)
        if is_sure and points != found.measured:
            text = f"The players give {name} {points} for “{card.name}”, where the camera found {found.measured}."
            step.log(text, kind="override", side=self.side, type="goal-overruled", goal=card.name, points=points)
        if not points:
            return
        at = _SCORED_AT.get(card.scored, "turn-end")
        gained = award(step, self.side, "side", points, f"{name} scores “{card.name}”", at, goal=card.name)
        earned = hand_of(step, self.side).earned
        change_hand(step, self.side, earned={**earned, card.name: earned.get(card.name, 0) + gained})
        if step.table.side_goals.deal != "fixed":
            give_up(step, self.side, card.name)
