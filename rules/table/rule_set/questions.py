"""A rule set's questions: which are offered, what they are called, and the distances that they start with."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.table.keys import Distance, Name, Section, Switch, up_to

_MOST_DICE = 4


class Offer(Section):
    """A question's button. With a `distance`, the players need not type one."""

    offered: Switch = True
    name: Name | None = None
    distance: Distance | None = None


class Charge(Offer):
    """How far a charge goes: so many `dice`, and a `distance`, and with `add_move` the unit's Move."""

    dice: Annotated[int, up_to(_MOST_DICE)] | None = None
    add_move: Switch = False

    @property
    def dice_rolled(self) -> int:
        """Two dice are the rule if nothing else is."""
        if self.dice is not None:
            return self.dice
        return 0 if self.distance or self.add_move else 2

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if not (self.dice_rolled or self.distance or self.add_move):
            raise ValueError('with no "dice" it goes nowhere. Give it a "distance", or "add_move".')
        return self


class Coherency(Offer):
    """Each model must be within the `distance` of so many `neighbours`, and within the `spread` of all the others.

    In a unit that is smaller than `from_models`, one neighbour is enough.
    """

    neighbours: Annotated[int, up_to(9, 1)] | None = None
    from_models: Annotated[int, up_to(99, 2)] | None = None
    spread: Distance | None = None

    @model_validator(mode="after")
    def _has_neighbours_to_count(self) -> Self:
        if self.from_models and not self.neighbours:
            raise ValueError(
                '"from_models" is the size from which "neighbours" count. Add them, such as neighbours = 2.'
            )
        return self


class Questions(Section):
    """The `[questions]` section. Units are `engaged` within a distance, and a charge must come so near."""

    engaged: Distance | None = None
    within: Offer = Field(default_factory=Offer)
    charge: Charge = Field(default_factory=Charge)
    coherency: Coherency = Field(default_factory=Coherency)
    arrive: Offer = Field(default_factory=Offer)

    def offer(self, what: str) -> Offer:
        offers = {"within": self.within, "charge": self.charge, "coherency": self.coherency, "arrive": self.arrive}
        return offers.get(what) or Offer()

    @property
    def distances(self) -> dict[str, float]:
        """Those that it gives of the distances that players could type, by their names in a question."""
        given = {what: self.offer(what).distance for what in ("within", "coherency", "arrive")}
        given |= {"engaged": self.engaged, "neighbours": self.coherency.neighbours}
        return {name: value for name, value in given.items() if value is not None}
