"""Whether one unit may shoot another, what it needs, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import shapely

from rules.games.simple.combat.cover import angle_off_front, facing, gap_to_cover, sheltered
from rules.games.simple.contact import is_locked
from rules.games.simple.options import Options, save
from rules.games.simple.state import RulesState, SimpleView
from rules.play.chance import odds
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.table.board import Board, Standing
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.lengths import inches
from rules.table.measures import Finding, majority
from rules.table.sight import SightLine, sees, sight_lines
from rules.table.terrain import Terrain
from rules.table.words import listed

SURVIVES_ON = 5

Models = tuple[Standing, ...]
Armies = tuple[tuple[Unit, Models], ...]


def score_to_hit(cover: bool, advantage: bool, options: Options) -> int:
    """S12: 4+; 5+ against cover; 3+ with an advantage. Cover and an advantage cancel."""
    if cover and advantage:
        return {"cancel": 4, "cover": 5, "advantage": 3}[options.cover_conflict]
    return 5 if cover else 3 if advantage else 4


def chance_of_harm(rules_state: RulesState, shooter: Unit, target: Unit, needs: int) -> Fraction:
    """The chance that the shot leaves an unsaved hit."""
    saved = odds.at_least(save(target), rules_state.worst_of(target, attacking=False))
    return odds.at_least(needs, rules_state.worst_of(shooter, attacking=True)) * (1 - saved)


def chance_of_removal(rules_state: RulesState, shooter: Unit, target: Unit, needs: int) -> Fraction:
    """The chance that the shot removes its target, which must be broken already."""
    if not rules_state.is_broken(target):
        return Fraction()
    survives = odds.at_least(SURVIVES_ON, rules_state.worst_of(target, attacking=False))
    return chance_of_harm(rules_state, shooter, target, needs) * (1 - survives)


@dataclass(frozen=True)
class Shot:
    """The calls that a shot rests on. With no limit to range, `in_range` is surely so."""

    shooter: Unit
    target: Unit
    lines: tuple[SightLine, ...]
    sight: Call
    in_range: Call
    cover: Call
    in_open: Call
    flank: Call

    @property
    def modifiers(self) -> tuple[Call, ...]:
        return self.cover, self.in_open, self.flank

    def advantages(self, rules_state: RulesState, holds: Mapping[str, bool]) -> list[str]:
        """The shooter's advantages, in words. S14: a unit is exposed only if it lacks cover."""
        exposed = holds[self.in_open.key] and (rules_state.options.exposed == "declared" or not holds[self.cover.key])
        each = {
            "exposed (S14)": exposed,
            "broken (S22)": rules_state.is_broken(self.target),
            "flanked (S15)": holds[self.flank.key],
        }
        return [advantage for advantage, has in each.items() if has]

    def needs(self, rules_state: RulesState, holds: Mapping[str, bool]) -> int:
        return score_to_hit(holds[self.cover.key], bool(self.advantages(rules_state, holds)), rules_state.options)

    def reasons(self, rules_state: RulesState, holds: Mapping[str, bool]) -> str:
        """Why the shot needs what it does, such as "In cover (S13)"."""
        cover = ["in cover (S13)"] if holds[self.cover.key] else []
        text = listed(cover + self.advantages(rules_state, holds)) or "no cover or advantage (S12)"
        return text[0].upper() + text[1:]

    def as_found(self, view: SimpleView) -> dict[str, bool]:
        """The answer to each modifier's call, as the camera or the players have it."""
        return {call.key: view.finds(call).measured for call in self.modifiers}


def describe_sight(lines: Sequence[SightLine]) -> str:
    count = sum(line.sees.measured for line in lines)
    if len(lines) > 1:
        return f"{count} of {len(lines)} see them"
    if not all(line.sees.sure for line in lines):
        return "It seems to see them" if count else "It seems not to see them"
    return "It sees them" if count else "It cannot see them"


def sight_as_ruled(view: SimpleView, shot: Shot) -> str:
    """What was measured, unless the call has been settled otherwise."""
    verdict = view.state.verdicts.get(shot.sight.key)
    if verdict and not verdict.holds:
        return "The players say that most cannot see them"
    return "They are given as seen" if verdict and not shot.sight.finding.measured else describe_sight(shot.lines)


def why_not(view: SimpleView, shot: Shot) -> str | None:
    """Why a shot cannot be made, if it cannot.

    S10: a majority must see the target, and locked units cannot be shot. A close call is still offered.
    """
    if is_locked(view, shot.target, surely=True) and not view.rules_state.options.shoot_into_melee:
        return "They are locked in close combat (S10)."
    if not view.finds(shot.in_range).possibly:
        return f"Out of range: {shot.in_range.evidence.rstrip('.')} (S10)."
    if not view.finds(shot.sight).possibly:
        blockers = list(dict.fromkeys(name for line in shot.lines for name in line.blocked_by))
        seen = sight_as_ruled(view, shot)
        return f"{seen} (S10)." + (f" Blocked by {listed(blockers[:3])} (S11)." if blockers else "")
    return None


def shots_by(view: SimpleView, shooter: Unit) -> Sequence[Shot]:
    """A unit's shot at each enemy on the table."""
    if not view.board.models(shooter):
        return ()
    return _shots(shooter, armies_on(view.board), view.table.terrain, view.rules_state.options)


def has_target(view: SimpleView, shooter: Unit) -> bool:
    """Whether a unit may shoot anyone. Most plainly may, which spares working out every close call."""
    options, board = view.rules_state.options, view.board
    if not (options.models_block or view.state.verdicts or options.max_range is not None):
        free = [board.models(e) for e in board.enemies(shooter) if options.shoot_into_melee or not is_locked(view, e)]
        if _plainly_sees(board.models(shooter), tuple(free), view.table.terrain):
            return True
    return any(not why_not(view, shot) for shot in shots_by(view, shooter))


@lru_cache(maxsize=64)
def _plainly_sees(ours: Models, enemies: tuple[Models, ...], terrain: tuple[Terrain, ...]) -> bool:
    return bool((2 * sees(ours, enemies, terrain).sum(axis=0) > len(ours)).any())


def armies_on(board: Board) -> Armies:
    return tuple((unit, board.models(unit)) for unit in board.units)


@lru_cache(maxsize=32)
def _shots(shooter: Unit, armies: Armies, terrain: tuple[Terrain, ...], options: Options) -> list[Shot]:
    ours = dict(armies)[shooter]
    enemies = [(unit, models) for unit, models in armies if unit.side != shooter.side]
    if not enemies:
        return []
    views = views_of(ours, [theirs for _, theirs in enemies], armies, terrain, options)
    shelter = iter(sheltered(ours, [model for _, theirs in enemies for model in theirs], terrain))
    return [
        _shot(shooter, ours, enemy, theirs, tuple(lines), [next(shelter) for _ in theirs], terrain, options)
        for (enemy, theirs), lines in zip(enemies, views, strict=True)
    ]


def views_of(
    lookers: Sequence[Standing],
    targets: Sequence[Sequence[Standing]],
    armies: Armies,
    terrain: tuple[Terrain, ...],
    options: Options,
) -> list[list[SightLine]]:
    """S11: each looker's view of each group of targets. With `models_block`, other units are in the way."""
    if not options.models_block:
        return sight_lines(lookers, targets, terrain)
    pillars = {
        models: [_pillar(unit, model) for model in models] for unit, models in armies if lookers[0] not in models
    }
    in_the_way = [
        [p for models, each in pillars.items() if theirs[0] not in models for p in each] for theirs in targets
    ]
    return [
        sight_lines(lookers, [theirs], [*terrain, *more])[0] for theirs, more in zip(targets, in_the_way, strict=True)
    ]


def sight_key(shooter: str, target: str) -> str:
    """The key of the call on whether most of one unit see another."""
    return f"sight:{shooter}:{target}"


def _pillar(unit: Unit, model: Standing) -> Terrain:
    """A model as an obstacle, for `models_block`. S11: it is its base, raised to its height."""
    outline = shapely.get_coordinates(shapely.Polygon(model.outline).simplify(0.02))[:-1]
    return Terrain(unit.name, "wall", tuple((x, y) for x, y in outline.tolist()), model.top)


def _shot(
    shooter: Unit,
    ours: Models,
    target: Unit,
    theirs: Models,
    lines: tuple[SightLine, ...],
    shelter: list[Finding],
    terrain: tuple[Terrain, ...],
    options: Options,
) -> Shot:
    def call(kind: str, claim: str, rule: str, finding: Finding, evidence: str) -> Call:
        key = f"{kind}:{shooter.name}:{target.name}"
        return Call(key, claim, rule, finding, ids_of(shooter, target), favours=kind != "cover", evidence=evidence)

    distance, limit = gap(ours, theirs), options.max_range
    in_range = Finding(True) if limit is None else distance.within(limit)
    from_cover, (_, has_front), angle = gap_to_cover(theirs, terrain), facing(theirs), angle_off_front(ours, theirs)
    in_open = ~from_cover.within(options.exposed_distance) if from_cover else Finding(True)
    open_ground = f"The nearest cover is {from_cover} from them." if from_cover else "The table has no cover."
    flank = has_front & ~angle.within(int(options.front_arc) / 2)
    bearing = f"The shot is {angle.value:.0f}° off their front." if has_front.possibly else "They face different ways."
    if options.exposed == "declared":
        in_open, open_ground = Finding(False), "The players say."
    if options.flank == "declared":
        flank, bearing = Finding(False), "The players say."
    under_cover = f"{sum(each.measured for each in shelter)} of {len(shelter)} are in cover."
    return Shot(
        shooter,
        target,
        lines,
        Call(
            sight_key(shooter.name, target.name),
            f"Most of {shooter.name} see {target.name}",
            "S10",
            majority(x.sees for x in lines),
            ids_of(shooter, target),
            evidence=f"{describe_sight(lines)}.",
        ),
        call(
            "range",
            f"{target.name} is in range",
            "S10",
            in_range,
            f"{distance} away, and the limit is {inches(limit or 0)}.",
        ),
        call("cover", f"{target.name} has cover", "S13", majority(shelter), under_cover),
        call("open", f"{target.name} is in the open", "S14", in_open, open_ground),
        call("flank", f"{target.name} is shot from the flank", "S15", flank, bearing),
    )
