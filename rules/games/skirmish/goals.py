"""K21: the objectives that players define, and the end of the game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from rules.games.skirmish.state import SkirmishStep, SkirmishView, upright_models
from rules.play.control import Control, control_by_units
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.events import Outcome
from rules.play.engine.state import Task
from rules.play.scoring import decide_holder
from rules.table.description import Table
from rules.table.fields import Value
from rules.table.words import counted, listed, one_of

EDGES = ("near", "far", "left", "right")
_AT_THE_EDGE = 1.0


@dataclass(frozen=True)
class Goal:
    """One of a side's objectives: to hold a marker, reach an edge, kill a model, or what the players say ("word")."""

    side: str
    kind: str
    what: str
    count: int

    def __str__(self) -> str:
        return {
            "hold": f"hold {self.what} at the end of {counted(self.count, 'phase')}",
            "edge": f"get {counted(self.count, 'model')} to the {self.what} edge",
            "kill": f"kill {self.what}",
            "word": self.what,
        }[self.kind]


def goals_of(table: Table) -> list[Goal]:
    """The table's goals. Raises `ValueError` for one that names what the table lacks."""

    def goal(entry: Mapping[str, Value]) -> Goal:
        kind, what = str(entry["kind"]), str(entry["what"])
        known = {
            "hold": ([objective.name for objective in table.objectives], "objective"),
            "edge": (list(EDGES), "edge"),
            "kill": ([model.name for unit in table.units for model in unit.models], "model"),
        }
        what = one_of(what, *known[kind]) if kind in known else what or "their objective"
        return Goal(
            one_of(entry["side"], table.sides, "side"),
            kind,
            what,
            max(int(entry["count"] or 0), 1) if kind in ("hold", "edge") else 1,
        )

    return [goal(entry) for entry in table.lists.get("goals", ())]


def control(view: SkirmishView) -> tuple[Control, ...]:
    """Who holds each marker. K18: downed models hold nothing."""
    return control_by_units(view.board, not_counting=view.state.overrides.held)


def progress(view: SkirmishView, number: int, goal: Goal) -> int:
    """How much of its `count` a goal has reached."""
    found = 0
    if goal.kind == "kill":
        found = any(view.table.pieces[model].name == goal.what for model in view.state.overrides.removed)
    elif goal.kind == "edge":
        axis = 1 if goal.what in ("near", "far") else 0
        far = goal.what in ("far", "right")
        ends = [model.outline[:, axis] for model in upright_models(view, goal.side)]
        found = sum((view.table.size[axis] - end.max() if far else end.min()) <= _AT_THE_EDGE for end in ends)
    return max(int(found), view.rules_state.progress.get(number, 0))


def finish(step: SkirmishStep, losers: Iterable[str], why: str) -> None:
    """End the game. Simultaneous defeats draw."""
    winners = [side for side in step.table.sides if side not in set(losers)]
    step.update(phase="over")
    winner = winners[0] if len(winners) == 1 else None
    verdict = f"{step.table.side_name(winner)} wins" if winner else "A draw"
    step.finish(Outcome(winner, f"{verdict}: {why}."), "K21")


def check_victory(step: SkirmishStep) -> bool:
    """End the game if a side has met its goals or has no models left, even downed. Says whether it is over."""
    sides, goals = step.table.sides, list(enumerate(goals_of(step.table)))

    def has_met_goals(side: str) -> bool:
        own = [progress(step, number, goal) >= goal.count for number, goal in goals if goal.side == side]
        return bool(own) and all(own)

    met = [side for side in sides if has_met_goals(side)]
    if gone := [side for side in sides if all(step.is_removed(unit) for unit in step.table.units if unit.side == side)]:
        finish(step, gone, f"{listed(map(step.table.side_name, gone))} has no models left")
    elif met:
        done = listed(str(goal) for _, goal in goals if goal.side == met[0])
        finish(step, set(sides) - set(met), f"it had to {done}" if len(met) == 1 else "both have met their objectives")
    return bool(step.state.outcome)


def claim_choices(view: SkirmishView) -> list[Choice]:
    """A choice for each of the active side's unmet goals that only the players can judge."""
    goals = [
        (n, goal)
        for n, goal in enumerate(goals_of(view.table))
        if goal.kind == "word" and goal.side == view.rules_state.active
    ]
    return [Choice(f"claim:{n}", f"Done: {goal}", worth=-1) for n, goal in goals if not progress(view, n, goal)]


@dataclass(frozen=True)
class Claim(Task, tag="claim"):
    """Records that the players have declared a goal done. It asks first if that would end the game."""

    number: int

    def run(self, step: SkirmishStep) -> Question | None:
        goals = goals_of(step.table)
        claimed = goals[self.number]
        others = [(n, goal) for n, goal in enumerate(goals) if goal.side == claimed.side and n != self.number]
        if any(progress(step, n, goal) < goal.count for n, goal in others):
            self._record(step)
            return None
        # Going on comes first, so that a second press of Confirm ends nothing.
        choices = replace(BACK, label="Keep playing"), Choice("end", "It is done: end the game")
        detail = f"If this is done, {step.table.side_name(claimed.side)} wins: {claimed}."
        return Question("pick", "End the game now?", claimed.side, detail, ("K21",), choices)

    def picked(self, step: SkirmishStep, key: str) -> None:
        if key != BACK.key:
            self._record(step)

    def _record(self, step: SkirmishStep) -> None:
        step.update(progress={**step.rules_state.progress, self.number: 1})
        step.log(
            f"The players say that this is done: {goals_of(step.table)[self.number]}.",
            "K21",
            side=step.rules_state.active,
            type="goal-claimed",
            goal=self.number,
        )


@dataclass(frozen=True)
class CountHeld(Task, tag="count-held"):
    """Counts the markers that are held as a phase ends."""

    def run(self, step: SkirmishStep) -> None:
        wanted = {goal.what for goal in goals_of(step.table) if goal.kind == "hold"}
        holders = {
            c.objective.name: decide_holder(step, c, "K21", None) for c in control(step) if c.objective.name in wanted
        }
        for number, goal in enumerate(goals_of(step.table)):
            if goal.kind == "hold" and holders[goal.what] == goal.side:
                held = progress(step, number, goal) + 1
                step.update(progress={**step.rules_state.progress, number: held})
                step.log(
                    f"{step.table.side_name(goal.side)} holds {goal.what}: {held} of {goal.count}.",
                    "K21",
                    side=goal.side,
                    type="objective-held",
                    objective=goal.what,
                    holder=goal.side,
                    goal=number,
                    progress=held,
                )
        check_victory(step)
