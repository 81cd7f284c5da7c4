"""Fitting a list to the game that it will be played in."""

import re

from pi_app.importers.roster import ModelGroup, Roster
from rules.games.registry import GAMES
from rules.table.words import plain, quoted

_SIZE_KEYS = ("base", "height", "mount")
_NAMES = {
    "move": ("move", "m", "mv", "mov", "movement"),
    "wounds": ("wounds", "w", "health", "hp", "tough"),
    "control": ("control", "oc", "objectivecontrol", "controlvalue", "apl"),
}
NOTHING = ("-", "n/a", "–")
_INCHES = r"""(\d{1,3}(?:\.\d)?) ?(?:["”″]|''|in)?"""


def fitted(roster: Roster, game: str | None) -> Roster:
    """The roster with only the profiles that `game` knows. With no game, it is fitted to its own."""
    game = game or roster.game
    kinds = [kind for squad in roster.squads for kind in squad.kinds]
    if game != roster.game:
        had_profiles = any(kind.stats or kind.profile.keys() - _SIZE_KEYS for kind in kinds)
        for kind in kinds:
            kind.profile = {key: value for key, value in kind.profile.items() if key in _SIZE_KEYS}
        roster.lists, roster.profile_notes = {}, []
        if game != "free" and had_profiles:
            roster.to_check.append(f"Its profiles are not for the {GAMES[game].title}, so they are left out.")
    if game == "free":
        roster.to_check += roster.stat_notes
        for squad in roster.squads:
            for kind in squad.kinds:
                _fill_free_profile(kind, roster.to_check)
            if any("move" in kind.profile for kind in squad.kinds):
                for kind in filter(lambda kind: _stat(kind, "move"), squad.kinds):
                    kind.profile.setdefault("move", "none")  # or it would move as the rest of its unit
    roster.to_check = list(dict.fromkeys(roster.to_check + roster.profile_notes))
    return roster


def read_move(text: str, of: str, notes: list[str]) -> str:
    """A Move as a length. Of a flyer's `20-60"` it is the most, with a note."""
    if text.lower() in NOTHING:
        return "0in"
    if not (found := re.fullmatch(f"(?:{_INCHES} ?[-–] ?)?{_INCHES}", text)):
        raise ValueError(text)
    if found[1]:
        notes.append(f'{of}: Move is {text}. It may go {found[2]}", and its least move is yours to check.')
    return f"{found[2]}in"


def _fill_free_profile(kind: ModelGroup, notes: list[str]) -> None:
    """Take Move, Wounds and control value from a model's stats. One that is no plain number is left out."""
    if kind.flies:
        kind.profile["flies"] = True
    for key in _NAMES:
        if key in kind.profile or not (text := _stat(kind, key)):
            continue
        try:
            kind.profile[key] = read_move(text, kind.name, notes) if key == "move" else _count(text)
        except ValueError:
            notes.append(f"{kind.name}: {key.title()} is {quoted(text)}, which is no fixed number, so it is not set.")


def _stat(kind: ModelGroup, key: str) -> str:
    """By the likeliest of its names, since Tough beside W is short for Toughness."""
    stats = {plain(name): value for name, value in kind.stats.items()}
    return next((stats[name] for name in _NAMES[key] if name in stats), "")


def _count(text: str) -> int:
    if text.lower() not in NOTHING and not re.fullmatch(r"\d{1,3}", text):
        raise ValueError(text)
    return int(text) if text.isdecimal() else 0
