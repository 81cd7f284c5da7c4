"""Characters in a battle: their models, their Fate, and where they fell."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from rules.campaign.records import CampaignEvent, Character
from rules.play.engine.state import GameState
from rules.play.engine.view import GameView
from rules.table.board import Standing
from rules.table.description import Model, Table
from rules.table.gaps import gap
from rules.table.positions import Place, Position, standing_at
from rules.table.words import plain

_CARRIED_FROM = 1.0


def on_table(table: Table, characters: Iterable[Character]) -> dict[Model, Character]:
    """The characters that can play, by their models.

    C1: a character is linked to a model by that model's name, so that it follows it from table to table.
    """
    linked = {plain(who.model): who for who in characters if who.model and who.can_play}
    return {
        model: linked[plain(model.name)] for unit in table.units for model in unit.models if plain(model.name) in linked
    }


def sitting_out(table: Table, characters: Iterable[Character]) -> list[Character]:
    """The living characters whose models are on this table, but who cannot play."""
    models = {plain(model.name) for unit in table.units for model in unit.models}
    return [who for who in characters if plain(who.model) in models and not who.can_play and who.condition != "dead"]


@dataclass(frozen=True)
class FateOffer:
    """A roll that a character may spend Fate to make again.

    `which` is one of the last command's rolls, or `None` for the plain roller's.
    """

    character: str
    name: str
    fate: int
    which: int | None
    roll: str


def fate_offers(
    view: GameView[Any], characters: Iterable[Character], after_plain_roll: bool, chain: bool = False
) -> tuple[FateOffer, ...]:
    """The re-rolls on offer. C2: a character shares its unit's rolls.

    C10: a roll just made for that character, and unless re-rolls may `chain`, with no die already re-rolled.
    """
    linked = [(model, who) for model, who in on_table(view.table, characters).items() if who.fate]
    offers = [
        FateOffer(who.id, who.name, who.fate, number, checkpoint.prompt)
        for number, checkpoint in enumerate(view.state.checkpoints)
        for model, who in linked
        if model.id in checkpoint.about and (chain or not checkpoint.rerolled)
    ]
    if after_plain_roll:
        offers += [FateOffer(who.id, who.name, who.fate, None, "the plain roll") for _, who in linked]
    return tuple(offers)


def as_it_ended(table: Table, state: GameState[Any], ended: GameState[Any]) -> GameView[Any]:
    """A finished game with its pieces where they were when it `ended`, since clearing the table fells nobody."""
    seen = {piece.id: Position(vanished=ended.vanished.get(piece.id), off_table=True) for piece in table.movable}
    return GameView(table, state, seen | dict(standing_at(ended.places)))


def fell_at(view: GameView[Any], model: Model) -> Place | None:
    """Where a model fell, unless it stands or has never been on the table."""
    if model.id in view.board.standing:
        return None
    return view.state.fell.get(model.id) or view.board.position(model).vanished


def settles(view: GameView[Any], before: Character | None, after: Character) -> bool:
    """Whether a change to a character leaves this battle no fall to offer it.

    It does if the character leaves the field with its model down, or only takes the field once that model is dead.
    """
    if before and before.can_play and not after.can_play:
        return any(fell_at(view, model) for model in on_table(view.table, [before]))
    joined = on_table(view.table, [after]).keys() - on_table(view.table, [before] if before else [])
    # A model that is merely off the table in mid-game may be in its player's hand.
    return any(
        fell_at(view, model) and (view.state.outcome or model.id in view.state.overrides.removed) for model in joined
    )


def fallen(
    view: GameView[Any], characters: Iterable[Character], winner: str | None, settled: Collection[str] = ()
) -> list[CampaignEvent]:
    """A "fall" event for each character that the battle has left a casualty, but for those already `settled`.

    C7: a casualty is brought home if its side won, or a standing friend ends within 1" of where it fell.
    """
    events, overrides = [], view.state.overrides
    for model, who in on_table(view.table, characters).items():
        if who.id in settled or not (place := fell_at(view, model)):
            continue
        side = view.table.unit_of[model.id].side
        friends = [
            m for unit in view.units_of(side) for m in view.board.models(unit) if m.piece.id not in overrides.held
        ]
        near = [friend for friend in friends if gap([Standing(model, place)], [friend]).within(_CARRIED_FROM).possibly]
        if side == winner:
            why, brought_home = "Its side won", True
        elif near:
            why, brought_home = f"{near[0].piece.name} is beside it", True
        else:
            why, brought_home = 'No friend is within 1"', False
        text = f'At {place.x:.0f}", {place.y:.0f}". {why}, so it is {"brought home" if brought_home else "lost"}'
        events.append(CampaignEvent("fall", who.id, text, number=int(brought_home)))
    return events
