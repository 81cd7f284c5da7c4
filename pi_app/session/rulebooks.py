"""The rules that screens can look up by number."""

from rules.campaign.rulebook import CAMPAIGN_RULEBOOK
from rules.games.registry import GAMES
from rules.play.display.rulebook import Rulebook
from rules.table.description import Table

# Each game numbers its rules under a letter of its own.
RULEBOOK = {number: rule for game in GAMES.values() for number, rule in game.rulebook.items()} | {**CAMPAIGN_RULEBOOK}


def rulebook_of(table: Table) -> Rulebook:
    """The rules of the game that a table is set for."""
    return GAMES[table.game].rulebook
