"""The rules of a move or an assault: how far each unit may go, and where it may end."""

from collections.abc import Collection

from rules.games.simple.contact import contacts_of, is_locked
from rules.games.simple.state import SimpleView
from rules.play.phases.movement import Move, MoveRules, usual_barriers
from rules.table.description import Model, Unit

__all__ = ["MOVE_RULES", "Move", "allowance", "barriers", "moves"]


def allowance(view: SimpleView, unit: Unit, model: str) -> float:
    """How far a model may go in this phase."""
    rules_state = view.rules_state
    allowed = rules_state.allowances.get(unit.name, 0.0)
    if rules_state.phase == "assaults" and rules_state.options.assault == "shared":
        allowed -= rules_state.spent.get(model, 0.0)
    return max(allowed, 0.0)


class SimpleMoveRules(MoveRules[Move]):
    """S8: a move ends out of contact with the enemy. S17: an assault ends in contact."""

    turn_rule = "S5"
    terrain_rule = "S8"

    def free_units(self, view: SimpleView) -> Collection[str]:
        return view.rules_state.allowances

    def allowance(self, view: SimpleView, unit: Unit, model: Model) -> float:
        return allowance(view, unit, model.id)

    def rule(self, view: SimpleView) -> str:
        return "S17" if view.rules_state.phase == "assaults" else "S8"

    def fault(self, view: SimpleView, move: Move) -> str | None:
        if move.unit.name in view.rules_state.locked and view.rules_state.phase in ("movement", "assaults"):
            return f"{move.unit.name} is locked and cannot move ({self.rule(view)})."
        return super().fault(view, move)

    def fault_at_end(self, view: SimpleView, move: Move) -> str | None:
        if view.rules_state.phase == "assaults":
            if not any(view.finds(call).possibly for call in contacts_of(view, move.unit)):
                return f"{move.unit.name} must end its assault in contact with the enemy (S17)."
        elif is_locked(view, move.unit, surely=True):
            return f"{move.unit.name} may not end its move in contact with the enemy (S8)."
        return None


MOVE_RULES = SimpleMoveRules()
moves, barriers = MOVE_RULES.moves, usual_barriers
