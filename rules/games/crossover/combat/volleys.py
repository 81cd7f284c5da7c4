"""X13 and X23: declaring a volley or a round of blows, up to its first roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.combat.attack_sequence import Volley
from rules.games.crossover.combat.scores import (
    Attacks,
    by_who_saves,
    can_use_cover,
    damage_in_words,
    gets_through,
    in_terrain,
    to_hit,
    to_wound,
)
from rules.games.crossover.combat.sharing import all_at, ask_how_many, ask_where, movable, shared_out
from rules.games.crossover.combat.targeting import Orders, Share, Targeting, volley
from rules.games.crossover.nearness import decide_near
from rules.games.crossover.profiles import is_sigmar, weapons_of
from rules.games.crossover.state import CrossoverStep, CrossoverView, record_this_turn
from rules.play.chance.odds import percent
from rules.play.display.marks import Mark
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.words import listed


def summary(view: CrossoverView, unit: Unit, groups: Sequence[Attacks], overwatch: bool) -> tuple[str, ...]:
    """A line for each group of attacks, with what it needs and its chance."""

    def through(attacks: Attacks) -> str:
        return by_who_saves(lambda save: gets_through(view, unit, attacks, overwatch, save), percent)

    return tuple(
        f"{g.count} × {g.weapon.name} at {g.target}: hits on {to_hit(view, unit, g, overwatch).score}+, wounds on "
        f"{to_wound(view, unit, g).score}+, and {through(g)} get through."
        for g in groups
    )


def _lines_of_attack(view: CrossoverView, unit: Unit, groups: Sequence[Attacks]) -> tuple[Mark, ...]:
    """A line from each model to the nearest of each unit that it attacks, if the attacks are split."""
    if len({group.target for group in groups}) < 2:
        return ()
    marks = []
    for model, target in dict.fromkeys((model, group.target) for group in groups for model in group.models):
        start = view.board.standing[model].place
        end = min((each.place for each in view.board.models(view.table.unit[target])), key=start.distance)
        marks.append(Mark("line", ((start.x, start.y), (end.x, end.y)), side=unit.side))
    return tuple(marks)


@dataclass(frozen=True)
class DeclareAttacks(Task, tag="declare"):
    """Asks for a volley's first roll, and offers the ways to change its weapons and targets.

    X13: all targets are declared before the first roll. `splitting` names a weapon that is being aimed elsewhere,
    and `sharing` a share whose size is being asked.
    """

    orders: Orders
    splitting: str = ""
    sharing: Share | None = None

    def _volley(self, step: CrossoverStep) -> Volley | None:
        unit = step.table.unit[self.orders.unit]
        step.wait_for(ids_of(unit, step.table.unit[self.orders.target]))
        if step.is_removed(step.table.unit[self.orders.target]):
            return None
        if self.orders.kind == "overwatch" and decide_near(step, unit, 1.0, "X21"):
            return None
        if not (groups := volley(Targeting(step, unit, step.holds), self.orders)):
            return None
        is_unchanged = not (self.orders.split or self.orders.shares or self.orders.using)
        if is_unchanged and groups[0].target != self.orders.target:
            return None  # a close call has gone against the chosen target, so the players choose again
        melee, targets = self.orders.kind == "melee", [step.table.unit[group.target] for group in groups]
        cover = tuple(t.name for t in targets if can_use_cover(step, t, melee) and step.holds(in_terrain(step, t)))
        return Volley(unit.name, tuple(groups), cover, self.orders.kind == "overwatch").started()

    def run(self, step: CrossoverStep) -> Question | None:
        if not (started := self._volley(step)):
            self.back_out(step)
            return None
        unit, target, kind = step.table.unit[self.orders.unit], step.table.unit[self.orders.target], self.orders.kind
        targeting = Targeting(step, unit)
        if self.sharing:
            return ask_how_many(targeting, self.orders, self.sharing)
        if self.splitting:
            return ask_where(targeting, self.orders, self.splitting)
        dice = started.dice(step)
        if not dice:
            self._commit(step)
            step.push(started)
            return None
        changes = self._other_weapons(targeting)
        if kind != "overwatch" and len(targeting.foes) > 1:
            names = dict.fromkeys(group.weapon.name for group in started.groups)
            changes += [Choice(f"split:{name}", f"Aim {name} elsewhere") for name in names]
        verb = {"shooting": "shoots", "overwatch": "fires Overwatch at", "melee": "fights"}[kind]
        sights = [
            targeting.sight(model, target) for model in targeting.models if kind != "melee" and target in targeting.foes
        ]
        targets = listed(dict.fromkeys(group.target for group in started.groups))
        return replace(
            started.ask(step, replace(dice, runs_on=False)),
            prompt=f"{unit.name} {verb} {targets}. {started.ask(step, dice).prompt}",
            detail=f"About {damage_in_words(step, unit, started.groups, kind == 'overwatch')}.",
            choices=(*changes, ABILITY, Choice("back", "Hold fire", worth=-1) if kind == "overwatch" else BACK),
            notes=summary(step, unit, started.groups, kind == "overwatch"),
            calls=(in_terrain(step, target), *sights),
            marks=_lines_of_attack(step, unit, started.groups),
        )

    def back_out(self, step: CrossoverStep) -> None:
        """Go on without the attacks, which the players have taken back or which can no longer be made."""

    def _other_weapons(self, targeting: Targeting) -> list[Choice]:
        """A choice for each other way of arming the unit that would change its attacks."""
        carried = {weapon for model in targeting.models for weapon in weapons_of(targeting.view.table, model)}
        if self.orders.kind != "melee":
            labels = {"pistol": "Use pistols", "grenade": "Throw a grenade"}
            ways = {weapon.type: labels[weapon.type] for weapon in carried if weapon.type in labels}
        elif is_sigmar(targeting.unit):
            ways = {}
        else:
            ways = {weapon.name: f"Strike with {weapon.name}" for weapon in carried if weapon.type == "melee"}
        choices = [
            Choice(f"using:{way}", label)
            for way, label in sorted(ways.items())
            if volley(targeting, self._using(way)) != volley(targeting, self.orders)
        ]
        choices += [
            Choice(f"share:{way}", f"Make some attacks with {way}")
            for way in sorted(ways)
            if self.orders.kind == "melee" and len(movable(targeting, self.orders, Share(way))) > 1
        ]
        if self.orders.using:
            choices.append(Choice("using:", "Use the usual weapons"))
        return choices

    def _using(self, way: str) -> Orders:
        """The orders with the whole unit armed this way, which ends any sharing."""
        return replace(self.orders, using=way, shares=())

    def _commit(self, step: CrossoverStep) -> None:
        if self.orders.kind == "shooting":
            record_this_turn(step, shot=(*step.rules_state.this_turn.shot, self.orders.unit))
        elif self.orders.kind == "melee":
            record_this_turn(step, fought=(*step.rules_state.this_turn.fought, self.orders.unit))

    def picked(self, step: CrossoverStep, key: str) -> None:
        action, _, what = key.partition(":")
        if action == ABILITY.key:
            step.push(ChooseUnit((self.orders.unit, self.orders.target)), self)
        elif action == "at":
            step.push(replace(self, orders=all_at(self.orders, self.splitting, what), splitting=""))
        elif action == "some":
            step.push(replace(self, sharing=Share(self.splitting, what), splitting=""))
        elif action == "share":
            step.push(replace(self, sharing=Share(what)))
        elif action == "number" and self.sharing:
            targeting = Targeting(step, step.table.unit[self.orders.unit])
            step.push(replace(self, orders=shared_out(targeting, self.orders, self.sharing, int(what)), sharing=None))
        elif action == "using":
            step.push(replace(self, orders=self._using(what)))
        elif action == "split":
            step.push(replace(self, splitting=what))
        elif action == BACK.key and not (self.splitting or self.sharing):
            self.back_out(step)
        else:
            step.push(replace(self, splitting="", sharing=None))

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        if started := self._volley(step):
            self._commit(step)
            started.rolled(step, faces)
