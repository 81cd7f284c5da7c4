"""Everything that the screens show at one moment. It never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules.campaign.battles import FateOffer
from rules.campaign.records import Character, Options
from rules.play.control import Control
from rules.play.display.marks import Scene
from rules.play.display.scene import whole_scene
from rules.play.engine.events import Event
from rules.play.engine.match import Match
from rules.play.engine.replay import score_of
from rules.play.engine.state import GameState
from rules.play.engine.view import GameView
from rules.play.overrides.floors import FloorQuestion, floor_questions
from vision.live import CameraSnapshot


@dataclass(frozen=True)
class LogEntry:
    """An event in the log. Events of one `step` came of one command."""

    step: int
    event: Event
    undone: bool = False


@dataclass(frozen=True, eq=False)
class AppSnapshot:
    """`log` is the latest entries only.

    The game's own time counts from `epoch` on the monotonic clock.
    """

    game_id: int
    match: Match[Any]
    state: GameState[Any]
    camera_snapshot: CameraSnapshot
    log: tuple[LogEntry, ...] = ()
    can_undo: bool = False
    trouble: str = ""
    characters: tuple[Character, ...] = ()
    campaign_options: Options = Options()  # noqa: RUF009
    fate_offers: tuple[FateOffer, ...] = ()
    epoch: float = 0.0

    @property
    def token(self) -> str:
        """What a command quotes, to name the state that it was meant for."""
        return f"{self.game_id}.{self.state.number}"

    @property
    def is_under_way(self) -> bool:
        return bool(self.log) and not self.state.outcome

    @cached_property
    def view(self) -> GameView[Any]:
        return self.match.at(self.state, self.camera_snapshot.tracked.positions)

    @cached_property
    def scene(self) -> Scene:
        return whole_scene(self.match.game, self.view)

    @cached_property
    def score(self) -> Mapping[str, int]:
        return score_of(self.match.game, self.view, self.control)

    @cached_property
    def floors(self) -> list[FloorQuestion]:
        return floor_questions(self.view)

    @cached_property
    def control(self) -> tuple[Control, ...]:
        return self.match.game.control(self.view)
