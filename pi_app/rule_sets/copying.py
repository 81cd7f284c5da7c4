"""Copying a rule set into a table, and out of one. A table holds its own copy, which no edit of a file reaches."""

import tomlkit

from pi_app.tables.forms import form_of, rewritten, with_canonical_keys
from pi_app.tables.source import TableSource
from rules.table.errors import TablesightError
from rules.table.rule_set.file import BESIDE_THE_RULES, parse_rule_set
from rules.table.table_file import VERSION


def with_rule_set(source: TableSource, text: str, keep_mission: bool = False) -> TableSource:
    """A free table with the rule set of this text, or with none if the text is empty.

    Its old rule set takes its control, measuring, mission and side goals with it. A table that had none keeps what
    the new lacks.
    """
    form, given = form_of(_free(source)), with_canonical_keys(parse_rule_set(text))
    kept = ("mission", "side_goals") if keep_mission else ()
    dropped = BESIDE_THE_RULES if form.get("rules") else ()
    form = {key: value for key, value in form.items() if key in kept or key not in dropped}
    return rewritten(source, form | {key: value for key, value in given.items() if key not in kept})


def rule_set_of(source: TableSource) -> str:
    """A free table's rules, control, measuring, mission and side goals, as a rule-set file."""
    form = form_of(_free(source))
    beside = {key: form[key] for key in BESIDE_THE_RULES if key in form}
    return tomlkit.dumps({"version": VERSION, **form.get("rules", {}), **beside})


def _free(source: TableSource) -> TableSource:
    if source.table().game != "free":
        raise TablesightError("Rule sets are for free play. Choose one under New game.")
    return source
