"""What is likely to be a slip in a mission's scoring, though the mission can be played."""

from collections.abc import Iterator

from rules.table.description import Table
from rules.table.words import plain


def scoring_warnings(table: Table) -> Iterator[str]:
    mission = table.mission
    holdable = {plain(marker.name) for marker in table.objectives}
    holdable |= {plain(area.name) for area in table.areas if area.use == "held"}
    for number, line in enumerate(mission.scoring_lines, 1):
        never = f"Line {number} will never score" if mission.lines else "No objective will ever score"
        first, begins = line.from_round or 1, "“From round”" if mission.lines else "“Scored from round”"
        if 0 < mission.rounds < first:
            yield f"{never}: {begins} is {first}, but the game ends after round {mission.rounds}."
        elif line.until_round and line.until_round < first:
            yield f"{never}: {begins} is {first}, but scoring stops after round {line.until_round}."
        if line.side and not table.side_called(line.side):
            yield f"{never}: no side is called “{line.side}”."
        for name in line.names:
            if plain(name) not in holdable:
                yield f"Line {number} names “{name}”, which is no objective."
