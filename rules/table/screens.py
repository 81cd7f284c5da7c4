"""The released names for `rules.table.blockers`. Everywhere else, a screen is a phone, a tablet or a TV."""

from rules.table.blockers import as_blocker as as_screen
from rules.table.blockers import blockers_between as screens_between
from rules.table.blockers import bystanders, views
from rules.table.blockers import terrain_blockers as terrain_screens

__all__ = ["as_screen", "bystanders", "screens_between", "terrain_screens", "views"]
