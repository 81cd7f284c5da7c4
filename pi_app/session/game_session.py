"""One open game. Each step is on disk before anyone hears of it."""

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pi_app.session.campaign import Campaign
from pi_app.session.secure_dice import secure_dice
from pi_app.session.snapshot import progress_of
from pi_app.storage.campaign import SAT_OUT
from pi_app.storage.games import GameStore, LogEntry, SavedStep, Setup
from pi_app.tables.carrying_over import with_spare_units
from pi_app.tables.source import TableSource
from rules.campaign.battles import FateOffer, as_it_ended, fallen, fate_offers, on_table
from rules.campaign.records import CampaignEvent
from rules.games.registry import GAMES
from rules.play.chance.dice import seeded
from rules.play.chance.throwing import SYMBOL_NAMED
from rules.play.display.questions import Dice
from rules.play.engine.commands import Command, Reroll, RollFreely, SpendFate
from rules.play.engine.events import UNIT_ACTED, Event
from rules.play.engine.match import UNREAD, Match, options_of
from rules.play.engine.replay import replay_frame
from rules.play.engine.state import GameState
from rules.play.overrides.corrections import RefusedError
from rules.play.overrides.put_back import expecting
from rules.play.overrides.relabelling import taken_back
from rules.table.dice import SeenDice
from rules.table.positions import Positions
from rules.table.untagged import Learnt
from rules.table.words import listed

_LOG_SHOWN = 40


class GameSession:
    """A game that is open: its rules, its latest step and the end of its log. Only the command queue changes it."""

    def __init__(self, store: GameStore, setup: Setup, match: Match[Any], saved: SavedStep) -> None:
        self._store, self.setup, self.match, self.saved = store, setup, match, saved
        self._dice_source = secure_dice if setup.seed is None else seeded(setup.seed)
        # A game's time stands still while it is closed.
        self.epoch = time.monotonic() - saved.state.time
        self.optics = setup.source.optics(match.table)
        self.learnt: Learnt | None = None  # of the untagged models, once the camera has had a look
        self.dice: SeenDice | None = UNREAD  # on the table, or none while the camera cannot see
        self.log = store.log(saved.game, _LOG_SHOWN)
        self.campaign = Campaign(store.campaign, saved.game)
        self.take_on_advances()
        self.ended = self._ending()

    @classmethod
    def begin(
        cls, store: GameStore, setup: Setup, options: Mapping[str, object], origin: str, replacing: int | None = None
    ) -> "GameSession":
        """Start a new game, and store it."""
        setup = replace(setup, source=with_spare_units(setup.source).checked())
        match = _match(setup)
        state, events = match.start(options)
        state = replace(state, automatic=setup.automatic, gentle=setup.gentle, shuffle=_shuffle(setup))
        state = _with_chosen_dice(state, setup, match)
        return cls(store, setup, match, store.begin(setup, origin, _title(match), state, events, replacing))

    @classmethod
    def resume(cls, store: GameStore, game: int, setup: Setup | None = None) -> "GameSession":
        """Open a stored game at the question that it was saved with. Nothing is judged again."""
        setup = setup or store.setup(game)
        match = _match(setup)
        saved = store.load(game, match.game)
        state = replace(match.game.reopened(saved.state), learning=saved.state.learning.interrupted())
        state = replace(state, labels=state.labels.reopened(), table_dice=replace(state.table_dice, followed=False))
        return cls(store, setup, match, replace(saved, state=state))

    def restarted(self, source: TableSource) -> "GameSession":
        """The same game begun afresh on a changed table, for as long as nothing has happened in it."""
        source = with_spare_units(source)
        automatic = tuple(side for side in self.setup.automatic if side in source.table().sides)
        gentle = tuple(side for side in self.setup.gentle if side in automatic)
        setup = replace(self.setup, source=source, automatic=automatic, gentle=gentle)
        match = _match(setup)
        chosen = self.state.options if match.game is self.match.game else {}
        state, events = match.start(
            {field.name: field.typed(chosen.get(field.name, field.default)) for field in options_of(match.game)}
        )
        state = replace(
            state, automatic=automatic, gentle=gentle, shuffle=_shuffle(setup), number=self.state.number + 1
        )
        state = _with_chosen_dice(state, setup, match)
        session = GameSession(self._store, setup, match, replace(self.saved, state=state))
        session._save(session.state, events, None, setup=setup)
        self._store.retitle(self.saved.game, _title(match))
        return session

    def revised(self, source: TableSource, reason: str) -> "GameSession":
        """The same game on a changed table. Undo does not take the change back."""
        setup = replace(self.setup, source=source)
        session = GameSession(self._store, setup, _match(setup), self.saved)
        session.epoch = self.epoch
        places = {piece: place for piece, place in self.state.places.items() if piece in session.match.table.pieces}
        state = replace(self.state, number=self.state.number + 1, places=places)
        session._save(state, [Event(reason, kind="override", type="table-changed")], self.saved.undo_to, setup=setup)
        return session

    @property
    def state(self) -> GameState[Any]:
        return self.saved.state

    @property
    def is_touched(self) -> bool:
        """Whether anything has happened in it that is worth keeping."""
        return bool(self.log) or self.saved.undo_to is not None

    def observe(self, seen: Positions) -> None:
        """Take in a change on the table."""
        state, events = self.match.observe(self._stamped(self.state), seen, self.learnt, self.dice)
        state = replace(state, time=self.state.time)  # time passing is no change
        # With no question open, places alone are not worth a write to a memory card.
        only_places = not state.question and replace(state, places=self.state.places) == self.state
        if events or (state != self.state and not only_places):
            has_acted = any(event.type == UNIT_ACTED for event in events)
            self._save(state, events, self.saved.step if has_acted else self.saved.undo_to)
        else:
            self.saved = replace(self.saved, state=state)

    def apply(self, command: Command, seen: Positions, undoable: bool = True) -> None:
        """Carry out a command. Undo passes over those of the automatic player, which would only make them again."""
        state, events = self.match.apply(
            self._stamped(self.state), command, seen, self._dice_source, self.learnt, self.dice
        )
        self._save(state, events, self.saved.step if undoable else self.saved.undo_to)

    def undo(self, seen: Positions) -> None:
        if self.saved.undo_to is None:
            raise RefusedError("There is nothing to undo.")
        earlier = self._store.load(self.saved.game, self.match.game, self.saved.undo_to)
        # Undo takes back the game, and not what is known of the table.
        state = replace(taken_back(earlier.state, self.state), covered=self.state.covered, vanished=self.state.vanished)
        state = replace(state, learning=state.learning.interrupted(self.state.learning.orders))
        dice = replace(self.state.table_dice.undone_to(state.table_dice), symbols=self._symbols_at(earlier.step))
        state, events = self.match.observe(expecting(replace(state, table_dice=dice)), seen, self.learnt, self.dice)
        asked = earlier.state.question
        text = f"Undone, back to: {asked.prompt.rstrip('?')}." if asked else "Undone."
        undone = Event(text, kind="undo", type="undone", data={"to_step": earlier.step})
        state = replace(state, number=self.state.number + 1)
        falls = self.campaign.after_undo(earlier.step, self.state, earlier.state)
        self._save(state, (undone, *falls, *events), earlier.undo_to, undoing_after=earlier.step)
        self.campaign.reload()
        self.take_on_advances()

    def _symbols_at(self, step: int) -> Mapping[str, int]:
        """The dice's symbols, less what has been said of them since this step. Other games may have added to them."""
        symbols = dict(self.state.table_dice.symbols)
        for entry in reversed(self.log):
            if entry.step > step and not entry.undone and entry.event.type == SYMBOL_NAMED:
                symbol, was = str(entry.event.data["symbol"]), entry.event.data["was"]
                symbols.pop(symbol, None)
                if isinstance(was, int):
                    symbols[symbol] = was
        return symbols

    def take_on_symbols(self, symbols: Mapping[str, int]) -> None:
        """Give the game what the station remembers of the symbols on dice."""
        dice = self.state.table_dice
        dice = replace(dice, symbols={**dice.symbols, **symbols})
        self.saved = replace(self.saved, state=replace(self.state, table_dice=dice))

    def spare_latecomers(self) -> None:
        """On reopening a finished game, let nobody fall in it. Those who did were recorded as it was left."""
        if not self.ended:
            return
        battle, characters = as_it_ended(self.match.table, self.state, self.ended), self.campaign.characters
        events = [
            Event(
                f"{characters[fall.who].name} does not fall, since this battle was already over.",
                type=SAT_OUT,
                data={"character": fall.who},
            )
            for fall in fallen(battle, characters.values(), None, self.campaign.settled)
        ]
        if events:
            self._save(self.state, events, self.saved.undo_to)
            self.campaign.reload()

    def take_on_advances(self) -> None:
        """Give the game what its campaign characters have gained, and the wounds that they still lack."""
        linked = on_table(self.match.table, self.campaign.characters.values())
        gains = {model.id: character.gains_in_battle for model, character in linked.items()}
        self.saved = replace(self.saved, state=replace(self.state, gains=gains))

    def fate_offers(self, seen: Positions) -> tuple[FateOffer, ...]:
        """The rolls that a character could spend Fate on now."""
        if not (self.campaign.characters and self.campaign.options.fate):
            return ()
        view = self.match.view(self.state, seen)
        characters, chain = self.campaign.characters.values(), self.campaign.options.fate_chain
        return fate_offers(view, characters, self._plain_roll_is_open(), chain)

    def spend_fate(self, command: SpendFate, seen: Positions) -> None:
        offers = {(offer.character, offer.which): offer for offer in self.fate_offers(seen)}
        if not (offer := offers.get((command.character, command.which))):
            raise RefusedError("Fate cannot re-roll that now.")
        again: Command
        if offer.which is None:
            rolled = self.log[-1].event
            dice = rolled.dice or Dice()
            again = RollFreely(dice.count, dice.needs, bool(rolled.data.get("camera")), rolled.side, dice.sides)
        else:
            again = Reroll(offer.which, self.campaign.options.fate_chain)
        state, events = self.match.apply(self.state, again, seen, self._dice_source, self.learnt, self.dice)
        text = f"{offer.name} spends Fate, and has {offer.fate - 1} left."
        spent = Event(text, ("C10",), type="fate-spent", data={"character": offer.character, "left": offer.fate - 1})
        record = CampaignEvent("spend", offer.character, offer.roll[:200], options=self.campaign.options)
        self._save(state, (spent, *events), self.saved.step, campaign_events=[record])
        self.campaign.reload()
        self.take_on_advances()

    def _plain_roll_is_open(self) -> bool:
        """Whether the last step was a plain roll that Fate may still re-roll."""
        last = [entry.event for entry in self.log if entry.step == self.log[-1].step and not entry.undone]
        if not last or last[-1].kind != "roll" or last[-1].rules or self.state.plain_roll:
            return False
        was_rerolled = len(self.log) > 1 and self.log[-2].event.type == "fate-spent"
        return (len(last) == 1 and not was_rerolled) or self.campaign.options.fate_chain

    def _stamped(self, state: GameState[Any]) -> GameState[Any]:
        return replace(state, time=round(time.monotonic() - self.epoch, 2))

    def _save(
        self,
        state: GameState[Any],
        events: Sequence[Event],
        undo_to: int | None,
        *,
        undoing_after: int | None = None,
        setup: Setup | None = None,
        campaign_events: Sequence[CampaignEvent] = (),
    ) -> None:
        saved = SavedStep(self.saved.game, self.saved.step + 1, self._stamped(state), undo_to)
        frame = None
        if events:
            view = self.match.stored_view(state)
            frame = replay_frame(self.match.game, view, self.match.game.stage(self.state.rules_state, view.table))
        self._store.add(
            saved,
            events,
            progress_of(self.match, state),
            replay_frame=frame,
            undoing_after=undoing_after,
            setup=setup,
            campaign_events=campaign_events,
        )
        log = list(self.log)
        if undoing_after is not None:
            log = [replace(entry, undone=entry.undone or entry.step > undoing_after) for entry in log]
        log += [LogEntry(saved.step, event) for event in events]
        self.saved, self.log = saved, tuple(log[-_LOG_SHOWN:])
        if undoing_after is not None or bool(state.outcome) != bool(self.ended):
            self.ended = self._ending()

    def _ending(self) -> GameState[Any] | None:
        """The state with which the game ended, if it has."""
        if not self.state.outcome:
            return None
        log = self._store.log(self.saved.game)
        step = next((entry.step for entry in log if entry.event.kind == "end" and not entry.undone), None)
        return self._store.load(self.saved.game, self.match.game, step).state


def _title(match: Match[Any]) -> str:
    return f"{match.game.title}: {listed(map(match.table.side_name, match.table.sides)) or 'an empty table'}"


def _shuffle(setup: Setup) -> int:
    return secrets.randbits(48) if setup.seed is None else setup.seed


def _with_chosen_dice(state: GameState[Any], setup: Setup, match: Match[Any]) -> GameState[Any]:
    """A game's first state, with the dice that were chosen for those sides that its table has."""
    sides = set(match.table.sides)
    real, camera = (tuple(sorted(sides.intersection(chosen))) for chosen in (setup.real_dice, setup.camera_dice))
    return replace(state, real_dice=real, camera_dice=camera)


def _match(setup: Setup) -> Match[Any]:
    table = setup.source.table()
    return Match(GAMES[table.game], table)
