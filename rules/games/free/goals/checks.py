"""Whether the table meets what a side goal needs: as measured, how surely, and in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rules.games.free.goals.areas import Area, CannotCheckError, area_of, edges, quarters, spans_from, zones_of
from rules.games.free.holding import control
from rules.games.free.order.actors import survivors
from rules.games.free.order.conditions import may_hold
from rules.games.free.state import FreeView
from rules.play.control import MAYBE, Control
from rules.play.display.marks import Mark
from rules.play.engine.view import ids_of
from rules.play.overrides.doubts import in_doubt
from rules.play.overrides.matters import units_in_doubt, with_doubts
from rules.play.scoring import holding_call
from rules.table.description import Objective, Unit, Zone
from rules.table.lengths import Point, inches
from rules.table.measures import Finding, at_least
from rules.table.positions import State
from rules.table.rule_set.goals import Need, Tier
from rules.table.words import counted, listed, plain, quoted

_ONE_MOVE = 6.0  # inches: a missing model is taken to be this near the rest of its unit
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
Units = Mapping[Unit, Finding]


@dataclass(frozen=True)
class Check:
    """Whether a need is met. The `claim` says what it is to be met, and `progress` how things stand.

    `doubts` say why the camera is unsure, and `units` are those that count or may count, which the `marks` show.
    """

    finding: Finding
    claim: str
    progress: str
    doubts: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    units: tuple[Unit, ...] = ()


def _in_words(number: int, noun: str) -> str:
    return (
        counted(number, noun).replace(str(number), _NUMBERS[number]) if number < len(_NUMBERS) else f"{number} {noun}s"
    )


def _units_are(number: int) -> str:
    return f"{_in_words(number, 'unit')} {'is' if number == 1 else 'are'}"


def _number(findings: Iterable[Finding]) -> int:
    return sum(finding.measured for finding in findings)


def _counting_units(view: FreeView) -> Iterator[Unit]:
    """Each unit as goals count it: with the leaders that have joined it, and without any model that does not count."""
    for unit in view.table.units:
        if (joined := survivors(view, unit))[0].name == unit.name:
            models = tuple(model for each in joined for model in each.models if may_hold(view, each, model))
            yield unit if models == unit.models else replace(unit, models=models)


class Checker:
    """Checks one side's goals against the table as it is in one view."""

    def __init__(self, view: FreeView, side: str) -> None:
        self.view, self.table, self.side = view, view.table, side
        self.name = view.table.side_name(side)
        self.missing = {piece.id for piece in view.missing()}
        self.unsure = {each.piece.id for each in in_doubt(view)}
        self.unsure.update(ids_of(*(view.table.unit[name] for name in units_in_doubt(view))))
        in_play = [unit for unit in _counting_units(view) if view.board.models(unit) or self._lost(unit)]
        self.ours = [unit for unit in in_play if unit.side == side]
        self.theirs = [unit for unit in in_play if unit.side != side]

    def tier(self, tier: Tier) -> Check | None:
        """Whether all that a tier needs is so, or `None` if only the players can judge it."""
        if not tier.needs:
            return None
        checks = [self.need(need) for need in tier.needs]
        lacking = [each for each in checks if not each.finding.surely]
        return Check(
            at_least(len(checks), (each.finding for each in checks)),
            ", and ".join(each.claim for each in checks),
            "; ".join(each.progress for each in lacking or checks),
            tuple(dict.fromkeys(doubt for each in checks for doubt in each.doubts)),
            tuple(dict.fromkeys(mark for each in checks for mark in each.marks)),
            tuple(dict.fromkeys(unit for each in checks for unit in each.units)),
        )

    def need(self, need: Need) -> Check:
        checks = {
            "units": self._units,
            "no enemy": self._no_enemy,
            "more units": self._more_units,
            "quarters": self._quarters,
            "opposite edges": self._opposite_edges,
            "objectives": self._objectives,
        }
        try:
            return checks[need.check](need)
        except CannotCheckError as error:
            return Check(MAYBE, "it cannot be checked", str(error).rstrip("."), (str(error),))

    def _units(self, need: Need) -> Check:
        area, wanted = area_of(self.table, self.side, need), need.count or 1
        found, place = self._ours_in(area, need), _place(area, need)
        progress = f"{_number(found.values())} of {counted(wanted, 'unit')} {place}"
        return self._shown(at_least(wanted, found.values()), f"{_units_are(wanted)} {place}", progress, [area], [found])

    def _no_enemy(self, need: Need) -> Check:
        area = area_of(self.table, self.side, need)
        found, place = self._within(self.theirs, area, need.is_wholly), _place(area, need)
        progress = f"{counted(_number(found.values()), 'enemy unit')} {place}"
        return self._shown(~at_least(1, found.values()), f"no enemy is {place}", progress, [area], [found])

    def _more_units(self, need: Need) -> Check:
        area = area_of(self.table, self.side, need)
        ours, theirs = self._ours_in(area, need), self._within(self.theirs, area, need.is_wholly)
        # Ours outnumber theirs if those of ours that are in, and of theirs that are out, are more than all theirs.
        finding = at_least(len(theirs) + 1, (*ours.values(), *(~each for each in theirs.values())))
        claim = f"{self.name} has more units than the enemy {_place(area, need)}"
        progress = f"{counted(_number(ours.values()), 'unit')} to {_number(theirs.values())} {_place(area, need)}"
        return self._shown(finding, claim, progress, [area], [ours, theirs])

    def _quarters(self, need: Need) -> Check:
        areas, wanted = quarters(self.table.size), need.count or 4
        found, beyond = [self._ours_in(area, need) for area in areas], ""
        if need.beyond:
            areas.append(Area("", kind="centre", radius=need.beyond))
            central, beyond = self._within(self.ours, areas[-1], False), f", over {inches(need.beyond)} from the centre"
            found = [{unit: finding & ~central[unit] for unit, finding in each.items()} for each in found]
        taken = [at_least(1, each.values()) for each in found]
        claim = f"units are {'wholly ' * need.is_wholly}in {_in_words(wanted, 'quarter')}{beyond}"
        progress = f"{_number(taken)} of {counted(wanted, 'quarter')}"
        return self._shown(at_least(wanted, taken), claim, progress, areas, found)

    def _opposite_edges(self, need: Need) -> Check:
        areas = edges(self.table.size, need.within)
        found = [self._ours_in(area, need) for area in areas]
        left, right, near, far = (at_least(1, each.values()) for each in found)
        claim = f"units are {'wholly ' * need.is_wholly}within {inches(need.within)} of opposite edges"
        progress = f"{max(_number((left, right)), _number((near, far)))} of 2 opposite edges"
        return self._shown((left & right) | (near & far), claim, progress, areas, found)

    def _objectives(self, need: Need) -> Check:
        controls, where = self._controls_for(need)
        wanted = need.count or len(need.names) or 1
        held = {each.objective: self._holds(each) for each in controls}
        every_named = len(need.names) == wanted
        what = listed(each.name for each in held) if every_named else f"{_in_words(wanted, 'objective')}{where}"
        places = {each: at for each in held if held[each].possibly and (at := self._place_of(each))}
        return Check(
            at_least(wanted, held.values()),
            f"{self.name} holds {what}",
            f"{_number(held.values())} of {counted(wanted, 'objective')}{where}",
            tuple(f"Who holds {each.name} is in doubt." for each in held if not held[each].sure),
            tuple(Mark("ring", (at,), 2.0, tone="good" if held[each].sure else "warn") for each, at in places.items()),
        )

    @cached_property
    def _controls(self) -> tuple[Control, ...]:
        return with_doubts(self.view, control(self.view))

    def _controls_for(self, need: Need) -> tuple[list[Control], str]:
        """The objectives that a need speaks of, and the words that pick them out."""
        if need.names:
            by_name = {plain(each.objective.name): each for each in self._controls}
            if unknown := [name for name in need.names if plain(name) not in by_name]:
                raise CannotCheckError(f"No objective is named {quoted(unknown[0])}.")
            named = [by_name[plain(name)] for name in need.names]
            return named, f" among {listed(each.objective.name for each in named)}"
        if not need.where:
            return list(self._controls), ""
        area = area_of(self.table, self.side, need)
        lying = [each for each in self._controls if not (at := self._place_of(each.objective)) or area.holds(at)]
        return lying, f" {area.words}"

    def _place_of(self, held: Objective | Zone) -> Point | None:
        if isinstance(held, Zone):
            return held.shape.centroid.x, held.shape.centroid.y
        marker = self.view.board.standing.get(held.id)
        return (marker.place.x, marker.place.y) if marker else held.goes_at

    def _holds(self, held: Control) -> Finding:
        if held.objective.id in self.missing:
            return MAYBE
        if held.in_doubt and (verdict := self.view.state.verdicts.get(holding_call(held, self.side))):
            return Finding(verdict.holds)
        may_change = held.in_doubt and self.side in (*held.contenders, *held.unsure)
        return Finding(held.held_by == self.side, sure=not may_change)

    def _lost(self, unit: Unit) -> list[str]:
        return [model.name for model in unit.models if model.id in self.missing]

    def _ours_in(self, area: Area, need: Need) -> Units:
        found = self._within(self.ours, area, need.is_wholly)
        if not need.away:
            return found
        at_home = self._within(self.ours, zones_of(self.table, [self.side]), False)
        return {unit: finding & ~at_home[unit] for unit, finding in found.items()}

    def _within(self, units: Sequence[Unit], area: Area, wholly: bool) -> Units:
        """Whether each unit is in an area. What is measured is of the models that the camera has."""
        models = tuple(model for unit in units for model in self.view.board.models(unit))
        found = spans_from(area, models, self.table.size)
        span_of = {model.piece.id: span for model, span in zip(models, found, strict=True)}

        def is_in(unit: Unit) -> Finding:
            if not (own := [span_of[model.id] for model in unit.models if model.id in span_of]):
                return MAYBE
            if wholly:
                finding = at_least(len(own), (span.furthest.within(0) for span in own))
            else:
                finding = at_least(1, (span.nearest.within(0) for span in own))
            is_near = min(span.nearest.value for span in own) <= _ONE_MOVE
            lost_matters = finding.possibly if wholly else is_near and not finding.surely
            doubted = self.unsure.intersection(ids_of(unit)) or (lost_matters and self._lost(unit))
            return Finding(finding.measured, sure=False) if doubted else finding

        return {unit: is_in(unit) for unit in units}

    def _shown(self, finding: Finding, claim: str, progress: str, areas: list[Area], found: list[Units]) -> Check:
        """A check, with its areas and the units that may be in them marked, and a word on each that is in doubt."""
        units = {unit: each[unit] for each in found for unit in each if each[unit].possibly}
        marks = [mark for area in areas for mark in area.marks(self.table.size)]
        for unit, is_in in units.items():
            marks += [
                Mark("ghost", piece=model.piece.id, place=model.place, tone="good" if is_in.sure else "warn")
                for model in self.view.board.models(unit)
            ]
        doubts = (doubt for unit, is_in in units.items() if (doubt := self._doubt(unit, is_in)))
        return Check(
            finding, claim, progress, tuple(doubts), tuple(marks), tuple(u for u in units if units[u].measured)
        )

    def _doubt(self, unit: Unit, is_in: Finding) -> str:
        if is_in.sure:
            board = self.view.board
            hidden = [model.name for model in unit.models if board.position(model).state is State.HIDDEN]
            return f"Hidden, and counted where last seen: {listed(hidden)}." if hidden else ""
        if lost := self._lost(unit):
            return f"The camera cannot find {unit.name if len(lost) == len(unit.models) else listed(lost)}."
        if self.unsure.intersection(ids_of(unit)):
            return f"The camera is unsure where {unit.name} is."
        return f"{unit.name} is too close to call."


def _place(area: Area, need: Need) -> str:
    return f"wholly {area.words}" if need.is_wholly else area.words
