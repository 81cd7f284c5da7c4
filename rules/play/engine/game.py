"""What a game must supply."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, Generic

from rules.play.control import Control
from rules.play.display.marks import Scene
from rules.play.display.rulebook import Rulebook
from rules.play.display.score_sheet import ScoreSheet
from rules.play.engine.state import GameState, RulesState, Task
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.layout import lay_out
from rules.play.measuring.queries import Query
from rules.play.measuring.sight import SightRule
from rules.play.overrides.close_calls import Call, Places
from rules.play.overrides.put_back import expecting
from rules.table.description import Table, Unit
from rules.table.fields import Field, Listing, Value
from rules.table.positions import Place

# A unit as a table file has it.
Entry = Mapping[str, object]


class Game(ABC, Generic[RulesState]):
    """A set of rules, as the engine sees it. Its folder has `example.toml`, a table with two ready-made armies."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    profile: ClassVar[tuple[Field, ...]] = ()
    lists: ClassVar[tuple[Listing, ...]] = ()
    options: ClassVar[tuple[Field, ...]] = ()
    has_rules: ClassVar[bool] = True
    rulebook: ClassVar[Rulebook] = {}  # a sentence for each rule number that it cites
    score_counts: ClassVar[str] = ""  # shown beside a score that may not decide the game, such as "models left"
    has_reserves: ClassVar[bool] = False  # which may arrive anywhere that is far enough from the enemy
    has_casualties: ClassVar[bool] = False  # models that die singly, by `set_dead`
    sight: ClassVar[SightRule] = SightRule()
    queries: ClassVar[tuple[Query, ...]] = ()
    rules_state: type[RulesState]

    @cached_property
    def task_by_tag(self) -> Mapping[str, type[Task]]:
        """Every task that its stack may hold, by tag: those in its own package or lone module, and the shared ones."""
        module = type(self).__module__
        home = module.rpartition(".")[0] or module
        found: dict[str, type[Task]] = {}
        for task in _descendants(Task):
            belongs = f"{task.__module__}.".startswith((f"{home}.", "rules.play."))
            if task.tag and belongs and found.setdefault(task.tag, task) is not task:
                raise TypeError(f'{found[task.tag]} and {task} are both tagged "{task.tag}". Give one another tag.')
        return found

    @abstractmethod
    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[RulesState, tuple[Task, ...]]:
        """A fresh rules state, and the first tasks in order."""

    @abstractmethod
    def control(self, view: GameView[RulesState]) -> tuple[Control, ...]:
        """Who holds each objective."""

    def notice(self, step: Step[RulesState]) -> None:
        """Take note of the table, at every step."""

    def reopened(self, state: GameState[RulesState]) -> GameState[RulesState]:
        """The state to go on from after a restart."""
        return expecting(state)

    def check(self, table: Table) -> None:
        """Raise `TablesightError` if the table's profiles and lists do not make sense together."""

    def describe_army(self, table: Table, side: str) -> str:
        """What set-up says of a side's army, such as its points."""
        return ""

    def rolled_armies(self) -> Mapping[str, Sequence[Sequence[Entry]]]:
        """The units that each face of a die gives, by the army's name."""
        return {}

    def spare_units(self, table: Table) -> Sequence[Entry]:
        """Units to add to the table as a game begins, for those that may arrive later."""
        return ()

    def next_game_options(self, state: GameState[RulesState]) -> Mapping[str, Value]:
        """The options that change for the next game."""
        return {}

    def lay_out(self, table: Table) -> Places:
        """Places for the objectives and both armies, as if deployed."""
        return lay_out(table, 0.36 * min(table.size), in_zones=True)

    def stage(self, rules_state: RulesState, table: Table) -> str:
        """How far the game has got, such as "Turn 2 of 4: Red shoots"."""
        return ""

    def score_sheet(self, rules_state: RulesState, table: Table) -> ScoreSheet | None:
        """The score in detail, for a game that keeps it so. Reports take it from here, and screens from the scene."""
        return None

    def scene(self, view: GameView[RulesState]) -> Scene:
        """What the game shows whatever it is asking."""
        return Scene()

    def score(self, view: GameView[RulesState]) -> Mapping[str, int] | None:
        """Each side's score, or `None` to count the objectives that it holds."""
        return None

    def calls(self, view: GameView[RulesState]) -> tuple[Call, ...]:
        """The calls that can be overruled at any time."""
        return ()

    def set_counter(self, step: Step[RulesState], key: str, value: int) -> None:
        """Set one of the scene's counters to a value that is within its limits."""

    def set_dead(self, step: Step[RulesState], model: str, dead: bool) -> None:
        """Make one model a casualty, or bring it back, on the players' word."""

    def corrected(self, step: Step[RulesState], before: GameView[RulesState]) -> None:
        """After any correction, bring up to date what the rules state or a waiting task had worked out `before` it."""

    def misplaced(self, step: Step[RulesState], model: str, was: Place | None) -> None:
        """Count no move for a model whose place `was` wrong until now. With `None`, it has not moved at all."""

    def reach(self, view: GameView[RulesState], unit: Unit) -> float | None:
        """How far a unit's models may legally go from where they stand, or `None` for no limit."""
        return None

    def awaited(self, view: GameView[RulesState]) -> Collection[str]:
        """The removed models that come into play just by being set down."""
        return ()

    def suggest_moves(self, view: GameView[RulesState]) -> Places:
        """Legal and sensible places for the pieces that the present question lets its side move."""
        return {}

    def suggest_choice(self, view: GameView[RulesState]) -> str | None:
        """The key of the choice that the automatic player should take, or `None` to go by each choice's worth."""
        return None

    # Released names, which scripts reach through `rules.games.registry`. A game overrides the ones above.

    @property
    def tasks(self) -> tuple[type[Task], ...]:
        return tuple(self.task_by_tag.values())

    @property
    def books(self) -> type[RulesState]:
        return self.rules_state

    def muster(self, table: Table, side: str) -> str:
        return self.describe_army(table, side)

    def sequel(self, play: GameState[RulesState]) -> Mapping[str, Value]:
        return self.next_game_options(play)

    def advise(self, now: GameView[RulesState]) -> Places:
        return self.suggest_moves(now)


def _descendants(base: type[Task]) -> Iterator[type[Task]]:
    for task in base.__subclasses__():
        yield task
        yield from _descendants(task)
