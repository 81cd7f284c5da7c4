"""Who holds each objective and zone, by the table file's `[control]` section."""

from collections.abc import Iterator, Mapping

from rules.games.free.order.actors import together
from rules.games.free.order.conditions import may_hold
from rules.games.free.state import FreeStep, FreeView
from rules.play.control import MAYBE, Claim, Control, centre_of, count_control, unread_claims
from rules.play.overrides.lost_models import CoveredModel, covered_models
from rules.table.blockers import views
from rules.table.board import Board, Standing
from rules.table.description import Model, Objective, Unit, Zone
from rules.table.gaps import each_gap
from rules.table.measures import Finding, Measure, at_least
from rules.table.ranges import spans_to_area


def control(view: FreeView) -> tuple[Control, ...]:
    """Who controls each objective, and each zone that can be held."""
    models = [model for unit in view.board.units for model in view.board.models(unit)]
    covered = covered_models(view)
    return (
        *(_of_marker(view, objective, covered) for objective in view.table.objectives),
        *(_of_zone(view, zone, models, covered) for zone in view.table.areas if zone.use == "held"),
    )


def remember(step: FreeStep, holders: Mapping[Objective | Zone, str | None]) -> None:
    """Record who holds these, if control is remembered. One that is contested goes back to nobody."""
    if (rule := step.table.control).sticky:
        changes = {each.id: holder for each, holder in holders.items() if holder or rule.contested}
        step.update(held={each: holder for each, holder in {**step.rules_state.held, **changes}.items() if holder})


def _of_marker(view: FreeView, objective: Objective, covered: list[CoveredModel]) -> Control:
    rule, marker = view.table.control, view.board.standing.get(objective.id)
    reach = rule.range + objective.base.reach if rule.measured_from == "edge" else rule.range
    near = view.board.once(_near_markers).get(objective.id, {})
    unseen = {each.standing.piece.id for each in covered if marker and each.may_be_within(reach, marker)}
    return _counted(view, objective, reach, near | dict.fromkeys(unseen, MAYBE), wholly=False)


def _near_markers(board: Board) -> dict[str, dict[str, Finding]]:
    """Whether each model is near enough to each marker that is on the table, by their ids."""
    markers = (board.standing.get(objective.id) for objective in board.table.objectives)
    return {marker.piece.id: _near(board, marker) for marker in markers if marker}


def _near(board: Board, marker: Standing) -> dict[str, Finding]:
    rule, models = board.table.control, [model for unit in board.units for model in board.models(unit)]
    straight = board.table.measuring.straight and rule.vertical is None
    gaps = each_gap(models, [marker if rule.measured_from == "edge" else centre_of(marker)], straight)
    near = {model.piece.id: gap.within(rule.range) for model, gap in zip(models, gaps, strict=True)}
    return near | _reaching(board, marker, [model for model in models if near[model.piece.id].possibly], near)


def _reaching(
    board: Board, marker: Standing, models: list[Standing], near: Mapping[str, Finding]
) -> dict[str, Finding]:
    """Whether each of these models is near a marker, and also level enough with it and in sight, if the rule asks."""
    rule, found = board.table.control, {}
    for model in models:
        finding = near[model.piece.id]
        if rule.vertical is not None:
            finding &= Measure(abs(model.z - marker.z)).within(rule.vertical)
        if rule.sight:
            finding &= views(board, [model], [[marker]])[0][0].sees
        found[model.piece.id] = finding
    return found


def _of_zone(view: FreeView, zone: Zone, models: list[Standing], covered: list[CoveredModel]) -> Control:
    spans = spans_to_area(models, zone.shape, view.table.size)
    near = {
        m.piece.id: (s.furthest if zone.wholly else s.nearest).within(0) for m, s in zip(models, spans, strict=True)
    }
    unseen = {each.standing.piece.id for each in covered if each.under.shape.intersects(zone.shape)}
    return _counted(view, zone, 0.0, near | dict.fromkeys(unseen, MAYBE), zone.wholly)


def _counted(
    view: FreeView, held: Objective | Zone, reach: float, near: Mapping[str, Finding], wholly: bool
) -> Control:
    """Control of an objective or zone, given whether each model is `near` enough."""
    rule = view.table.control

    def claim(model: Model, is_near: Finding) -> Claim:
        unit = view.table.unit_of[model.id]
        value = int(model.profile["control"] or 0) if rule.count == "value" else 1
        return Claim(unit.side, is_near, value * (unit.strength if unit.approximate else 1))

    def counted_with(unit: Unit) -> list[Model]:
        """The measured models that count, of a unit and any that is joined to it."""
        units = together(view, unit)
        return [model for each in units for model in each.models if model.id in near and may_hold(view, each, model)]

    def if_unread(model: Model) -> Claim | None:
        unit = view.table.unit_of[model.id]
        if not may_hold(view, unit, model) or model.id in near:
            return None
        if rule.count != "units":
            return claim(model, MAYBE)
        counts_already = any(near[each.id].surely for each in counted_with(unit))
        return None if counts_already else Claim(unit.side, MAYBE)

    def claims() -> Iterator[Claim]:
        nearby = {view.table.unit_of[model].name for model, finding in near.items() if finding.possibly}
        for unit in view.table.units:
            joined = together(view, unit)
            if joined[0].name != unit.name or nearby.isdisjoint(each.name for each in joined):
                continue
            models = counted_with(unit)
            if rule.count != "units":
                yield from (claim(model, near[model.id]) for model in models)
            elif models:
                yield Claim(unit.side, at_least(len(models) if wholly else 1, (near[model.id] for model in models)))
        yield from unread_claims(view.board, held, reach, if_unread, by_unit=rule.count == "units")

    kept_by = view.rules_state.held.get(held.id) if rule.sticky else None
    return count_control(held, reach, view.table.sides, list(claims()), kept_by, alone=rule.contested)
