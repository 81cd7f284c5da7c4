"""The campaign's rules by number, which any game's log may cite."""

from rules.play.display.rulebook import read_rulebook

CAMPAIGN_RULEBOOK = read_rulebook("rules.campaign")
