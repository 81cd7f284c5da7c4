"""The automatic player at a table. It shows where its models should go, waits until they are there, and answers."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from pydantic_core import to_jsonable_python

from pi_app.session.command_queue import CommandQueue
from pi_app.session.snapshot import AppSnapshot
from rules.play.automatic.player import answer, pieces_to_move
from rules.play.display.marks import Mark
from rules.play.display.questions import Question
from rules.play.overrides.put_back import unfilled
from rules.table.errors import TablesightError
from rules.table.positions import Place
from web.stream import EventStream

# Seconds, so that people can follow its turn.
_TO_THINK, _TO_READ_DICE = 0.6, 2.0

Plan = Mapping[str, Place | None]
log = logging.getLogger(__name__)


class AutomaticPlayer:
    """With `hands`, as in the demo, it moves its own models. On a real table a person does."""

    def __init__(self, queue: CommandQueue, stream: EventStream, hands: Callable[[Plan], None] | None) -> None:
        self._queue, self._stream, self._hands = queue, stream, hands
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="opponent", daemon=True)

    def start(self) -> None:
        self._show({})
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(0.1):
            snapshot = self._queue.latest()
            if question := _its_question(snapshot):
                try:
                    self._play(snapshot, question)
                except TablesightError:
                    self._stopped.wait(1.0)  # someone answered first, or the disk is full
                except Exception:
                    log.exception("The automatic player failed, and leaves this question to the players")
                    self._until(snapshot.token, lambda _: False)
                self._show({})

    def _play(self, snapshot: AppSnapshot, question: Question) -> None:
        ready = time.monotonic() + (_TO_READ_DICE if snapshot.state.checkpoints else _TO_THINK)
        if not (now := self._until(snapshot.token, lambda now: time.monotonic() > ready and _is_still(now))):
            return
        plan = pieces_to_move(now.match.game, now.view)
        if self._hands and plan:
            self._hands(plan)
        goals = {piece: place for piece, place in plan.items() if place}
        self._show(goals if not question.goals else {})
        if (now := self._until(snapshot.token, lambda now: _has_arrived(now, goals))) and now.state.question:
            self._queue.tell(answer(now.state.question), now.token, automatic=True)

    def _until(self, token: str, is_ready: Callable[[AppSnapshot], bool]) -> AppSnapshot | None:
        """Nothing, if the game moves on first."""
        while not self._stopped.wait(0.05) and (snapshot := self._queue.latest()).token == token:
            if is_ready(snapshot):
                return snapshot
        return None

    def _show(self, goals: Mapping[str, Place]) -> None:
        marks = [Mark("ghost", piece=piece, place=place, tone="warn") for piece, place in goals.items()]
        self._stream.post(opponent={"marks": to_jsonable_python(marks)})


def _its_question(snapshot: AppSnapshot) -> Question | None:
    """What belongs to no side, such as a close call, is left to the people while there are any."""
    question, automatic = snapshot.state.question, set(snapshot.state.automatic)
    if not (question and automatic and (question.legal or question.is_chance)) or question.kind == "wait":
        return None
    its = question.side in automatic if question.side else automatic >= set(snapshot.match.table.sides)
    return question if its else None


def _is_still(snapshot: AppSnapshot) -> bool:
    question = snapshot.state.question
    return not (question and question.kind == "move" and snapshot.view.moving(snapshot.view.seen))


def _has_arrived(snapshot: AppSnapshot, goals: Mapping[str, Place]) -> bool:
    return not (unfilled(snapshot.view, goals) or snapshot.view.moving(goals)) and _is_still(snapshot)
