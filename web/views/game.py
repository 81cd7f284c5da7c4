"""The open game as the pages get it: its question, its score and its log."""

from dataclasses import dataclass
from typing import Any

from pi_app.session.snapshot import AppSnapshot
from rules.campaign.battles import FateOffer, on_table, sitting_out
from rules.play.display.marks import Scene
from rules.play.display.questions import Question
from rules.play.engine.events import Outcome
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Call
from rules.play.overrides.matters import doubt_about
from rules.table.errors import without_folders
from web.views.citations import Citations
from web.views.log import LogLine, log_lines
from web.views.measuring.questions import QueryView, queries_of


@dataclass(frozen=True)
class CallView:
    """A call, and how it stands: as the camera has it, or as settled `by_players`."""

    key: str
    claim: str
    rule: str
    evidence: str
    holds: bool
    close: bool
    by_players: bool


@dataclass(frozen=True, kw_only=True)
class QuestionView(Question):
    """A question, with what a page needs to take real dice or cards for it."""

    calls: tuple[CallView, ...]  # type: ignore[assignment]
    tallies: tuple[int, int] | None  # the least and the most
    cards_left: tuple[str, ...] | None


@dataclass(frozen=True)
class CharacterView:
    """A campaign character who is on the table."""

    name: str
    rules: list[str]
    oath: str


@dataclass(frozen=True)
class OpenGameView:
    """The stream's `game` topic."""

    token: str
    id: int
    title: str
    has_rules: bool
    queries: list[QueryView]
    question: QuestionView | None
    question_key: str
    stage: str
    scene: Scene
    score: dict[str, int]
    score_counts: str
    epoch: float
    calls: list[CallView]
    outcome: Outcome | None
    real_dice: tuple[str, ...]
    camera_dice: tuple[str, ...]
    automatic: tuple[str, ...]
    rerolls: list[str]
    fate: tuple[FateOffer, ...]
    characters: list[CharacterView]
    sitting_out: list[str]  # the characters whose models are here, but who cannot play
    can_undo: bool
    can_correct_roll: bool
    latest_roll: int | None  # its step in the log, until the players' next command
    log: list[LogLine]
    trouble: str


def game_view(snapshot: AppSnapshot) -> OpenGameView:
    game, state, view = snapshot.match.game, snapshot.state, snapshot.view
    citations = Citations(view.table)
    scene = citations.scene(snapshot.scene)  # first, so that the question offers its warnings' rules too
    return OpenGameView(
        token=snapshot.token,
        id=snapshot.game_id,
        title=game.title,
        has_rules=game.has_rules,
        queries=queries_of(game, view.table.rules.questions),
        question=_question_view(view, citations.question(state.question)) if state.question else None,
        question_key=snapshot.question_key,
        stage=game.stage(state.rules_state, snapshot.match.table),
        scene=scene,
        score=dict(snapshot.score),
        score_counts=game.score_counts or ("" if game.score(view) else "objectives held"),
        epoch=snapshot.epoch,
        calls=[_call_view(view, call) for call in game.calls(view)],
        outcome=state.outcome,
        real_dice=state.real_dice,
        camera_dice=state.camera_dice,
        automatic=state.automatic,
        rerolls=[checkpoint.prompt for checkpoint in state.checkpoints],
        fate=snapshot.fate_offers,
        characters=[
            CharacterView(who.name, [advance.rule for advance in who.advances if advance.rule], who.oath)
            for who in on_table(view.table, snapshot.characters).values()
        ],
        sitting_out=[who.name for who in sitting_out(view.table, snapshot.characters)],
        can_undo=snapshot.can_undo,
        can_correct_roll=snapshot.can_correct_roll,
        latest_roll=snapshot.latest_roll.step if snapshot.latest_roll else None,
        log=[citations.event(line) for line in log_lines(snapshot.log)],
        trouble=without_folders(snapshot.trouble),
    )


def _question_view(view: GameView[Any], question: Question) -> QuestionView:
    tallies = question.dice.tallies if question.dice else ()
    cards_out = view.state.cards_out.get(question.side or "", ())
    return QuestionView(
        **{name: value for name, value in vars(question).items() if name != "calls"},
        calls=tuple(_call_view(view, call) for call in question.calls),
        tallies=(tallies[0], tallies[-1]) if tallies else None,
        cards_left=question.draw.left(cards_out) if question.draw else None,
    )


def _call_view(view: GameView[Any], call: Call) -> CallView:
    finding, by_players = view.finds(call), call.key in view.state.verdicts
    doubt = "" if by_players else doubt_about(view, call.pieces)
    evidence, is_close = f"{doubt} {call.evidence}".strip(), bool(doubt) or not finding.sure
    return CallView(call.key, call.claim, call.rule, evidence, finding.measured, is_close, by_players)
