"""The mission's scoring lines: which are due at a moment, and what they are worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.games.free.scoring.record import Moment, MomentKind
from rules.games.free.state import FreeView
from rules.table.description import Objective, Table, Zone
from rules.table.rule_set.scoring import ScoringLine
from rules.table.words import listed, plain

Holders = Mapping[Objective | Zone, str | None]

_MOMENTS: dict[str | None, MomentKind] = {
    "turn start": "turn-start",
    "phase": "phase-end",
    "turn": "turn-end",
    "round": "round-end",
    "game": "game-end",
}
EARLY_IN_A_TURN = ("turn-start", "phase-end")


@dataclass(frozen=True)
class Due:
    """A line that a side is about to score, `at` a kind of moment."""

    side: str
    line: ScoringLine
    at: MomentKind

    def gain(self, table: Table, holders: Holders) -> int:
        points, held = self.line.points or 0, self._held(self.side, holders)
        if self.line.holding == "each":
            return sum(points if each.points is None else each.points for each in held)
        needed = self._most_of_a_rival(table, holders) + 1 if self.line.holding == "more" else self.line.count or 1
        return points if len(held) >= needed else 0

    def names(self, holders: Holders) -> tuple[str, ...]:
        """The objectives that the side holds, of those that the line counts."""
        return tuple(each.name for each in self._held(self.side, holders))

    def reason(self, table: Table, holders: Holders) -> str:
        """Why it gains what it does, as the start of a sentence."""
        names = self.names(holders)
        holding = f"{table.side_name(self.side)} holds {listed(names) or 'nothing'}"
        if self.line.holding == "each" or not self.gain(table, holders):
            return holding
        if self.line.holding == "more":
            return f"{holding}, which is more than the enemy's {self._most_of_a_rival(table, holders)}"
        return f"{holding}, which is at least {self.line.count or 1}"

    def _held(self, side: str, holders: Holders) -> list[Objective | Zone]:
        named = set(map(plain, self.line.names))
        return [each for each in holders if holders[each] == side and (not named or plain(each.name) in named)]

    def _most_of_a_rival(self, table: Table, holders: Holders) -> int:
        return max((len(self._held(side, holders)) for side in table.sides if side != self.side), default=0)


def lines_due(view: FreeView, moments: Sequence[Moment]) -> Iterator[Due]:
    """What scores at these moments, side by side within each."""
    round_, lines = view.rules_state.round, view.table.mission.scoring_lines
    in_force = [line for line in lines if (line.from_round or 1) <= round_ <= (line.until_round or round_)]
    for moment in moments:
        for side in (moment.side,) if moment.side else view.rules_state.order:
            for line in in_force:
                if (not line.side or view.table.side_called(line.side) == side) and _is_due(view, line, side, moment):
                    yield Due(side, line, moment.kind)


def _is_due(view: FreeView, line: ScoringLine, side: str, moment: Moment) -> bool:
    kind = _MOMENTS[line.scored]
    if kind in EARLY_IN_A_TURN and _waits_for_the_turn_s_end(view, side):
        return moment.kind == "turn-end"
    return moment.kind == kind and (kind != "phase-end" or plain(moment.phase) == plain(line.phase or ""))


def _waits_for_the_turn_s_end(view: FreeView, side: str) -> bool:
    """The last round's exception. It spares a side that had scored early before this became the last round."""
    rules_state, mission = view.rules_state, view.table.mission
    waiting = {"same": (), "second": rules_state.order[1:], "both": rules_state.order}[mission.last_round]
    return (
        0 < mission.rounds <= rules_state.round
        and side in waiting
        and not any(
            (each.round, each.side, each.track) == (rules_state.round, side, "main") and each.at in EARLY_IN_A_TURN
            for each in rules_state.ledger
        )
    )
