"""Every game, by the name that a table file gives it."""

from typing import Any

from rules.games.free.game import Free
from rules.games.simple.game import Simple
from rules.play.game import Game

GAMES: dict[str, Game[Any]] = {game.name: game for game in (Free(), Simple())}
PROFILES = {name: game.profile for name, game in GAMES.items()}
