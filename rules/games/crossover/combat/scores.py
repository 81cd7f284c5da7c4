"""X16 to X18: what each stage of an attack needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

from rules.games.crossover.amounts import Amount
from rules.games.crossover.profiles import Weapon, has_keyword, is_sigmar
from rules.games.crossover.state import CrossoverView, bonus, living, reroll_below, stat
from rules.play.chance.odds import at_least
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.table.board import Standing
from rules.table.description import Model, Unit
from rules.table.measures import Finding
from rules.table.measures import at_least as enough
from rules.table.terrain import Terrain

SavePicker = Callable[[Iterable[Fraction]], Fraction]
_NOT_COVER = ("road", "lake", "river", "ford", "bridge", "wall")


@dataclass(frozen=True)
class Need:
    """What a die must show, after those below `reroll` are rolled again. A `score` over 6 cannot be made."""

    score: int
    reroll: int = 0

    @property
    def chance(self) -> Fraction:
        again = 1 - at_least(self.reroll)
        return at_least(max(self.score, self.reroll)) + again * at_least(self.score)


@dataclass(frozen=True)
class Attacks:
    """All the attacks with one weapon at one target that need the same rolls."""

    weapon: Weapon
    target: str
    models: tuple[str, ...]
    count: Amount
    skill: int
    modifier: int
    strength: int


def _modified(view: CrossoverView, unit: Unit, what: str, score: int, modifier: int = 0, reroll: int = 0) -> Need:
    """A score with its modifiers and re-rolls.

    X2: a natural 1 always fails, and a natural 6 always succeeds for a Sigmar attacker.
    """
    needs = max(score - modifier - bonus(view, unit, what), 2)
    return Need(min(needs, 6 if is_sigmar(unit) else 7), max(reroll, reroll_below(view, unit, what, score)))


def to_hit(view: CrossoverView, unit: Unit, attacks: Attacks, overwatch: bool) -> Need:
    """What an attack needs to hit. X21: only a natural 6 hits in Overwatch."""
    if overwatch:
        return Need(6, reroll_below(view, unit, "hit", 6))
    return _modified(view, unit, "hit", attacks.skill, attacks.modifier)


def typical(view: CrossoverView, unit: Unit) -> Model:
    """The model that attacks fall on first: a wounded one, or else one of the commonest kind."""

    def defences(model: Model) -> tuple[object, ...]:
        return tuple(model.profile.get(key) for key in ("toughness", "save", "invulnerable"))

    models = living(view, unit) or list(unit.models)
    kinds = Counter(map(defences, models))
    return max(models, key=lambda model: (bool(view.rules_state.lost.get(model.id)), kinds[defences(model)]))


def to_wound(view: CrossoverView, unit: Unit, attacks: Attacks) -> Need:
    """What a hit needs to wound. X16: Sigmar's weapons ignore Toughness. X17: against Sigmar, only Strength counts."""
    target, strength = view.table.unit[attacks.target], attacks.strength
    if is_sigmar(unit):
        return _modified(view, unit, "wound", attacks.weapon.to_wound)
    if is_sigmar(target):
        return _modified(view, unit, "wound", min(max(7 - strength, 2), 6), reroll=2 if strength >= 10 else 0)
    toughness = stat(view, typical(view, target), "toughness")
    return _modified(view, unit, "wound", _wound_score(strength, toughness))


def _wound_score(strength: int, toughness: int) -> int:
    if strength >= 2 * toughness:
        return 2
    if strength > toughness:
        return 3
    if strength == toughness:
        return 4
    return 6 if 2 * strength <= toughness else 5


@lru_cache(maxsize=1024)
def _stands_in(model: Standing, terrain: tuple[Terrain, ...]) -> Finding:
    return model.stands_in([t.shape for t in terrain if (t.cover != "none" if t.cover else t.kind not in _NOT_COVER)])


def in_terrain(view: CrossoverView, target: Unit) -> Call:
    """Whether a unit is in cover. X18: cover needs every model in or on terrain."""
    each = [_stands_in(model, view.table.terrain) for model in view.board.models(target)]
    evidence = f"{sum(inside.measured for inside in each)} of {len(each)} are."
    return Call(
        f"cover:{target.name}",
        f"All of {target.name} are in terrain",
        "X18",
        enough(max(len(each), 1), each),
        ids_of(target),
        False,
        evidence,
    )


def can_use_cover(view: CrossoverView, target: Unit, melee: bool) -> bool:
    """Whether cover helps the target's save, which the target's own system decides."""
    if not is_sigmar(target):
        return not melee
    model = typical(view, target)
    huge = has_keyword(model, "monster", "war machine") and int(model.profile.get("wounds") or 0) >= 8
    return not huge and not (melee and target.name in view.rules_state.this_turn.charged)


def to_save(view: CrossoverView, unit: Unit, attacks: Attacks, model: Model, in_cover: bool) -> Need:
    """What a model of the target needs to save. X18: an invulnerable save ignores AP, Rend and cover."""
    target, ap = view.table.unit[attacks.target], attacks.weapon.ap + bonus(view, unit, "ap")
    if is_sigmar(target) and not is_sigmar(unit):
        ap += (attacks.strength >= 6) + (attacks.strength >= (9 if view.state.options["ap_bonus"] == "example" else 10))
    save, ward = (stat(view, model, name) or 7 for name in ("save", "invulnerable"))
    cover = 1 if in_cover and can_use_cover(view, target, attacks.weapon.type == "melee") else 0
    helped = bonus(view, target, "save")
    needs, unmodified = min((save + ap - cover - helped, save), (ward - helped if ward < 7 else 7, ward))
    return Need(min(max(needs, 2), 7), reroll_below(view, target, "save", unmodified))


def _first_saver(view: CrossoverView, unit: Unit, attacks: Attacks, pick: SavePicker | None) -> Model:
    """The typical model, or else the one whose save is picked among those that X19 lets take a wound."""
    target = view.table.unit[attacks.target]
    if not (pick and (models := living(view, target))):
        return typical(view, target)
    wounded = [model for model in models if view.rules_state.lost.get(model.id)]
    by_save = {(stat(view, m, "save"), stat(view, m, "invulnerable")): m for m in wounded or models}
    cover = view.finds(in_terrain(view, target)).measured
    by_chance = {to_save(view, unit, attacks, model, cover).chance: model for model in by_save.values()}
    return by_chance[pick(by_chance)]


def gets_through(
    view: CrossoverView, unit: Unit, attacks: Attacks, overwatch: bool = False, save: SavePicker | None = None
) -> Fraction:
    """The chance that one attack hits, wounds and is not saved: by the typical model, or by the `save` picked."""
    target = view.table.unit[attacks.target]
    cover = view.finds(in_terrain(view, target)).measured
    return (
        to_hit(view, unit, attacks, overwatch).chance
        * to_wound(view, unit, attacks).chance
        * (1 - to_save(view, unit, attacks, _first_saver(view, unit, attacks, save), cover).chance)
    )


def expected_damage(
    view: CrossoverView, unit: Unit, groups: Sequence[Attacks], overwatch: bool = False, save: SavePicker | None = None
) -> Fraction:
    """The average damage that these attacks do."""

    def each(attacks: Attacks) -> Fraction:
        most = stat(view, _first_saver(view, unit, attacks, save), "wounds")
        return attacks.weapon.damage.mean if is_sigmar(unit) else min(attacks.weapon.damage.mean, Fraction(most))

    return sum((g.count.mean * gets_through(view, unit, g, overwatch, save) * each(g) for g in groups), Fraction())


def by_who_saves(figure: Callable[[SavePicker], Fraction], written: Callable[[Fraction], str]) -> str:
    """The range of a figure between the defender's best save and its worst, or one number if they read the same."""
    return " to ".join(dict.fromkeys(map(written, sorted((figure(max), figure(min))))))


def damage_in_words(view: CrossoverView, unit: Unit, groups: Sequence[Attacks], overwatch: bool = False) -> str:
    """The average damage, which is a range if the defender can choose among saves."""
    damage = partial(expected_damage, view, unit, groups, overwatch)
    return by_who_saves(damage, lambda mean: f"{float(mean):.1f}") + " damage"
