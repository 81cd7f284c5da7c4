"""A game in progress: frozen, and holding everything needed to go on after a pulled plug."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from rules.play.chance.lying import TableDice
from rules.play.display.questions import Dice, Question
from rules.play.engine.events import Outcome
from rules.play.learning.state import Learning
from rules.play.overrides.close_calls import Places, Verdict
from rules.play.overrides.labels import Labels
from rules.play.overrides.pieces import Overrides
from rules.table.fields import Value
from rules.table.positions import Place

if TYPE_CHECKING:
    from rules.play.engine.step import Step

RulesState = TypeVar("RulesState")


@dataclass(frozen=True)
class Task:
    """A piece of unfinished work, declared as `class Shoot(Task, tag="shoot")`.

    Its tag and its fields are stored, so changing either needs a migration. The class may be renamed freely.
    A class that is only there to be subclassed has `tag=None`.
    """

    tag: ClassVar[str]

    def __init_subclass__(cls, tag: str | None) -> None:
        super().__init_subclass__()
        cls.tag = tag or ""

    def run(self, step: "Step[Any]") -> Question | None:
        """Do the work, or ask what it needs. A task that asks is run again whenever the table changes."""
        raise NotImplementedError

    def picked(self, step: "Step[Any]", key: str) -> None:
        """Take the choice that answers this task's question."""

    def rolled(self, step: "Step[Any]", faces: tuple[int, ...]) -> None:
        """Take the dice that answer this task's question."""

    def drew(self, step: "Step[Any]", cards: tuple[str, ...]) -> None:
        """Take the cards that answer this task's question."""


@dataclass(frozen=True)
class Checkpoint(Generic[RulesState]):
    """How things stood just before a roll, so that it can be made again. An ability may have `rerolled` its dice."""

    prompt: str
    side: str | None
    rules_state: RulesState
    stack: tuple[Task, ...]
    removed: tuple[str, ...]
    held: Places = field(default_factory=dict)
    cards_out: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    about: tuple[str, ...] = ()
    rerolled: bool = False


@dataclass(frozen=True)
class GameState(Generic[RulesState]):
    """The whole state of a game in progress.

    `rules_state` is the game's own record, and the last task on `stack` is the next to do.
    `number` rises with each command from a player and each new question, so that a command can name the state that it
    was meant for. `places` are the camera's, as last judged. `expected` is set while the table has yet to be matched
    with those of an undone or a reopened game. `gains` are the Advances of campaign characters, by their models, and
    `fell` is where each removed piece last stood. `moved` is the unit that moved last. `time` is the stamp on the last
    step, in seconds of play. The app plays the `automatic` sides, at full strength unless they are `gentle`.

    `covered` and `vanished` are where the hidden and the missing pieces last stood, which a new tracker cannot know.
    `trails` are where each model has stopped in the move that is being judged. The last stop of a `guessed` model was
    given by hand, out of the camera's sight.

    Every id here is the game's. `numbering` gives it for each untagged model that the camera calls by another.
    The `unsure` models have something of their own, and which base is theirs is a guess. The players have `identified`
    the bases of others, since they last moved. One that is both was identified where its present move began.

    The sides with `camera_dice` are among those with `real_dice`. A `plain_roll` is waiting for the camera to read it,
    and is the `plain_roller`'s. `shuffle` is drawn as the game is made, and orders its decks and bags, so that a draw
    that is undone comes out the same.
    """

    rules_state: RulesState
    options: Mapping[str, Value]
    stack: tuple[Task, ...] = ()
    question: Question | None = None
    outcome: Outcome | None = None
    number: int = 0
    places: Places = field(default_factory=dict)
    covered: Places = field(default_factory=dict)
    vanished: Places = field(default_factory=dict)
    trails: Mapping[str, tuple[Place, ...]] = field(default_factory=dict)
    guessed: tuple[str, ...] = ()
    numbering: Mapping[str, str] = field(default_factory=dict)
    unsure: tuple[str, ...] = ()
    identified: tuple[str, ...] = ()
    labels: Labels = field(default_factory=Labels)
    learning: Learning = field(default_factory=Learning)
    expected: Places | None = None
    overrides: Overrides = field(default_factory=Overrides)
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    real_dice: tuple[str, ...] = ()
    camera_dice: tuple[str, ...] = ()
    table_dice: TableDice = field(default_factory=TableDice)
    plain_roll: Dice | None = None
    plain_roller: str | None = None
    rolls: int = 0
    shuffle: int = 0
    checkpoints: tuple[Checkpoint[RulesState], ...] = ()
    rerolling: bool = False
    may_reroll_again: bool = False
    gains: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    fell: Places = field(default_factory=dict)
    moved: str | None = None
    time: float = 0.0
    automatic: tuple[str, ...] = ()
    gentle: tuple[str, ...] = ()
    cards_out: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def reads_dice(self) -> bool:
        """Whether the camera has to look for dice."""
        return bool(self.plain_roll or (self.camera_dice and not self.outcome))
