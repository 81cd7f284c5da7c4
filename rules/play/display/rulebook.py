"""A game's rules by number, each in a sentence, and the numbers that its sentences cite in brackets."""

import re
import tomllib
from collections.abc import Collection, Mapping
from importlib.resources import files

Rulebook = Mapping[str, str]

CITATION = re.compile(r" \(([A-Z]\d+(?:, [A-Z]\d+)*)\)")


def read_rulebook(package: str) -> Rulebook:
    """The `rulebook.toml` in a package's folder."""
    return tomllib.loads(files(package).joinpath("rulebook.toml").read_text("utf-8"))


def lift_citations(text: str, rulebook: Rulebook, names: Collection[str] = ()) -> tuple[str, tuple[str, ...]]:
    """A sentence without the rules that it cites, such as "(S10)", and their numbers.

    What only looks like a citation stays: a number that the rulebook lacks, or part of one of the players' `names`.
    """
    cited: list[str] = []

    def lift(found: re.Match[str]) -> str:
        numbers = found[1].split(", ")
        is_in_name = any(
            found[0] in name and text.startswith(name, found.start() - name.index(found[0])) for name in names
        )
        if is_in_name or not all(number in rulebook for number in numbers):
            return found[0]
        cited.extend(numbers)
        return ""

    return CITATION.sub(lift, text), tuple(dict.fromkeys(cited))
