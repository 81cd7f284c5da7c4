"""A game with too much of everything for a score bar: four sides with long names, clocks and many counters."""

from tests.support.players import settle

MARKUP = "<IMG class=planted src=x>"
SIDES = [MARKUP, "The Most Honourable Company of Wolves", "Farsight's Third Expeditionary Cadre", "W" * 30]
COUNTERS = ["Command points", "Miracle dice held in reserve for later", MARKUP, "Fate", "Blood tithe"]


def start_crowded_game(demo):
    form = demo.ask("/api/setup/form?table=example&game=free&rule_set=shipped:far-future")["form"]
    for number, unit in enumerate(form["units"]):
        unit["side"] = SIDES[number % len(SIDES)]
    form["mission"] |= {"counters": COUNTERS, "clock": 90}
    demo.ask("/api/games", {"game": "free", "table": "example", "form": form})
    settle(demo)
    demo.tell("pick", key=demo.game["question"]["choices"][0]["key"])
    for counter in demo.game["scene"]["counters"]:
        if counter["kind"] == "points":
            demo.tell("set-counter", key=counter["key"], value=100)
