"""A rule-set file: the keys of `[rules]` at its top level, beside the other sections of a table that it fills."""

from typing import Any

from pydantic import ValidationError

from rules.table.errors import TablesightError
from rules.table.fields import Schema
from rules.table.keys import by_known_key
from rules.table.rule_set.goals import Goals
from rules.table.rule_set.rule_set import RuleSet
from rules.table.sections import ControlSection, MeasuringSection, MissionSection, Tag
from rules.table.table_file import build_table, check_version, explain, parse_toml
from rules.table.words import plain

LONGEST_FILE = 100_000  # characters
BESIDE_THE_RULES = ("control", "measuring", "mission", "side_goals")


class RuleSetFile(RuleSet):
    """A whole rule-set file."""

    version: Tag = 1
    control: ControlSection | None = None
    measuring: MeasuringSection | None = None
    mission: MissionSection | None = None
    side_goals: Goals | None = None


def parse_rule_set(text: str) -> dict[str, Any]:
    """The sections that a rule-set file gives to a table file, as they were typed: `rules`, and any of the others."""
    if len(text) > LONGEST_FILE:
        raise TablesightError(f"it has {len(text):,} characters, and the limit is {LONGEST_FILE:,}. Shorten it.")
    return table_sections(parse_toml(text, "rule set"))


def table_sections(document: dict[str, Any]) -> dict[str, Any]:
    """As `parse_rule_set`, for a file that is already parsed."""
    check_version(document)
    if any(plain(key) == "table" for key in document):
        raise TablesightError("it has a [table], so it is a table file or a mission. A rule set has none.")
    try:
        RuleSetFile.model_validate(document)
    except ValidationError as error:
        raise TablesightError(explain(error.errors()[0], document)) from None
    known = by_known_key(document, RuleSetFile.own_keys())
    sections = {key: known.pop(key) for key in BESIDE_THE_RULES if key in known}
    sections["rules"] = {key: value for key, value in known.items() if key != "version"}
    # Some faults lie between sections, and only a whole table shows them.
    build_table({"table": {"size": "20x20ft"}, **sections}, {"free": Schema()})
    return sections
