"""Every game, by the name that a table file gives it."""

from typing import Any

from rules.games.ancients.game import Ancients
from rules.games.crossover.game import Crossover
from rules.games.free.game import Free
from rules.games.simple.game import Simple
from rules.games.skirmish.game import Skirmish
from rules.play.engine.game import Game
from rules.table.fields import Schema

GAMES: dict[str, Game[Any]] = {game.name: game for game in (Free(), Simple(), Ancients(), Skirmish(), Crossover())}
SCHEMAS = {name: Schema(game.profile, game.lists) for name, game in GAMES.items()}
