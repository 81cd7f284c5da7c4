"""Reading a pasted list, the ways in which pasting changes it, and an invented list in the Sigmar app's shape."""

import re

from pi_app.importers.reading import read_roster

SIGMAR = """Marsh muster 990/1000 pts
-----
Grand Alliance Order | Fen Folk | Reed Cutters (10 Points)
Auxiliaries: 1 (+20 Points)
Season 2025/26
Drops: 3
Manifestation Lore - Wisps (20 Points)
-----
General's Regiment
Reeve of the Fen: Old Maud (150)
• General
Maud's Hounds
Eel Spears (240)
• Reinforced
• 1 Net
-----
Regiments of Renown
The Ferrymen (300)
Ferry Master
Polers
-----
Auxiliary Units
Heron Riders (2 models) (230)
-----
Faction Terrain
Sunken Bell (20)
-----
Created with Warhammer Age of Sigmar: The App
App: v1.30.0 (1) | Data: v400
"""


def read(text):
    return read_roster("pasted", text.encode(), None)


def units(roster):
    return [(unit.name, unit.models, unit.points) for unit in roster.squads]


def unindented(text):
    return re.sub(r"(?m)^ +", "", text)


PASTINGS = {
    "as written": str,
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "in a code fence": lambda text: f"```text\n{text}```",
    "in a fence on its first line": lambda text: f"```{text}```",
    "quoted": lambda text: re.sub(r"(?m)^", "> ", text),
    "with no-break spaces": lambda text: text.replace("  ", "\u00a0\u00a0").replace(" P", "\u202fP"),
    "unindented": unindented,
    "with stars": lambda text: text.replace("•", "*"),
    "with no empty lines": lambda text: re.sub(r"\n+", "\n", text),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "with remarks": lambda text: "Name:\n" + re.sub(r"(?mi)(\(\d+ (points|pts)\))$", r"\1 hits on 2+", text),
    "with escapes": lambda text: re.sub(r"[][()+#]", r"\\\g<0>", text),
    "from a web page": lambda text: text.replace("\n", "<br>\n"),
    "with bold headings": lambda text: re.sub(r"(?m)^(\w.*\))$", r"**\1**", text),
}
