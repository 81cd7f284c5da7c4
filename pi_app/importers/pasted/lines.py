"""A pasted list's lines, without what chat programs and web pages add, and the pieces that every form shares."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from pi_app.importers.roster import RosterWeapon, named

LONGEST_TEXT, MOST_LINES, LONGEST_LINE = 200_000, 10_000, 2_000
MOST_OF_A_WEAPON = 999

# 2000, 2,000, 2.000, 2 000 and 2'000 are all written, by the phone's language.
NUMBER = r"(?:\d{1,3}(?:[,.'’ ]\d{3})|\d{1,6})"
POINTS_WORD = r"(?:pts?\.?|points?|punkte?|pkte?\.?|puntos?|ptos?\.?|punti|pontos?|ポイント)"

_MARKUP = re.compile(
    r"```(?:[a-z]{1,12}$)?|`|\*\*(?=\w)|(?<=[\w)\]:])\*\*|^(?:> ?)+|[\u200b-\u200f\u2060\ufeff]|<br ?/?>|\\(?=\W)"
)
# Before a count, any sign will do: a bullet that a program could not keep becomes "?" or "â€¢".
_BULLET = re.compile(r"[•◦·∙●○▪▫■‣⁃・►▸] *|[-–—*+o] +(?=\S)|(?:[^\w\s]|â\S){1,3} +(?=\d{1,6}x )")
# Forums run a unit's lines together into one paragraph.
_RUN_TOGETHER = re.compile(r"[)\]:] +[•◦] |\w +[•◦] \d{1,6}x ")
_LOST_BREAK = re.compile(r"(?<=\S) +(?=[•◦] )|(?<=[^\s•◦:,])(?<!with) +(?=\d{1,6}x )")
_COUNT = re.compile(r"(\d{1,6}) ?[x×] +(?=\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """One line's `text`, which begins at `column`, after its `bullet` if it has one."""

    text: str
    bullet: str = ""
    column: int = 0


def lines_of(text: str) -> list[Line]:
    typed = (each[:LONGEST_LINE] for each in text.splitlines())
    lines = [
        _line(part) for each in typed for part in (_LOST_BREAK.split(each) if _RUN_TOGETHER.search(each) else [each])
    ]
    is_double_spaced = not any(a.text and b.text for a, b in pairwise(lines))
    return [line for line in lines if line.text or not is_double_spaced]


def _line(typed: str) -> Line:
    spaced = re.sub(r"\s", " ", html.unescape(typed).expandtabs(4))
    whole = _MARKUP.sub("", unicodedata.normalize("NFC", spaced).rstrip())
    text = whole.lstrip()
    bullet = found[0] if (found := _BULLET.match(text)) else ""
    return Line(" ".join(text[len(bullet) :].split()), bullet.strip(), len(whole) - len(text) + len(bullet))


def number(typed: str) -> int:
    """The value of what `NUMBER` matched."""
    return int(re.sub(r"\D", "", typed))


def split_count(text: str) -> tuple[int | None, str]:
    """The 3 and the name in "3x Rifle". The count is None if there is none."""
    found = _COUNT.match(text)
    return (int(found[1]), text[found.end() :]) if found else (None, text)


def split_items(text: str) -> list[str]:
    """The items between commas, leaving alone the commas inside brackets."""
    items, start, depth = [], 0, 0
    for at, letter in enumerate(text):
        depth = max(0, depth + (letter in "([") - (letter in ")]"))
        if letter == "," and not depth:
            items.append(text[start:at])
            start = at + 1
    return [item.strip() for item in [*items, text[start:]] if item.strip()]


def merged(weapons: Iterable[RosterWeapon]) -> list[RosterWeapon]:
    """The weapons, with those that are alike added up."""
    alike: dict[tuple[object, ...], RosterWeapon] = {}
    for weapon in weapons:
        name = named(weapon.name)
        kept = alike.setdefault((name.casefold(), *weapon.stats.items()), RosterWeapon(name, 0, weapon.stats))
        kept.count = min((kept.count or 0) + (weapon.count or 0), MOST_OF_A_WEAPON)
    return [weapon for weapon in alike.values() if weapon.count]
