"""An evening on which the models have no tags."""

import itertools
import math
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import invariant

from rules.play.overrides.matters import KINDS
from tests.evenings.evening import NUMBER, UNTAGGED_ACTIONS, Evening, action, pick
from tests.support import twins


class UntaggedEvening(Evening):
    """A battle between two untagged armies, in which two units look alike. They stay on the table all evening."""

    actions, flags = UNTAGGED_ACTIONS, ("--untagged",)

    def __init__(self, game):
        super().__init__(game)
        twins.save_table(Path(self.folder.name))
        twins.begin_battle(self.station.owner)

    def may_ask_anew(self, game):
        """A new tracker finds no base where a model was placed by hand, and has not stored its last few seconds."""
        return game["question"]["type"] in ("put-back", *KINDS)

    def handle(self, places):
        """Move or lift miniatures, unless one would land on another."""
        standing = [(each["x"], each["y"]) for each in self.models() if each["id"] not in places]
        if all(math.dist(at, other) > 1.2 for at in places.values() if at for other in standing):
            self.station.request("/api/demo/move", {"places": {k: at and [*at, 90] for k, at in places.items()}})
            self.station.settle(frames=6)

    @action(UNTAGGED_ACTIONS, y=st.integers(6, 11))
    def move_both_look_alikes(self, y):
        self.handle(
            {
                model: (x, y + 1.5 * n)
                for unit, x in (("Rifles A", 18.3), ("Rifles B", 16.7))
                for n, model in enumerate(twins.ids_of(unit))
            }
        )

    @action(UNTAGGED_ACTIONS, number=NUMBER)
    def lift_a_model(self, number):
        if model := pick(self.models(), number):
            self.handle({model["id"]: None})

    @action(UNTAGGED_ACTIONS, number=NUMBER, x=st.integers(6, 30), y=st.integers(22, 27))
    def set_a_lifted_model_down(self, number, x, y):
        pieces = self.station.get("/api/table")["pieces"]
        if model := pick([each for each in pieces if each["unit"] and each["x"] is None], number):
            self.handle({model["id"]: (x, y)})

    @action(UNTAGGED_ACTIONS, number=NUMBER, unit=st.sampled_from([unit for unit, _ in twins.DEPLOYED]))
    def put_a_model_in_another_unit(self, number, unit):
        if model := pick(self.models(), number):
            self.tell("assign", piece=model["id"], unit=unit)

    @invariant()
    def no_base_is_two_models(self):
        bases = [(each["x"], each["y"]) for each in self.models() if not each["by_hand"]]
        assert all(math.dist(*pair) > 0.3 for pair in itertools.combinations(bases, 2))

    @invariant()
    def a_question_about_bases_is_marked_and_can_be_answered(self):
        if (question := self.station.game["question"]) and question["type"] in KINDS:
            assert question["marks"]
            assert any(not choice["why_not"] for choice in question["choices"])
