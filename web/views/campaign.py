"""The campaign as its page gets it."""

from dataclasses import dataclass, replace

from pi_app.session.snapshot import AppSnapshot
from rules.campaign.advances import below_limit
from rules.campaign.battles import fallen
from rules.campaign.fate import can_burn
from rules.campaign.records import CampaignEvent, Character, Options, Stat
from rules.play.engine.events import Outcome


@dataclass(frozen=True)
class AdvanceView:
    """An advance on a character's sheet."""

    text: str
    description: str


@dataclass(frozen=True, kw_only=True)
class CharacterSheet(Character):
    """A character, with what it may do next."""

    advances: tuple[AdvanceView, ...]  # type: ignore[assignment]
    below_limit: list[Stat]
    can_burn: bool


@dataclass(frozen=True)
class CampaignPage:
    """The characters, and the open game's models, sides, result and number of `fallen` characters."""

    characters: list[CharacterSheet]
    options: Options
    models: list[str]
    sides: tuple[str, ...]
    outcome: Outcome | None
    fallen: int


def campaign_page(snapshot: AppSnapshot) -> CampaignPage:
    table = snapshot.match.table
    return CampaignPage(
        characters=[_sheet(who, snapshot.campaign_options) for who in snapshot.characters],
        options=snapshot.campaign_options,
        models=[model.name for unit in table.units for model in unit.models],
        sides=table.sides,
        outcome=snapshot.state.outcome,
        fallen=len(fallen(snapshot.view, snapshot.characters, None)),
    )


def _sheet(who: Character, options: Options) -> CharacterSheet:
    return CharacterSheet(
        **{name: value for name, value in vars(replace(who, stood=None)).items() if name != "advances"},
        advances=tuple(AdvanceView(str(advance), advance.description) for advance in who.advances),
        below_limit=list(below_limit(who)),
        can_burn=can_burn(who, CampaignEvent("burn", options=options)),
    )
