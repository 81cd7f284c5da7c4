"""What the players keep by hand: points, named counters, wounds, and each unit's state."""

from collections.abc import Iterator

from rules.games.free.absences import bring_back, is_dead, kill, living, send_away, whereabouts
from rules.games.free.books import Now, Reason, Turn
from rules.play.marks import Counter
from rules.play.moment import ids_of
from rules.table.description import Unit
from rules.table.words import capital

_MOST = 9999
_REASONS: dict[str, Reason] = {"reserve": "in reserve", "embarked": "embarked"}


def counters(now: Now) -> Iterator[Counter]:
    books = now.books
    for side in now.table.sides if books.round else ():
        name = capital(side)
        yield Counter(
            f"points:{side}", f"{name}'s points", books.points.get(side, 0), _MOST, -_MOST, side=side, kind="points"
        )
        for each in now.table.mission.counters:
            key = f"counter:{side}:{each}"
            yield Counter(key, f"{name}: {each}", books.counters.get(key, 0), _MOST, side=side, kind="keep")
    if books.round:
        yield Counter("round", "Round", books.round, now.table.mission.rounds or _MOST, 1)
    for unit in now.table.units:
        yield from _of_unit(now, unit)


def _of_unit(now: Now, unit: Unit) -> Iterator[Counter]:
    books, name, away = now.books, unit.name, whereabouts(now, unit)
    if len(unit.models) > 1:
        yield Counter(f"wounds:{name}", "Wounds on the unit", books.wounds.get(name, 0), _MOST, unit=name, kind="keep")
    for model in unit.models:
        whose = f"{model.name}: " * (len(unit.models) > 1)
        taken, dead = books.wounds.get(model.id, 0), is_dead(now, model.id)
        yield Counter(
            f"wounds:{model.id}",
            f"{whose}wounds taken" if whose else "Wounds taken",
            taken,
            _MOST,
            unit=name,
            piece=model.id,
            kind="keep",
        )
        if whose:
            yield Counter(f"slain:{model.id}", f"{whose}dead", int(dead), 1, unit=name, piece=model.id, kind="keep")
    yield Counter(f"dead:{name}", "Dead", int(not living(now, unit)), 1, unit=name, kind="keep")
    for key, why in _REASONS.items():
        yield Counter(f"{key}:{name}", why.capitalize(), int(away == why), 1, unit=name, kind="keep")
    yield Counter(
        f"counts:{name}", "Counts at objectives", int(name not in books.not_counting), 1, unit=name, kind="keep"
    )


def set_counter(step: Turn, key: str, value: int) -> None:
    books, (kind, _, which) = step.books, key.partition(":")
    if kind == "round":
        step.note(round=value)
    elif kind == "points":
        step.note(points={**books.points, which: value})
    elif kind == "counter":
        step.note(counters={**books.counters, key: value})
    elif kind == "counts":
        step.note(not_counting=(*(name for name in books.not_counting if name != which), *[which] * (1 - value)))
    elif kind == "wounds":
        _wound(step, which, value)
    elif kind in ("slain", "dead"):
        (kill if value else bring_back)(step, [which] if kind == "slain" else list(ids_of(step.table.unit[which])))
    elif value:
        send_away(step, living(step, step.table.unit[which]), _REASONS[kind])
    else:
        bring_back(step, living(step, step.table.unit[which]))


def _wound(step: Turn, which: str, taken: int) -> None:
    """A model whose profile gives its Wounds dies of that many."""
    had = step.books.wounds.get(which, 0)
    step.note(wounds={**step.books.wounds, which: taken})
    models = step.table.unit_of[which].models if which in step.table.unit_of else ()
    for model in (model for model in models if model.id == which):
        if (wounds := int(model.profile.get("wounds") or 0)) and had < wounds <= taken:
            kill(step, [which])
            step.say(f"{model.name} is dead.", side=step.table.unit_of[which].side)
        elif taken < wounds <= had:
            bring_back(step, [which])
