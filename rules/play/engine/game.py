"""What a game must supply."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import ClassVar, Generic

from rules.play.control import Control
from rules.play.display.marks import Scene
from rules.play.engine.state import GameState, RulesState, Task
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Call, Places
from rules.play.overrides.put_back import expecting
from rules.play.phases.deployment import lay_out
from rules.table.description import Table
from rules.table.fields import Field, Listing, Value

# A unit as a table file has it.
Entry = Mapping[str, object]


class Game(ABC, Generic[RulesState]):
    """`tasks` are all that its stack may hold. Its folder has `example.toml`, a table with two ready-made armies."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    profile: ClassVar[tuple[Field, ...]] = ()
    lists: ClassVar[tuple[Listing, ...]] = ()
    options: ClassVar[tuple[Field, ...]] = ()
    tasks: ClassVar[tuple[type[Task], ...]] = ()
    has_rules: ClassVar[bool] = True
    rules_state: type[RulesState]

    @abstractmethod
    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[RulesState, tuple[Task, ...]]:
        """Fresh books, and the first tasks in order."""

    @abstractmethod
    def control(self, view: GameView[RulesState]) -> tuple[Control, ...]:
        """Who holds each objective."""

    def notice(self, step: Step[RulesState]) -> None:
        """Take note of the table, at every step."""

    def reopened(self, state: GameState[RulesState]) -> GameState[RulesState]:
        """As it goes on after a restart."""
        return expecting(state)

    def check(self, table: Table) -> None:
        """Raise `TablesightError` if the table's profiles and lists do not make sense together."""

    def muster(self, table: Table, side: str) -> str:
        """What set-up says of a side's army, such as its points."""
        return ""

    def rolled_armies(self) -> Mapping[str, Sequence[Sequence[Entry]]]:
        """By name, the units that each face of a die gives."""
        return {}

    def spare_units(self, table: Table) -> Sequence[Entry]:
        """Units to add to the table as a game begins, for those that may arrive later."""
        return ()

    def sequel(self, state: GameState[RulesState]) -> Mapping[str, Value]:
        """The options that change for the next game."""
        return {}

    def lay_out(self, table: Table) -> Places:
        """Both armies, deployed."""
        return lay_out(table, 0.36 * min(table.size))

    def stage(self, rules_state: RulesState) -> str:
        """How far the game has got, such as "Turn 2 of 4: Red shoots"."""
        return ""

    def scene(self, view: GameView[RulesState]) -> Scene:
        return Scene()

    def score(self, view: GameView[RulesState]) -> Mapping[str, int] | None:
        """With none of its own, a side's score is the objectives that it holds."""
        return None

    def calls(self, view: GameView[RulesState]) -> tuple[Call, ...]:
        """The calls that can be overruled at any time."""
        return ()

    def set_counter(self, step: Step[RulesState], key: str, value: int) -> None:
        """`key` is that of one of the scene's counters, and `value` is within its limits."""

    def advise(self, view: GameView[RulesState]) -> Places:
        """Legal and sensible places for the pieces that the present question lets its side move."""
        return {}


def tasks_in(*modules: ModuleType) -> tuple[type[Task], ...]:
    """Every task that these modules define."""
    return tuple(
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Task) and member.__module__ == module.__name__
    )
