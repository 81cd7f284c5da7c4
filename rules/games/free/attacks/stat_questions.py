"""Asking the players for a stat that no list gave, or that they want to change."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from rules.games.free.attacks.profiles import ANY_RANGE, MELEE, NONE, Profiles, Wanted
from rules.play.display.questions import Choice, Question
from rules.table.rule_set.attack import Attack
from rules.table.words import listed, plain, quoted

_MOST_ALIKE = 3
_ROLLED = ("D3", "D6", "2D6", "D3+1", "D3+3", "D6+1", "D6+2", "D6+3")
_ALL_ROLLED = [
    f"{dice}{plus}" for dice in ("D3", "D6", "2D3", "2D6", "3D6") for plus in ("", *(f"+{n}" for n in range(1, 9)))
]
_USUAL: dict[str, list[int | str]] = {
    "number": [*range(1, 25)],
    "penalty": [*range(8)],
    "amount": [*range(1, 11), 12, 20, *_ROLLED],
    "damage": [*range(1, 7), *_ROLLED, "2/3", "2/4", "3/4", "3/5", "4/4", "4/5", "4/6", "5/6", "5/7", "6/7"],
    "range": [MELEE, *(f'{n}"' for n in (6, 8, 9, 12, 15, 18, 24, 30, 36, 48, 60, 72)), ANY_RANGE],
}


_RARE: dict[str, list[int | str]] = {
    "score": [f"{n}+" for n in range(2, 21)],
    "number": [*range(1, 61)],
    "penalty": [*range(13)],
    "amount": [*range(1, 31), *_ALL_ROLLED],
    "damage": [*range(1, 21), *_ALL_ROLLED, *(f"{n}/{more}" for n in range(1, 8) for more in range(n + 1, 9))],
    "range": [*(f'{n}"' for n in (*range(1, 31), 32, 36, 40, 42, 48, 54, 60, 72, 84, 96, 100, 120))],
}


def _values(wanted: Wanted, attack: Attack, is_rare: bool) -> list[str]:
    # A score beyond the die can be made only if something improves the roll.
    highest = max(attack.sides, 11 * any(step.improved_by for step in attack.steps))
    usual = _USUAL.get(wanted.kind) or [*(f"{n}+" for n in range(2, highest + 1)), NONE]
    return [str(each) for each in ([rare for rare in _RARE[wanted.kind] if rare not in usual] if is_rare else usual)]


def answers_for_others(profiles: Profiles, wanted: Wanted) -> dict[str, dict[str, str]]:
    """What players gave for other units of the same side, or for their weapon of this name, that could be copied.

    It is by unit, the most alike in name first, and then by stat. Nothing that is known already is among it.
    """
    table, (owner, *weapon, _) = profiles.view.table, wanted.key.split("\n")
    unit, found = table.unit[owner], dict[str, dict[str, str]]()
    written = profiles.weapon.stats if weapon else unit.models[-1].stats
    known = {
        stat.name for stat in (table.rules.weapon_stats if weapon else table.rules.stats) if stat.value_in(written)
    }
    for key, value in profiles.given.items():
        other, *its_weapon, stat = key.split("\n")
        is_alike = other in table.unit and table.unit[other].side == unit.side
        is_new = stat not in known and wanted.key_of(stat) not in profiles.given
        if is_alike and is_new and list(map(plain, its_weapon)) == list(map(plain, weapon)):
            found.setdefault(other, {})[stat] = value
    offered: dict[str, dict[str, str]] = {}
    for other in sorted(found, key=lambda other: -SequenceMatcher(None, owner, other).ratio()):
        if wanted.name in found[other] and found[other] not in offered.values() and len(offered) < _MOST_ALIKE:
            offered[other] = found[other]
    return offered


def ask_for(
    profiles: Profiles, wanted: Wanted, others: list[Choice], is_rare: bool, lacking: Sequence[Wanted] = ()
) -> Question:
    """The question for one stat. It is the first of those that are `lacking`, or else one to change.

    Its pad has the usual values, or all the others if the answer `is_rare`.
    """
    keys = [Choice(f"give:{value}", value, look="key") for value in _values(wanted, profiles.attack, is_rare)]
    other_pad = Choice("pad", "The usual values" if is_rare else "Another value")
    if wanted.written is None:
        why = "It is not in the list."
    else:
        why = f"{quoted(wanted.written)} cannot be worked out." if lacking else f"It is {wanted.written} now."
    to_come = f" Still to give: {listed(each.name for each in lacking[1:])}." if lacking[1:] else ""
    copies = [
        Choice(f"same:{unit}", f"Same as for {unit}", ", ".join(f"{stat} {value}" for stat, value in stats.items()))
        for unit, stats in (answers_for_others(profiles, wanted) if lacking else {}).items()
    ]
    return Question(
        "pick",
        f"{wanted.owner}: {wanted.name}?",
        profiles.unit.side,
        why,
        notes=(f"Your answer is kept for this game.{to_come}",),
        choices=(*copies, *keys, other_pad, *others),
        type="give-stat",
    )
