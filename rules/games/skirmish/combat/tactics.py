"""How the automatic player attacks.

A strong one takes its best shot first, since a joker may end the phase. A gentle one makes two plain attacks a turn.
"""

from rules.games.skirmish.combat.contests import odds_now
from rules.games.skirmish.combat.firing import AIMED, ChooseTarget, Fire
from rules.games.skirmish.combat.shots import defence, loaded, shots_of, splashed, targets_of, why_not_shooter
from rules.games.skirmish.options import number
from rules.games.skirmish.state import SkirmishView, is_down, model_of, side_of, upright_models
from rules.games.skirmish.weapons import Weapon
from rules.play.automatic.player import plays_gently
from rules.play.display.questions import Question

_RANKS = 13
_GENTLE_ATTACKS = 2
_FOR_A_LEADER = 0.3  # of an ordinary model, for each card that it adds to its side's morale


def choose(view: SkirmishView) -> str | None:
    """The key of the choice to take, or `None` to go by each one's worth."""
    question, task = view.state.question, view.state.stack[-1] if view.state.stack else None
    if not question or question.kind == "call":
        return None
    if plays_gently(view):
        return _gentle_attack(view, question) if question.type == "choose-attack" else None
    key = None
    if question.type == "choose-attack":
        key = _next_attack(view, question)
    elif isinstance(task, ChooseTarget) and (shots := _shots_for(view, task.shooter)):
        weapon, target = max(shots, key=shots.__getitem__)
        key = f"at:{target}" if weapon == task.weapon else f"with:{weapon}"
    elif isinstance(task, Fire) and not task.aimed and _can_spare_an_aim(view, task.shooter):
        key = "aim"
    return key if any(choice.key == key for choice in question.legal) else None


def _gentle_attack(view: SkirmishView, question: Question) -> str:
    made = sum(side_of(view, model) == question.side for model in view.rules_state.attacked)
    keys = [choice.key for choice in question.legal if choice.key.startswith(("shoot:", "fight:", "reload:"))]
    return keys[view.state.rolls % len(keys)] if keys and made < _GENTLE_ATTACKS else "done"


def _next_attack(view: SkirmishView, question: Question) -> str | None:
    """Finish off the downed, then shoot, fight and reload. Concentrating is for more firers than there are points."""
    worths: dict[str, float] = {"done": 0.0}
    for choice in question.legal:
        action, _, whom = choice.key.partition(":")
        if action == "shoot":
            worths[choice.key] = max(_shots_for(view, whom).values(), default=0.0)
        elif action == "fight":
            worths[choice.key] = 9.0 if is_down(view, whom.partition("\t")[2]) else 0.7
        elif action == "reload":
            worths[choice.key] = 0.01
        elif action == "concentrate" and choice.worth > 2:
            worths[choice.key] = choice.worth
    return max(worths, key=worths.__getitem__)


def _shots_for(view: SkirmishView, shooter: str) -> dict[tuple[str, str], float]:
    """What each shot that a model could take is worth, by weapon and target."""
    return {
        (weapon.name, target): _worth(view, shooter, weapon, target)
        for weapon in loaded(view, shooter)
        for target in targets_of(view, shooter, weapon)
    }


def _worth(view: SkirmishView, shooter: str, weapon: Weapon, target: str) -> float:
    """Roughly how many enemies a shot would down, less the friends."""
    caught = [model for model, call in splashed(view, shooter, weapon, target).items() if view.finds(call).possibly]
    flames, shots, total = weapon.effect == "flame", shots_of(view, shooter, weapon, target), 0.0
    for each in (target, *caught):
        model = model_of(view, each)
        hits = float(odds_now(view, 1, 1 if flames or each == shooter else defence(view, shooter, each)).win)
        hits *= _pierces(weapon.ap, number(model, "armour"))
        downs = 1.0 if flames and each == target else 1 - (1 - hits) ** (1 if flames else shots)
        value = 1 + _FOR_A_LEADER * number(model, "leader")
        total += downs * value * (-1 if side_of(view, each) == side_of(view, shooter) else 1)
    return total


def _pierces(ap: int, armour: int) -> float:
    """K15: the chance that a hit counts."""
    wins = sum(ours + ap > theirs + armour for ours in range(_RANKS) for theirs in range(_RANKS))
    return wins / _RANKS**2 if armour else 1.0


def _can_spare_an_aim(view: SkirmishView, shooter: str) -> bool:
    """Whether aiming still leaves a point for every other model that could shoot."""
    side = side_of(view, shooter)
    others = [model.piece.id for model in upright_models(view, side) if model.piece.id != shooter]
    waiting = sum(not why_not_shooter(view, model) and bool(_shots_for(view, model)) for model in others)
    return view.rules_state.points[side] >= AIMED + waiting
