"""One open game. Each step is on disk before anyone hears of it."""

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pi_app.session.snapshot import LogEntry
from pi_app.storage.games import GameStore, Saved, Setup
from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.campaign.battles import FateOffer, fate_offers, on_table
from rules.campaign.chronicle import characters
from rules.campaign.records import CampaignEvent, Options
from rules.games.registry import GAMES
from rules.play.chance.dice import seeded
from rules.play.display.questions import Dice
from rules.play.engine.commands import Command, Reroll, RollFreely, SpendFate
from rules.play.engine.events import Event
from rules.play.engine.match import Match
from rules.play.engine.replay import replay_frame
from rules.play.engine.state import GameState
from rules.play.overrides.corrections import RefusedError
from rules.play.overrides.put_back import expecting
from rules.table.positions import Positions, standing_at
from rules.table.words import capital, listed

_LOG_SHOWN = 40


def secure_dice(_roll: int, count: int) -> tuple[int, ...]:
    return tuple(1 + secrets.randbelow(6) for _ in range(count))


class GameSession:
    def __init__(self, store: GameStore, setup: Setup, match: Match[Any], saved: Saved) -> None:
        self._store, self.setup, self.match, self.saved = store, setup, match, saved
        self._shake = secure_dice if setup.seed is None else seeded(setup.seed)
        # A game's time stands still while it is closed.
        self.epoch = time.monotonic() - saved.state.time
        self.optics = setup.source.optics(match.table)
        self.log = store.log(saved.game, _LOG_SHOWN)
        self.muster()

    def muster(self) -> None:
        """Read the campaign again, and give the game its characters' Advances."""
        deeds = self._store.deeds.all()
        self.characters = characters(deeds)
        self.campaign_options = next((deed.options for deed in reversed(deeds) if deed.do == "options"), Options())
        gains = {model.id: who.gains for model, who in on_table(self.match.table, self.characters.values()).items()}
        self.saved = replace(self.saved, state=replace(self.state, gains=gains))

    def fate_offers(self, seen: Positions) -> tuple[FateOffer, ...]:
        if not (self.characters and self.campaign_options.fate):
            return ()
        last = [entry.event for entry in self.log if entry.step == self.log[-1].step and not entry.undone]
        plain = (
            bool(last)
            and last[-1].kind == "roll"
            and not last[-1].rules
            and (len(last) == 1 or self.campaign_options.fate_chain)
        )
        return fate_offers(self.match.at(self.state, seen), self.characters.values(), plain)

    def spend_fate(self, command: SpendFate, seen: Positions) -> None:
        offers = (
            each
            for each in self.fate_offers(seen)
            if (each.character, each.which) == (command.character, command.which)
        )
        if not (offer := next(offers, None)):
            raise RefusedError("Fate cannot re-roll that now (C10).")
        dice = self.log[-1].event.dice or Dice()
        again = (
            RollFreely(dice.count, dice.needs)
            if offer.which is None
            else Reroll(offer.which, self.campaign_options.fate_chain)
        )
        state, events = self.match.obey(self.state, again, seen, self._shake)
        said = Event(f"{offer.name} spends Fate, and has {offer.fate - 1} left.", ("C10",))
        deed = CampaignEvent("spend", offer.character, offer.roll[:200], options=self.campaign_options)
        self._add(state, (said, *events), self.saved.step, deeds=[deed])
        self.muster()

    @classmethod
    def begin(
        cls, store: GameStore, setup: Setup, options: Mapping[str, object], origin: str, replacing: int | None = None
    ) -> "GameSession":
        match = _match(setup)
        if spares := match.game.spare_units(match.table):
            form = form_of(setup.source)
            setup = replace(setup, source=edited(setup.source, form | {"units": [*form["units"], *spares]}))
            match = _match(setup)
        setup.source.optics(match.table)
        title = f"{match.game.title}: {listed(map(capital, match.table.sides)) or 'an empty table'}"
        state, events = match.start(options)
        state = replace(state, automatic=setup.automatic)
        return cls(store, setup, match, store.begin(setup, origin, title, state, events, replacing))

    @classmethod
    def resume(cls, store: GameStore, game: int) -> "GameSession":
        """Nothing is judged again: the game stands at the question that it was saved with."""
        match = _match(setup := store.setup(game))
        saved = store.load(game, match.game)
        return cls(store, setup, match, replace(saved, state=match.game.reopened(saved.state)))

    def revised(self, source: TableSource, said: str) -> "GameSession":
        """The same game on a changed table. Undo does not take the change back."""
        session = GameSession(self._store, setup := replace(self.setup, source=source), _match(setup), self.saved)
        session.epoch = self.epoch
        places = {piece: place for piece, place in self.state.places.items() if piece in session.match.table.pieces}
        state = replace(self.state, number=self.state.number + 1, places=places)
        session._add(state, [Event(said, kind="override")], self.saved.undo_to, setup=setup)
        return session

    @property
    def is_touched(self) -> bool:
        """Whether anything has happened in it that is worth keeping."""
        return bool(self.log) or self.saved.undo_to is not None

    @property
    def state(self) -> GameState[Any]:
        return self.saved.state

    def look(self, seen: Positions) -> None:
        state, events = self.match.look(self.state, seen)
        # With no question open, places alone are not worth a write to a memory card.
        passing = not state.question and replace(state, places=self.state.places) == self.state
        if events or (state != self.state and not passing):
            self._add(state, events, self.saved.undo_to)
        else:
            self.saved = replace(self.saved, state=state)

    def obey(self, command: Command, seen: Positions, undoable: bool = True) -> None:
        """Undo passes over the commands of the automatic player, which would only make them again."""
        state, events = self.match.obey(self._stamped(self.state), command, seen, self._shake)
        self._add(state, events, self.saved.step if undoable else self.saved.undo_to)

    def undo(self, seen: Positions) -> None:
        if self.saved.undo_to is None:
            raise RefusedError("There is nothing to undo.")
        earlier = self._store.load(self.saved.game, self.match.game, self.saved.undo_to)
        state, events = self.match.look(expecting(earlier.state), seen)
        asked = earlier.state.question
        undone = Event(f"Undone, back to: {asked.prompt.rstrip('?')}." if asked else "Undone.", kind="undo")
        self._add(replace(state, number=self.state.number + 1), (undone, *events), earlier.undo_to, earlier.step)
        self.muster()

    def _stamped(self, state: GameState[Any]) -> GameState[Any]:
        return replace(state, time=round(time.monotonic() - self.epoch, 2))

    def _add(
        self,
        state: GameState[Any],
        events: Sequence[Event],
        undo_to: int | None,
        undoing: int | None = None,
        setup: Setup | None = None,
        deeds: Sequence[CampaignEvent] = (),
    ) -> None:
        saved = Saved(self.saved.game, self.saved.step + 1, self._stamped(state), undo_to)
        game, view = self.match.game, self.match.at(state, standing_at(state.places))
        standing = state.outcome.reason if state.outcome else game.stage(state.rules_state)
        still = replay_frame(game, view, game.stage(self.state.rules_state)) if events else None
        self._store.add(saved, events, standing, undoing, setup, deeds, still)
        kept = [replace(e, undone=True) if undoing is not None and e.step > undoing else e for e in self.log]
        self.saved, self.log = saved, (*kept, *(LogEntry(saved.step, event) for event in events))[-_LOG_SHOWN:]


def _match(setup: Setup) -> Match[Any]:
    table = setup.source.table()
    return Match(GAMES[table.game], table)
