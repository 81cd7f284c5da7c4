"""Plain rolls with the buttons: one die, a handful on a score, and rolling its successes on."""

from collections.abc import Iterator
from dataclasses import replace

from pi_app.hardware.button_items import MenuItem, Rolling
from pi_app.session.snapshot import AppSnapshot
from rules.play.chance.rolling import PLAIN_ROLL
from rules.play.engine.commands import RollFreely

_MOST_IN_A_HANDFUL = 30


def plain_rolls(side: str | None) -> list[MenuItem]:
    handful = Rolling(RollFreely(1, side=side), ("count", "needs", "side", "camera"))
    return [
        MenuItem("plain", "Roll a die", RollFreely(1, side=side)),
        MenuItem("plain-camera", "Throw a die for the camera", RollFreely(1, camera=True, side=side)),
        MenuItem("handful", "Roll several dice", handful),
    ]


def offer_rolling_on(snapshot: AppSnapshot) -> list[MenuItem]:
    """The item that rolls the last plain roll's successes on, if it had any. Real dice stay real."""
    last = snapshot.latest_roll.event if snapshot.latest_roll and not snapshot.state.plain_roll else None
    if not (last and last.data.get("question") == PLAIN_ROLL and last.dice and last.dice.needs):
        return []
    made = sum(face >= last.dice.needs for face in last.faces) if last.tally is None else last.tally
    if not made:
        return []
    is_real = bool(last.data.get("camera")) or last.tally is not None
    rolling = Rolling(RollFreely(made, camera=is_real, side=last.side, sides=last.dice.sides), ("needs", "side"))
    return [MenuItem("roll-on", f"Roll these {made} on" if made > 1 else "Roll this one on", rolling)]


def rolling_items(snapshot: AppSnapshot, rolling: Rolling) -> list[MenuItem]:
    """The choices for what the roll lacks next. The last of them rolls."""
    what, *rest = rolling.lacking
    return [
        MenuItem(f"{what}:{key}", label, Rolling(roll, tuple(rest)) if rest else roll)
        for key, label, roll in _ways(snapshot, rolling.roll, what)
    ]


def _ways(snapshot: AppSnapshot, roll: RollFreely, what: str) -> Iterator[tuple[object, str, RollFreely]]:
    table = snapshot.view.table
    if what == "count":
        for count in range(2, _MOST_IN_A_HANDFUL + 1):
            yield count, f"{count} dice", replace(roll, count=count)
    elif what == "needs":
        for needs in range(2, roll.sides + 1):
            yield needs, f"On {needs}+", replace(roll, needs=needs)
    elif what == "camera":
        yield "no", "The app rolls them", roll
        yield "yes", "Real dice", replace(roll, camera=True)
    elif not table.sides:
        yield "none", "For no side", roll
    else:
        for side in sorted(table.sides, key=lambda side: side != roll.side):
            yield side, f"{table.side_name(side)} rolls", replace(roll, side=side)
