"""What each button would do if it were pressed now. Its label and its effect are one value, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pi_app.hardware.button_items import Correcting, Entry, Marking, MenuItem, Rolling, StationAction
from pi_app.hardware.button_menu import taken_back
from rules.play.display.questions import BACK, Question
from rules.play.engine.commands import Order, Pick

Button = Literal["next", "confirm", "back"]


@dataclass(frozen=True)
class Cursor:
    """A place in the buttons' menu: an item's `key`, or none for the default, and what has been entered so far."""

    key: str | None = None
    typed: Entry | None = None


@dataclass(frozen=True)
class Effect:
    """What a press does: it moves the cursor, or it acts."""

    label: str
    does: Cursor | Order | StationAction


def chosen_item(items: Sequence[MenuItem], cursor: Cursor, has_default: bool) -> MenuItem | None:
    """The item under the cursor, which keeps to it when the table changes their order."""
    default = items[0] if items and has_default and items[0].may_lead else None
    return next((item for item in items if item.key == cursor.key), default)


def effects(
    items: Sequence[MenuItem], chosen: MenuItem | None, cursor: Cursor, question: Question | None, always_real: bool
) -> dict[Button, Effect]:
    """The buttons that would do anything. With `always_real`, the side has chosen real dice for good."""
    found: dict[Button, Effect] = {}
    if chosen:
        action = chosen.action
        found["confirm"] = Effect(chosen.label, Cursor(None, action) if isinstance(action, Entry) else action)
    at = items.index(chosen) if chosen else None
    if others := list(items) if at is None else [*items[at + 1 :], *items[:at]]:
        found["next"] = Effect(others[0].label, replace(cursor, key=others[0].key))
        found["back"] = Effect("Previous", replace(cursor, key=others[-1].key))
    if isinstance(cursor.typed, Correcting):
        before = cursor.typed.before
        found["back"] = Effect("Another die" if before else "No correction", Cursor(None, before))
    elif isinstance(cursor.typed, Marking):
        about = cursor.typed.about
        found["back"] = Effect("Another unit" if about else "No mark", Cursor(None, Marking() if about else None))
    elif isinstance(cursor.typed, Rolling):
        found["back"] = Effect("No roll", Cursor())
    elif question and cursor.typed and cursor.typed.faces:
        found["back"] = Effect("Take it back", Cursor(None, taken_back(cursor.typed, question)))
    elif question and cursor.typed and question.thrown:
        found["back"] = Effect("No typing", Cursor())
    elif question and cursor.typed and not always_real:
        found["back"] = Effect(f"No real {'cards' if question.draw else 'dice'}", Cursor())
    elif way_back := next((item for item in items if item.action == Pick(BACK.key)), None):
        found["back"] = Effect(way_back.label, Pick(BACK.key))
    return found
