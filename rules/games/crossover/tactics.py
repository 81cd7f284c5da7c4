"""The automatic player's tactics: take the objectives, and charge with the units that are made for it."""

from functools import partial

import numpy as np

from rules.games.crossover.combat.charging import DeclareCharge
from rules.games.crossover.moves import MOVE_RULES, charge_reach
from rules.games.crossover.nearness import coherent_within, engagement, gap_between
from rules.games.crossover.options import Options
from rules.games.crossover.profiles import has_keyword, is_sigmar, weapons_of
from rules.games.crossover.state import CrossoverView, present, stat
from rules.games.crossover.turn_end import objective_range
from rules.play.automatic.moving import TO_SPARE, MovePlanner
from rules.play.automatic.objectives import Contender, goals_of
from rules.play.automatic.player import plays_gently
from rules.play.automatic.room import centre_of
from rules.play.automatic.routes import Route
from rules.play.display.questions import Question
from rules.play.overrides.close_calls import Places
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.positions import Place

_LIKELY_CHARGE = 8.0  # inches
_SAFE_CHARGE = 0.5  # the worth of one that needs 5 or less, and so a gentle player's longest
_HUDDLED = 2.0  # inches: enemies so close together are declared together, or one would bar the way to the other


def advise(view: CrossoverView) -> Places:
    rules_state, plan = view.rules_state, dict[str, Place]()
    units = [unit for unit in view.board.units if unit.name in rules_state.free and not MOVE_RULES.move_of(view, unit)]
    goals = _goals(view) if units and rules_state.moving == "move" else {}
    if goals and _next_to_run(view, goals):
        return {}
    for unit in units:
        places = _advance(view, unit, goals[unit.name]) if unit.name in goals else _close_in(view, unit)
        view, plan = view.supposing(places), plan | dict(places)
    return plan


def choose(view: CrossoverView) -> str | None:
    """The key of the answer, where a choice's own worth does not tell."""
    if not (question := view.state.question):
        return None
    match question.type, view.state.stack[-1:]:
        case "movement", _:
            runner = _next_to_run(view, _goals(view))
            return f"advance:{runner.name}" if runner else None
        case "choose-charger", _:
            least = _SAFE_CHARGE if plays_gently(view) else 0
            chargers = [
                c for c in question.legal if c.unit and c.worth > least and is_fighter(view, view.table.unit[c.unit])
            ]
            return max(chargers, key=lambda choice: choice.worth).key if chargers else "done"
        case "declare-charge", (DeclareCharge(also=named),):
            return _next_target(view, question, named)
        case "choose-first", _ if not plays_gently(view):
            # Only the final position counts, so the last move is the best one to have.
            return "second" if view.rules_state.round >= Options.of(view).rounds else "first"
    return None


def is_fighter(view: CrossoverView, unit: Unit) -> bool:
    """Whether a unit does more harm hand to hand than from afar. Archers and wizards do not."""
    near = far = 0.0
    for model in present(view, unit):
        if model.profile.get("casts"):
            return False
        weapons = weapons_of(view.table, model)
        melee = [weapon for weapon in weapons if weapon.type == "melee"]
        far += sum(w.shots.mean * w.damage.mean for w in weapons if w.type not in ("melee", "pistol", "grenade"))
        if is_sigmar(unit):
            near += sum(weapon.shots.mean * weapon.damage.mean for weapon in melee)
        else:
            near += stat(view, model, "attacks") * max((weapon.damage.mean for weapon in melee), default=1)
    return near > far


def _next_target(view: CrossoverView, question: Question, named: tuple[str, ...]) -> str | None:
    """Name the easiest enemy to reach, and then any that are huddled with it."""
    offered = [c.unit for c in sorted(question.legal, key=lambda choice: -choice.worth) if c.unit]
    if not offered:
        return None
    first = view.board.models(view.table.unit[(*named, *offered)[0]])
    wanted = [name for name in offered if gap(first, view.board.models(view.table.unit[name])).value < _HUDDLED]
    return f"and:{wanted[0]}" if len(wanted) > 1 else f"at:{(wanted or offered)[0]}"


def _goals(view: CrossoverView) -> dict[str, Place]:
    """Where each unit that is not engaged should go."""
    goals = goals_of(view, view.rules_state.active or "", objective_range(view), partial(_contender, view))
    return {name: goal for name, goal in goals.items() if name not in view.rules_state.this_turn.engaged}


def _move(view: CrossoverView, unit: Unit) -> float:
    return min(float(model.profile.get("move") or 0) for model in present(view, unit))


def _contender(view: CrossoverView, unit: Unit) -> Contender:
    """X25: models are counted, and those with Objective Secured outweigh the rest."""
    state, models = view.rules_state, present(view, unit)
    has_had_its_turn = unit.side != state.active and unit.side == state.first
    turns = Options.of(view).rounds - state.round + (not has_had_its_turn)
    secured = view.state.options["objectives"] != "aos" and any(has_keyword(m, "objective secured") for m in models)
    # Until the last round, a unit that can clear an objective is worth more than its numbers.
    wounds = sum(stat(view, model, "wounds") - state.lost.get(model.id, 0) for model in models)
    weight = (len(models) + wounds) / 2 if turns > 1 else len(models) + 10 * secured
    return Contender(weight, 0 if unit.name in state.this_turn.engaged else turns * (_move(view, unit) + 2))


def _next_to_run(view: CrossoverView, goals: dict[str, Place]) -> Unit | None:
    """A unit that a strong player would have advance: it has far to go, and no better use for its turn."""
    if plays_gently(view) or view.rules_state.active not in view.state.automatic:  # people choose for themselves
        return None
    is_last_round = view.rules_state.round >= Options.of(view).rounds
    for name, goal in goals.items():
        unit = view.table.unit[name]
        if name in view.rules_state.this_turn.advances or MOVE_RULES.move_of(view, unit):
            continue
        centres = np.array([centre_of(model) for model in view.board.models(unit)])
        to_go = Route(view, MOVE_RULES, unit, goal).lengths(centres).mean() - objective_range(view)
        gaps = [gap_between(view, unit, foe).value for foe in view.board.enemies(unit)]
        is_idle = is_fighter(view, unit) and min(gaps, default=np.inf) > _move(view, unit) + _LIKELY_CHARGE
        is_unarmed = all(w.type in ("melee", "pistol") for m in present(view, unit) for w in weapons_of(view.table, m))
        if to_go > _move(view, unit) and (is_last_round or (is_idle and is_unarmed)):
            return unit
    return None


def _planner(view: CrossoverView, unit: Unit, clearance: float) -> MovePlanner:
    return MovePlanner(view, MOVE_RULES, unit, clearance, coherent_within(unit))


def _advance(view: CrossoverView, unit: Unit, goal: Place) -> Places:
    route, near_enough = Route(view, MOVE_RULES, unit, goal), objective_range(view) - 2 * TO_SPARE
    return _planner(view, unit, engagement(view, unit) + 2 * TO_SPARE).advance(
        lambda model, points: np.maximum(route.lengths(points) - model.radius, near_enough)
    )


def _close_in(view: CrossoverView, unit: Unit) -> Places:
    """A charge, a pile-in or an intervention. Only a strong player gets every model that it can into the fight."""
    kind, planner = view.rules_state.moving, partial(_planner, view, unit, 1 + TO_SPARE)
    if kind == "charge":
        declared = view.rules_state.this_turn.declared.get(unit.name, ())
        return planner().charge([view.table.unit[name] for name in declared], charge_reach(unit))
    if kind == "pile in" or (kind == "intervene" and is_fighter(view, unit)):
        gaps = [gap_between(view, unit, foe).value for foe in view.board.enemies(unit)]
        return {} if plays_gently(view) and min(gaps, default=0) < 1 else planner().pile_in()
    return {}
