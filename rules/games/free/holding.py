"""Who holds each objective and zone, by the table file's `[control]` section."""

from collections.abc import Iterator, Mapping

from rules.games.free.state import FreeView
from rules.play.control import MAYBE, Claim, Control, centre_of, count_control, unread_claims
from rules.play.overrides.lost_models import covered_models
from rules.table.board import Standing
from rules.table.description import Model, Objective, Zone
from rules.table.gaps import each_gap
from rules.table.measures import Finding, at_least
from rules.table.ranges import spans_to_area


def control(view: FreeView) -> tuple[Control, ...]:
    """Who controls each objective, and each zone that can be held."""
    models = [model for unit in view.board.units for model in view.board.models(unit)]
    return (
        *(_of_marker(view, objective, models) for objective in view.table.objectives),
        *(_of_zone(view, zone, models) for zone in view.table.zones if zone.use == "held"),
    )


def _of_marker(view: FreeView, objective: Objective, models: list[Standing]) -> Control:
    rule, marker = view.table.control, view.board.standing.get(objective.id)
    from_edge = rule.measured_from == "edge"
    reach = rule.range + objective.base.reach if from_edge else rule.range
    gaps = (
        each_gap(models, [marker if from_edge else centre_of(marker)], view.table.measuring.straight) if marker else []
    )
    near = {model.piece.id: gap.within(rule.range) for model, gap in zip(models, gaps, strict=False)}
    unseen = {each.standing.piece.id for each in covered_models(view) if marker and each.may_be_within(reach, marker)}
    return _counted(view, objective, reach, near | dict.fromkeys(unseen, MAYBE), wholly=False)


def _of_zone(view: FreeView, zone: Zone, models: list[Standing]) -> Control:
    spans = spans_to_area(models, zone.shape, view.table.size)
    near = {
        m.piece.id: (s.furthest if zone.wholly else s.nearest).within(0) for m, s in zip(models, spans, strict=True)
    }
    unseen = {each.standing.piece.id for each in covered_models(view) if each.under.shape.intersects(zone.shape)}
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

    def if_unread(model: Model) -> Claim | None:
        unit = view.table.unit_of[model.id]
        if unit.name in view.rules_state.not_counting or model.id in near:
            return None
        if rule.count != "units":
            return claim(model, MAYBE)
        counts_already = any(near[each.id].surely for each in unit.models if each.id in near)
        return None if counts_already else Claim(unit.side, MAYBE)

    def claims() -> Iterator[Claim]:
        for unit in view.table.units:
            models = [
                model for model in unit.models if model.id in near and unit.name not in view.rules_state.not_counting
            ]
            if rule.count != "units":
                yield from (claim(model, near[model.id]) for model in models)
            elif models:
                yield Claim(unit.side, at_least(len(models) if wholly else 1, (near[model.id] for model in models)))
        yield from unread_claims(view.board, held, reach, if_unread, by_unit=rule.count == "units")

    return count_control(
        held, reach, view.table.sides, list(claims()), view.rules_state.held.get(held.id) if rule.sticky else None
    )
