"""The movement step. The players just move; the camera keeps the books."""

from dataclasses import dataclass

from rules.games.ancients.charges import charges_by, start_of
from rules.games.ancients.facing import face_struck, front_centre, gap_from_front
from rules.games.ancients.moves import move_of, moves
from rules.games.ancients.state import AncientsStep, AncientsView, contacts_of, foes_touching, tray
from rules.games.ancients.victory import AskWhoWon
from rules.play.contact import CONTACT
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.words import capital, listed


def _may_turn(view: AncientsView, unit: Unit) -> bool:
    """A10: attacked in the flank or rear, with its front free."""
    ours = tray(view, unit)
    foes = [tray(view, foe) for foe in foes_touching(view, unit)]
    return not any(gap_from_front(ours, foe).value <= CONTACT for foe in foes) and any(
        face_struck(foe, ours) != "front" for foe in foes
    )


@dataclass(frozen=True)
class BeginMovement(Task, tag="begin-movement"):
    """With `only`, it is the first of the two moves that an event gives that unit."""

    only: str | None = None

    def run(self, step: AncientsStep) -> None:
        units = [
            u
            for u in step.units_of(step.rules_state.active)
            if u.name not in step.rules_state.halted and self.only in (None, u.name)
        ]
        engaged = [
            u for u in units if step.decide(list(contacts_of(step, u).values()), lambda touch: any(touch.values()))
        ]
        step.update(
            phase="movement",
            starts={**step.places, **step.rules_state.starts},
            free=tuple(unit.name for unit in units if unit not in engaged),
            may_turn=tuple(unit.name for unit in engaged if not self.only and _may_turn(step, unit)),
            may_charge=not self.only,
        )
        if step.rules_state.free or step.rules_state.may_turn:
            step.push(Movement(self.only))


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    only: str | None = None

    def run(self, step: AncientsStep) -> Question:
        rules_state, side = step.rules_state, step.rules_state.active
        done = Choice("done", "Done moving")
        if self.only:
            return Question(
                "move", f"{self.only}: make the first of two moves", side, "It may not charge yet.", ("A20",), (done,)
            )
        said, marks = [f"{listed(rules_state.may_turn)} may turn to face (A10)."] * bool(rules_state.may_turn), []
        for unit in step.units_of(side):
            if unit.name in rules_state.free and rules_state.types[unit.name] != "ballista" and not move_of(step, unit):
                for each in charges_by(step, unit):
                    if each.why_not:
                        said.append(f"{unit.name} cannot charge {each.target.name}: {each.why_not}.")
                        continue
                    said.insert(
                        0, f"{unit.name} can charge the {each.face} of {each.target.name} ({inches(each.distance)})."
                    )
                    there = each.end or tray(step, each.target).place
                    x, y = front_centre(start_of(step, unit)).tolist()
                    marks.append(Mark("line", ((x, y), (there.x, there.y)), text=each.face, tone="good"))
                    marks += [Mark("ghost", piece=unit.models[0].id, place=each.end, tone="good")] * bool(each.end)
        won = [Choice("won", "The scenario is decided", str(step.state.options["victory"]), worth=-1)]
        return Question(
            "move",
            f"{capital(side or '')}: move or charge",
            side,
            "To charge, move into contact and square up.",
            ("A6", "A9"),
            (done, *won * bool(step.state.options["victory"] or rules_state.scenario)),
            marks=tuple(marks),
            notes=tuple(said),
        )

    def picked(self, step: AncientsStep, key: str) -> None:
        step.push(RecordMoves(), *[AskWhoWon(early=True)] * (key == "won"))


@dataclass(frozen=True)
class RecordMoves(Task, tag="record-moves"):
    """An illegal move that the players leave on the table stands, and the log says so."""

    def run(self, step: AncientsStep) -> None:
        rules_state = step.rules_state
        step.wait_for(ids_of(*(step.table.unit[name] for name in (*rules_state.free, *rules_state.may_turn))))
        made = moves(step)
        for move in made:
            if move.fault:
                step.log(f"{move.fault} The move stands.", "A6", kind="warning", side=move.unit.side)
            else:
                rule = "A9" if move.charge else "A10" if move.unit.name in rules_state.may_turn else "A6"
                step.log(f"{move.unit.name} {move}.", rule, side=move.unit.side)
        ours = [move for move in made if move.unit.side == rules_state.active]
        step.update(
            starts={**rules_state.starts, **step.places},
            free=(),
            may_turn=(),
            moved=(
                *rules_state.moved,
                *(m.unit.name for m in ours if m.distance or step.state.options["pivot_is_move"]),
            ),
            acted=tuple(dict.fromkeys((*rules_state.acted, *(move.unit.name for move in ours)))),
        )
