"""The `[side_goals]` section of a table file: side goals, as cards that the players make from conditions."""

from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, field_validator, model_validator

from rules.table.keys import Distance, Name, Section, Switch, parse_name, up_to, word
from rules.table.words import SIDE_PLACES, quoted, tidy

MOST_CARDS = 40
MOST_TIERS = 4  # on a card
MOST_NEEDS = 4  # in a tier
MOST_NAMES = 12
LONGEST_TEXT = 300

_ZONES = ("own zone", "enemy zone", "between zones")
_AREAS = (*_ZONES, "outside own zone", "centre", "edge")
# The keys that each check takes, beside `check` itself.
_KEYS = {
    "units": ("where", "names", "count", "within", "wholly", "away"),
    "no enemy": ("where", "names", "within", "wholly"),
    "more units": ("where", "names", "within", "wholly"),
    "quarters": ("count", "beyond", "wholly", "away"),
    "opposite edges": ("within", "wholly", "away"),
    "objectives": ("where", "names", "count"),
}


def _names(value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if len(names) > MOST_NAMES:
        raise ValueError(f"the limit is {MOST_NAMES}. Leave some out.")
    return tuple(dict.fromkeys(map(parse_name, names)))


def _text(value: object) -> str:
    if not isinstance(value, str) or len(text := tidy(value)) > LONGEST_TEXT or not text.isprintable():
        raise ValueError(f"write up to {LONGEST_TEXT} printable characters, in quotes.")
    return text


class Need(Section):
    """One thing that the camera checks, in a place given by `where` or by the `names` of zones or objectives.

    `within` is how near the centre or an edge is near, and quarters begin `beyond` a distance from the centre.
    With `away`, a unit with any part in its own zone is left out.
    """

    check: Annotated[str, word("thing to check", *_KEYS)]
    where: Annotated[str, word("place", *_AREAS)] | None = None
    names: Annotated[tuple[str, ...], PlainValidator(_names)] = ()
    count: Annotated[int, up_to(99, 1)] | None = None
    within: Distance = 6.0
    beyond: Distance = 0.0
    wholly: Switch | None = None
    away: Switch = False

    @property
    def is_wholly(self) -> bool:
        """Whether all of a unit must be there. That is usual in a zone or a quarter, except to keep enemies out."""
        by_distance = self.check == "opposite edges" or self.where in ("centre", "edge")
        usually = not (by_distance or self.check == "no enemy")
        return usually if self.wholly is None else self.wholly

    @model_validator(mode="after")
    def _keys_suit_the_check(self) -> Self:
        takes = _KEYS[self.check]
        unticked = () if self.away else ("away",)  # the editor writes that when a tick is taken off again
        if stray := sorted(self.model_fields_set - {"check", *takes, *unticked}):
            raise ValueError(f'a check of "{self.check}" takes no "{stray[0]}". It takes: {", ".join(takes)}.')
        if self.where and self.names:
            raise ValueError('give either "where" or "names", and not both.')
        if self.check == "objectives":
            if self.where and self.where not in _ZONES:
                raise ValueError(f'"where" an objective lies is one of: {", ".join(_ZONES)}.')
            if self.names and (self.count or 0) > len(self.names):
                raise ValueError(f'"count" is {self.count}, but it names only {len(self.names)}. Name more.')
        elif "where" in takes and not (self.where or self.names):
            raise ValueError(f'say "where" ({", ".join(_AREAS)}), or give the "names" of zones.')
        elif "where" in takes and "within" in self.model_fields_set and self.where not in ("centre", "edge"):
            raise ValueError('"within" is for the centre or an edge. Remove it.')
        if self.check == "quarters" and (self.count or 0) > 4:
            raise ValueError('a table has four quarters. Write a "count" from 1 to 4.')
        return self


class Tier(Section):
    """One way to score a card: its `points`, if all that it `needs` is so. With no needs, the players judge it."""

    points: Annotated[int, up_to(999, 1)]
    needs: list[Need] = Field(default=[], max_length=MOST_NEEDS)


class Card(Section):
    """One `[[side_goals.cards]]` entry. Only the best of its `tiers` scores. It may be for one `side` alone."""

    name: Name
    text: Annotated[str, PlainValidator(_text)] = ""
    side: Annotated[str, word("side by its place among the units", *SIDE_PLACES)] | None = None
    scored: Annotated[Any, word("time to score", "turn", "enemy turn", "any turn", "round", "game")] = "turn"
    from_round: Annotated[int, up_to(99, 1)] = 1
    most: Annotated[int, up_to(999)] = 0
    tiers: list[Tier] = Field(max_length=MOST_TIERS)

    @field_validator("tiers")
    @classmethod
    def _best_first(cls, tiers: list[Tier]) -> list[Tier]:
        if not tiers:
            raise ValueError("give at least one, like tiers = [{ points = 3 }].")
        return sorted(tiers, key=lambda tier: -tier.points)


class Goals(Section):
    """The side goals of a mission. Each side has a deck of its own.

    `fixed` cards stay all game: all of them, or the `hand` that a side chooses. Others are drawn `by` the app or the
    players, to `refill` the hand or a handful `each turn`, and are spent once they score.
    """

    deal: Annotated[Any, word("way to deal", "fixed", "refill", "each turn")] = "fixed"
    hand: Annotated[int, up_to(MOST_CARDS, 1)] | None = None
    by: Annotated[Any, word("way to draw", "app", "players")] = "app"
    discard: Switch = True
    reshuffle: Switch = False
    cards: list[Card] = Field(default=[], max_length=MOST_CARDS)

    @field_validator("cards")
    @classmethod
    def _named_apart(cls, cards: list[Card]) -> list[Card]:
        names = [card.name.casefold() for card in cards]
        if twice := next((card.name for card in cards if names.count(card.name.casefold()) > 1), None):
            raise ValueError(f"two are named {quoted(twice)}. Give each a name of its own.")
        return cards
