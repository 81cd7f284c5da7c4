"""One open game. Each step is on disk before anyone hears of it."""

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pi_app.storage.games import GameStore, Saved, Setup
from pi_app.table_edits import edited, form_of
from pi_app.tables import TableSource
from rules.campaign.battles import FateOffer, fate_offers, on_table
from rules.campaign.chronicle import characters
from rules.campaign.records import Deed, Options
from rules.games.registry import GAMES
from rules.play.commands import Command, Reroll, RollFreely, SpendFate
from rules.play.corrections import RefusedError
from rules.play.dice import seeded
from rules.play.events import Event
from rules.play.match import Match
from rules.play.matching import expecting
from rules.play.questions import Dice
from rules.play.state import Play
from rules.play.stills import still_of
from rules.table.positions import Positions, standing_at
from rules.table.words import capital, listed
from web.situation import Entry

_LOG_SHOWN = 40


def secure_dice(_roll: int, count: int) -> tuple[int, ...]:
    return tuple(1 + secrets.randbelow(6) for _ in range(count))


class Sitting:
    def __init__(self, store: GameStore, setup: Setup, match: Match[Any], saved: Saved) -> None:
        self._store, self.setup, self.match, self.saved = store, setup, match, saved
        self._shake = secure_dice if setup.seed is None else seeded(setup.seed)
        # A game's time stands still while it is closed.
        self.epoch = time.monotonic() - saved.play.time
        self.optics = setup.source.optics(match.table)
        self.log = store.log(saved.game, _LOG_SHOWN)
        self.muster()

    def muster(self) -> None:
        """Read the campaign again, and give the game its characters' Advances."""
        deeds = self._store.deeds.all()
        self.characters = characters(deeds)
        self.campaign_options = next((deed.options for deed in reversed(deeds) if deed.do == "options"), Options())
        gains = {model.id: who.gains for model, who in on_table(self.match.table, self.characters.values()).items()}
        self.saved = replace(self.saved, play=replace(self.play, gains=gains))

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
        return fate_offers(self.match.at(self.play, seen), self.characters.values(), plain)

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
        play, events = self.match.obey(self.play, again, seen, self._shake)
        said = Event(f"{offer.name} spends Fate, and has {offer.fate - 1} left.", ("C10",))
        deed = Deed("spend", offer.character, offer.roll[:200], options=self.campaign_options)
        self._add(play, (said, *events), self.saved.step, deeds=[deed])
        self.muster()

    @classmethod
    def begin(
        cls, store: GameStore, setup: Setup, options: Mapping[str, object], origin: str, replacing: int | None = None
    ) -> "Sitting":
        match = _match(setup)
        if spares := match.game.spare_units(match.table):
            form = form_of(setup.source)
            setup = replace(setup, source=edited(setup.source, form | {"units": [*form["units"], *spares]}))
            match = _match(setup)
        setup.source.optics(match.table)
        title = f"{match.game.title}: {listed(map(capital, match.table.sides)) or 'an empty table'}"
        play, events = match.start(options)
        play = replace(play, automatic=setup.automatic)
        return cls(store, setup, match, store.begin(setup, origin, title, play, events, replacing))

    @classmethod
    def resume(cls, store: GameStore, game: int) -> "Sitting":
        """Nothing is judged again: the game stands at the question that it was saved with."""
        match = _match(setup := store.setup(game))
        saved = store.load(game, match.game)
        return cls(store, setup, match, replace(saved, play=match.game.reopened(saved.play)))

    def revised(self, source: TableSource, said: str) -> "Sitting":
        """The same game on a changed table. Undo does not take the change back."""
        sitting = Sitting(self._store, setup := replace(self.setup, source=source), _match(setup), self.saved)
        sitting.epoch = self.epoch
        places = {piece: place for piece, place in self.play.places.items() if piece in sitting.match.table.pieces}
        play = replace(self.play, number=self.play.number + 1, places=places)
        sitting._add(play, [Event(said, kind="override")], self.saved.undo_to, setup=setup)
        return sitting

    @property
    def is_touched(self) -> bool:
        """Whether anything has happened in it that is worth keeping."""
        return bool(self.log) or self.saved.undo_to is not None

    @property
    def play(self) -> Play[Any]:
        return self.saved.play

    def look(self, seen: Positions) -> None:
        play, events = self.match.look(self.play, seen)
        # With no question open, places alone are not worth a write to a memory card.
        passing = not play.question and replace(play, places=self.play.places) == self.play
        if events or (play != self.play and not passing):
            self._add(play, events, self.saved.undo_to)
        else:
            self.saved = replace(self.saved, play=play)

    def obey(self, command: Command, seen: Positions, undoable: bool = True) -> None:
        """Undo passes over the commands of the automatic player, which would only make them again."""
        play, events = self.match.obey(self._stamped(self.play), command, seen, self._shake)
        self._add(play, events, self.saved.step if undoable else self.saved.undo_to)

    def undo(self, seen: Positions) -> None:
        if self.saved.undo_to is None:
            raise RefusedError("There is nothing to undo.")
        earlier = self._store.load(self.saved.game, self.match.game, self.saved.undo_to)
        play, events = self.match.look(expecting(earlier.play), seen)
        asked = earlier.play.question
        undone = Event(f"Undone, back to: {asked.prompt.rstrip('?')}." if asked else "Undone.", kind="undo")
        self._add(replace(play, number=self.play.number + 1), (undone, *events), earlier.undo_to, earlier.step)
        self.muster()

    def _stamped(self, play: Play[Any]) -> Play[Any]:
        return replace(play, time=round(time.monotonic() - self.epoch, 2))

    def _add(
        self,
        play: Play[Any],
        events: Sequence[Event],
        undo_to: int | None,
        undoing: int | None = None,
        setup: Setup | None = None,
        deeds: Sequence[Deed] = (),
    ) -> None:
        saved = Saved(self.saved.game, self.saved.step + 1, self._stamped(play), undo_to)
        game, now = self.match.game, self.match.at(play, standing_at(play.places))
        standing = play.outcome.reason if play.outcome else game.stage(play.books)
        still = still_of(game, now, game.stage(self.play.books)) if events else None
        self._store.add(saved, events, standing, undoing, setup, deeds, still)
        kept = [replace(e, undone=True) if undoing is not None and e.step > undoing else e for e in self.log]
        self.saved, self.log = saved, (*kept, *(Entry(saved.step, event) for event in events))[-_LOG_SHOWN:]


def _match(setup: Setup) -> Match[Any]:
    table = setup.source.table()
    return Match(GAMES[table.game], table)
