"""The automatic player at a table. It shows where its models should go, waits until they are there, and answers."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from pydantic_core import to_jsonable_python

from pi_app.referee import Referee
from rules.play.automatic import answer, handiwork
from rules.play.marks import Mark
from rules.play.matching import unfilled
from rules.play.questions import Question
from rules.table.errors import TablesightError
from rules.table.positions import Place
from web.bulletin import Bulletin
from web.situation import Situation

# Seconds, so that people can follow its turn.
_TO_THINK, _TO_READ_DICE = 0.6, 2.0

Plan = Mapping[str, Place | None]
log = logging.getLogger(__name__)


class Opponent:
    """With `hands`, as in the demo, it moves its own models. On a real table a person does."""

    def __init__(self, referee: Referee, bulletin: Bulletin, hands: Callable[[Plan], None] | None) -> None:
        self._referee, self._bulletin, self._hands = referee, bulletin, hands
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
            situation = self._referee.latest()
            if question := _its_question(situation):
                try:
                    self._play(situation, question)
                except TablesightError:
                    self._stopped.wait(1.0)  # someone answered first, or the disk is full
                except Exception:
                    log.exception("The automatic player failed, and leaves this question to the players")
                    self._until(situation.token, lambda _: False)
                self._show({})

    def _play(self, situation: Situation, question: Question) -> None:
        ready = time.monotonic() + (_TO_READ_DICE if situation.play.checkpoints else _TO_THINK)
        if not (now := self._until(situation.token, lambda now: time.monotonic() > ready and _is_still(now))):
            return
        plan = handiwork(now.match.game, now.now)
        if self._hands and plan:
            self._hands(plan)
        goals = {piece: place for piece, place in plan.items() if place}
        self._show(goals if not question.goals else {})
        if (now := self._until(situation.token, lambda now: _has_arrived(now, goals))) and now.play.question:
            self._referee.tell(answer(now.play.question), now.token, automatic=True)

    def _until(self, token: str, is_ready: Callable[[Situation], bool]) -> Situation | None:
        """Nothing, if the game moves on first."""
        while not self._stopped.wait(0.05) and (situation := self._referee.latest()).token == token:
            if is_ready(situation):
                return situation
        return None

    def _show(self, goals: Mapping[str, Place]) -> None:
        marks = [Mark("ghost", piece=piece, place=place, tone="warn") for piece, place in goals.items()]
        self._bulletin.post(opponent={"marks": to_jsonable_python(marks)})


def _its_question(situation: Situation) -> Question | None:
    """What belongs to no side, such as a close call, is left to the people while there are any."""
    question, automatic = situation.play.question, set(situation.play.automatic)
    if not (question and automatic and (question.legal or question.is_chance)) or question.kind == "wait":
        return None
    its = question.side in automatic if question.side else automatic >= set(situation.match.table.sides)
    return question if its else None


def _is_still(situation: Situation) -> bool:
    question = situation.play.question
    return not (question and question.kind == "move" and situation.now.moving(situation.now.seen))


def _has_arrived(situation: Situation, goals: Mapping[str, Place]) -> bool:
    return not (unfilled(situation.now, goals) or situation.now.moving(goals)) and _is_still(situation)
