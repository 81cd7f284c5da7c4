"""The campaign as its page gets it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pi_app.session.snapshot import AppSnapshot
from rules.campaign.advances import below_limit
from rules.campaign.battles import fallen
from rules.campaign.fate import can_burn
from rules.campaign.records import CampaignEvent, Character, Options, Stat
from rules.campaign.rulebook import CAMPAIGN_RULEBOOK
from rules.play.display.rulebook import lift_citations
from rules.play.engine.events import Outcome
from rules.play.identity.kinds import look_alikes
from rules.table.words import plain


@dataclass(frozen=True)
class AdvanceView:
    """An advance on a character's sheet."""

    text: str
    description: str


@dataclass(frozen=True, kw_only=True)
class CharacterSheet(Character):
    """A character, with what it may do next, and any others that an import has left on its model.

    Its model `blends_in` if the camera cannot tell it from another of its unit.
    """

    advances: tuple[AdvanceView, ...]  # type: ignore[assignment]
    below_limit: list[Stat]
    can_burn: bool
    shares_model_with: list[str]
    blends_in: bool
    history_rules: list[tuple[str, ...]]  # the rules that each line of its history rests on


@dataclass(frozen=True)
class CampaignPage:
    """The characters, and the open game's models, sides, result and number of `fallen` characters.

    `would_lose` is what stopped an import.
    """

    characters: list[CharacterSheet]
    options: Options
    models: list[str]
    sides: tuple[str, ...]
    side_names: list[str]
    outcome: Outcome | None
    fallen: int
    fallen_names: list[str]
    would_lose: Sequence[str]


def campaign_page(snapshot: AppSnapshot, would_lose: Sequence[str] = ()) -> CampaignPage:
    table = snapshot.match.table
    falls = {fall.who for fall in fallen(snapshot.battle, snapshot.characters, None, snapshot.settled_characters)}
    alike = {plain(model.name) for models in look_alikes(table) for model in models}
    return CampaignPage(
        characters=[_sheet(who, snapshot.characters, snapshot.campaign_options, alike) for who in snapshot.characters],
        options=snapshot.campaign_options,
        models=[model.name for unit in table.units for model in unit.models],
        sides=table.sides,
        side_names=[table.side_name(side) for side in table.sides],
        outcome=snapshot.state.outcome,
        fallen=len(falls),
        fallen_names=[who.name for who in snapshot.characters if who.id in falls],
        would_lose=would_lose,
    )


def _sheet(who: Character, everyone: Sequence[Character], options: Options, alike: Collection[str]) -> CharacterSheet:
    linked = [other for other in everyone if other.model and "dead" not in (who.condition, other.condition)]
    history = [lift_citations(line, CAMPAIGN_RULEBOOK, (who.name, who.oath)) for line in who.history]
    shown = replace(who, stood=None, history=tuple(line for line, _ in history))
    return CharacterSheet(
        **{name: value for name, value in vars(shown).items() if name != "advances"},
        advances=tuple(AdvanceView(str(advance), advance.description) for advance in who.advances),
        history_rules=[rules for _, rules in history],
        below_limit=list(below_limit(who)),
        can_burn=can_burn(who, CampaignEvent("burn", options=options)),
        shares_model_with=[each.name for each in linked if each is not who and plain(each.model) == plain(who.model)],
        blends_in=plain(who.model) in alike,
    )
