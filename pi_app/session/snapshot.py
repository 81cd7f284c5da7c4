"""Everything that the pages and the buttons show at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pi_app.storage.games import LogEntry, Setup
from pi_app.tables.carrying_over import GameStage
from rules.campaign.battles import FateOffer, as_it_ended
from rules.campaign.records import Character, Options
from rules.play.chance.rolling import PLAIN_ROLL
from rules.play.control import Control
from rules.play.display.marks import Scene
from rules.play.display.scene import whole_scene
from rules.play.display.thrown import ThrownDie
from rules.play.engine.match import Match
from rules.play.engine.replay import score_of
from rules.play.engine.state import GameState
from rules.play.engine.view import GameView
from rules.play.overrides.floors import FloorQuestion, floor_questions
from rules.play.overrides.matters import with_doubts
from rules.play.phases.deployment import setting_up
from rules.table.untagged import Guidance, Learnt
from vision.live import CameraSnapshot

_OF_TEACHING = {"unit-in-reserve", "unit-arrived", "unit-short", "undone"}


@dataclass(frozen=True, eq=False)
class AppSnapshot:
    """The open game, the camera's picture of it and the campaign. It never changes, so any thread may read it."""

    game_id: int
    setup: Setup
    match: Match[Any]
    state: GameState[Any]
    ended: GameState[Any] | None  # the state with which a finished game ended
    camera_snapshot: CameraSnapshot
    log: tuple[LogEntry, ...]  # the latest entries only
    undo_to: int | None  # the step before the players' last command
    trouble: str  # why the table's last change could not be stored
    characters: tuple[Character, ...]
    campaign_options: Options
    settled_characters: frozenset[str]  # those for whom this game has no fall left to offer
    fate_offers: tuple[FateOffer, ...]
    epoch: float  # when the game's own time began, on the monotonic clock
    learnt: Learnt | None = None  # of the untagged models, once the camera has had a look

    @property
    def token(self) -> str:
        """What a command quotes, to name the state that it was meant for."""
        return f"{self.game_id}.{self.state.number}"

    @property
    def question_key(self) -> str:
        """What names the open question. Unlike the token, it outlasts a plain roll or a correction."""
        question = self.state.question
        rolls = [entry for entry in self.log if entry.event.data.get("question") not in (None, PLAIN_ROLL)]
        last_roll = max((entry.step for entry in rolls if not entry.undone), default=0)
        return f"{self.game_id}.{last_roll}.{question and (question.prompt, question.dice, question.draw)}"

    @property
    def can_undo(self) -> bool:
        return self.undo_to is not None

    @property
    def latest_roll(self) -> LogEntry | None:
        """The last roll, until the players' next command."""
        rolls = [entry for entry in self.log if entry.event.kind == "roll" and not entry.undone]
        return rolls[-1] if rolls and rolls[-1].step > (self.undo_to or 0) else None

    @property
    def shown_dice(self) -> tuple[ThrownDie, ...]:
        """The real dice that the screens show with the open question."""
        question = self.state.question
        return question.thrown.dice if question and question.thrown else ()

    @property
    def can_correct_roll(self) -> bool:
        """Whether Undo would bring back the dice of a roll that the camera read."""
        since = (entry for entry in self.log if entry.step > (self.undo_to or 0) and not entry.undone)
        return self.can_undo and any(entry.event.kind == "roll" and entry.event.data.get("camera") for entry in since)

    @property
    def is_apps_turn(self) -> bool:
        """Whether the open question is for a side that the app plays."""
        return bool(self.state.question and self.state.question.side in self.state.automatic)

    @property
    def is_under_way(self) -> bool:
        return bool(self.log) and not self.state.outcome

    @property
    def stage(self) -> GameStage:
        if self.state.outcome:
            return "over"
        # Teaching the camera is not yet play, so players who are told to tag a unit can still do so in Set-up.
        is_teaching = self.match.table.bare_units and setting_up(self.view)
        if is_teaching and all(entry.event.type in _OF_TEACHING for entry in self.log):
            return "unplayed"
        return "under way" if self.log or self.can_undo else "unplayed"

    @property
    def progress(self) -> str:
        return progress_of(self.match, self.state)

    @cached_property
    def view(self) -> GameView[Any]:
        return self.match.view(self.state, self.camera_snapshot.tracked.positions, self.learnt)

    @cached_property
    def guidance(self) -> Guidance | None:
        """What the camera needs to hear of the game, if there are untagged models."""
        return self.match.guidance(self.view) if self.match.table.bare_units else None

    @cached_property
    def battle(self) -> GameView[Any]:
        """The view that the campaign finds its casualties in."""
        return as_it_ended(self.match.table, self.state, self.ended) if self.ended else self.view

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
        return with_doubts(self.view, self.match.game.control(self.view))


def progress_of(match: Match[Any], state: GameState[Any]) -> str:
    """A game's result, or else how far it has got."""
    return state.outcome.reason if state.outcome else match.game.stage(state.rules_state, match.table)
