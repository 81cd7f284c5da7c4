"""An attack with every stat and modifier worked in. The odds and the dice both go by this alone."""

from dataclasses import dataclass, replace
from itertools import product

from rules.table.dice import Sides
from rules.table.rule_set.amounts import Amount


@dataclass(frozen=True)
class Stage:
    """One step, in which a die `needs` a face. A first face below `reroll_below` is rolled again.

    A face from `critical` up brings `extra_hits` and an `extra_roll` of more, and may skip the next stage. A target
    who rolls `own_dice` has `sure` successes besides. If the stage `blunts`, criticals become plain and one success is
    lost before the roll. Any die that gets past `inflicts` a condition, and is multiplied so many `times`.

    The criticals of the stage before may be rolled apart, with the `harder` pair of `needs` and `reroll_below`.
    """

    name: str
    by_target: bool
    needs: int
    reroll_below: int = 0
    critical: int | None = None
    extra_hits: int = 0
    skips_next: bool = False
    own_dice: int | None = None
    sure: int = 0
    blunts: bool = False
    extra_roll: Amount | None = None
    inflicts: str | None = None
    times: int = 1
    harder: tuple[int, int] | None = None

    @property
    def against_criticals(self) -> "Stage":
        """The stage as it is for the criticals of the one before."""
        if not self.harder:
            return self
        return replace(self, name=f"{self.name} criticals", needs=self.harder[0], reroll_below=self.harder[1])

    @property
    def most_extra(self) -> int:
        """The most hits that one critical can bring."""
        return self.extra_hits + (self.extra_roll.most if self.extra_roll else 0)


@dataclass(frozen=True)
class Victim:
    """A model that can be wounded, and the wounds that it has `left`."""

    model: str
    left: int


@dataclass(frozen=True)
class Plan:
    """The `attacks` of all the weapons together, and what becomes of them. A face from `ignore` up saves a wound."""

    sides: Sides
    attacks: Amount
    stages: tuple[Stage, ...]
    damage: Amount
    critical_damage: Amount
    ignore: int | None
    carries_excess: bool
    victims: tuple[Victim, ...]

    @property
    def wounds(self) -> int:
        return sum(victim.left for victim in self.victims)

    def cancelled(self, hits: int, criticals: int, saves: int, critical_saves: int) -> tuple[int, int]:
        """The plain and critical hits that are left, with the saves spent to the target's best advantage.

        A save cancels a hit. A critical hit takes a critical save, or two plain ones.
        """
        left = []
        for singly, pairs in product(range(critical_saves + 1), range(saves // 2 + 1)):
            spare = critical_saves - singly + saves - 2 * pairs
            left.append((max(hits - spare, 0), max(criticals - singly - pairs, 0)))
        return min(left, key=lambda each: each[0] * self.damage.mean + each[1] * self.critical_damage.mean)


def facing_saves(stage: Stage, hits: int, criticals: int) -> tuple[int, int]:
    """The plain and critical hits that a target's own dice must cancel."""
    return (max(hits + criticals - 1, 0), 0) if stage.blunts else (hits, criticals)


def wounds_dealt(victims: tuple[Victim, ...], blows: tuple[int, ...], carries_excess: bool) -> list[int]:
    """The wounds that each victim loses, when the blows fall on each in turn until it is slain."""
    waiting, lost = [1] * sum(blows) if carries_excess else list(blows), []
    for victim in victims:
        taken = 0
        while waiting and taken < victim.left:
            taken += waiting.pop(0)
        lost.append(min(taken, victim.left))
    return lost
