"""The campaign as it stands, and the changes that may be made to it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pi_app.session.secure_dice import secure_dice
from pi_app.storage.campaign import MOST_CHARACTERS, CampaignStore
from rules.campaign.advances import require
from rules.campaign.battles import fallen, settles
from rules.campaign.events import after, characters, dice_for, faces_for, histories, shared_start
from rules.campaign.fate import is_safe
from rules.campaign.records import CampaignEvent, Character, Options
from rules.play.engine.events import Event
from rules.play.engine.state import GameState
from rules.play.engine.view import GameView
from rules.play.overrides.corrections import RefusedError
from rules.table.words import counted, plain


class Campaign:
    """The characters and the options, worked out from the stored events, while one game is open.

    `settled` are the characters for whom that game has no fall left to offer.
    Only the command queue changes it, since a game may be spending the same character's Fate.
    """

    def __init__(self, store: CampaignStore, game: int) -> None:
        self._store, self._game = store, game
        self.reload()

    def reload(self) -> None:
        events = self._store.all()
        self.characters, self._histories = characters(events), histories(events)
        self.options = _options(events)
        self.settled = self._store.settled_in(self._game)

    def record(self, event: CampaignEvent, history_seen: int | None, allow_twin: bool, battle: GameView[Any]) -> None:
        """Carry out a request from the campaign's page.

        `history_seen` is the length of the character's history on that page, so that a double tap does it once.
        A new character has no history, so the page does not `allow_twin`: a second of the same name and model.
        """
        character = self.characters.get(event.who)
        if event.do != "options" and character:
            unchanged = history_seen in (None, len(character.history))
            require(unchanged, "The sheet had already changed, so that did nothing.")
        match event.do:
            case "options":
                if event.options != self.options:
                    self._store.add([replace(event, who="")], self._game)
            case "undo":
                self._store.take_back(event.who or "nobody")
            case "delete":
                self._store.delete(event.who or "nobody")
            case "session":
                self._add([replace(event, who=who.id) for who in self._living() if self._has_played(who)], battle)
            case "create":
                require(
                    len(self.characters) < MOST_CHARACTERS, f"A campaign holds {MOST_CHARACTERS} characters at most."
                )
                if not allow_twin:
                    self._refuse_twin(event)
                self._add([_rolled(None, replace(event, who=secrets.token_hex(8)))], battle)
            case "burn" if character and is_safe(character):
                raise RefusedError(f"{character.name} is already recuperating, so it keeps its Fate.")
            case _:
                require(character, "There is no such character.")
                self._add([_rolled(character, event)], battle)
        self.reload()

    def record_falls(self, battle: GameView[Any], winner: str | None, step: int) -> None:
        """Record the battle's casualties. Each is undone with the `step`, until its sheet goes on from it."""
        falls = fallen(battle, self.characters.values(), winner, self.settled)
        self._store.add_falls([replace(fall, options=self.options) for fall in falls], self._game, step)
        self.reload()

    def after_undo(self, step: int, now: GameState[Any], earlier: GameState[Any]) -> list[Event]:
        """What the log says of the battle's falls, as the game goes back to the `earlier` state of this step."""
        reopened = now.outcome and not earlier.outcome
        revived = set(now.overrides.removed) - set(earlier.overrides.removed)
        sentences = []
        for who, tied_to in self._store.falls_in(self._game).items():
            if not (character := self.characters.get(who)):
                continue
            if tied_to is not None and tied_to > step:
                sentences.append(f"{character.name}'s fall is taken back.")
            elif tied_to is None and (reopened or revived):
                sentences.append(
                    f"{character.name}'s fall, and what followed, stay in the campaign. Its sheet can undo them."
                )
        return [Event(sentence, kind="undo", type="campaign-undone") for sentence in sentences]

    def take_in(self, events: Sequence[CampaignEvent]) -> None:
        """Import a file's events. A character that is already here gets the file's history."""
        newcomers = characters(events).keys() - self.characters.keys()
        require(
            len(self.characters) + len(newcomers) <= MOST_CHARACTERS,
            f"A campaign holds {MOST_CHARACTERS} characters at most. Nothing was changed.",
        )
        self._store.replace(events)
        self.reload()

    def lost_by(self, events: Sequence[CampaignEvent]) -> list[str]:
        """What importing these events would discard, in words."""
        losses = []
        for who, theirs in histories(events).items():
            ours = self._histories.get(who, [])
            if who in self.characters and (lost := len(ours) - shared_start(ours, theirs)):
                losses.append(f"{counted(lost, 'entry', 'entries')} of {self.characters[who].name}'s history")
            elif not who and shared_start(ours, theirs) < len(ours) and _options(theirs) != self.options:
                losses.append("the campaign's options")
        return losses

    def _living(self) -> list[Character]:
        return [who for who in self.characters.values() if who.condition != "dead"]

    def _has_played(self, who: Character) -> bool:
        """Whether anything has happened to a character since the last game night began."""
        return self._histories[who.id][-1].do != "session"

    def _add(self, events: Sequence[CampaignEvent], battle: GameView[Any]) -> None:
        events, settling = [replace(event, options=self.options) for event in events], set()
        for event in events:
            before = self.characters.get(event.who)
            changed = after(before, event)  # it raises if the rules forbid it
            self._refuse_taken_model(before, changed)
            if settles(battle, before, changed):
                settling.add(event.who)
        self._store.add(events, self._game, settling)

    def _refuse_twin(self, create: CampaignEvent) -> None:
        for other in self._living():
            is_twin = (plain(other.name), plain(other.model)) == (plain(create.text), plain(create.detail))
            require(not is_twin, f"There is already a character called {other.name}.")

    def _refuse_taken_model(self, before: Character | None, changed: Character) -> None:
        if not changed.model or (before and before.model == changed.model):
            return
        for other in self._living():
            require(
                other.id == changed.id or plain(other.model) != plain(changed.model),
                f"{other.model} is already {other.name}. Choose another model, or edit {other.name}'s record.",
            )


def _options(events: Sequence[CampaignEvent]) -> Options:
    return next((event.options for event in reversed(events) if event.do == "options"), Options())


def _rolled(who: Character | None, event: CampaignEvent) -> CampaignEvent:
    """The event with its dice: the player's own, or else the app's."""
    return replace(event, faces=faces_for(who, event) or secure_dice(0, dice_for(who, event)))
