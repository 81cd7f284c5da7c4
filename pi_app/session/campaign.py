"""The campaign as it stands, and the changes that may be made to it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from pi_app.session.secure_dice import secure_dice
from pi_app.storage.campaign import MOST_CHARACTERS, CampaignStore
from rules.campaign.events import after, characters, dice_for
from rules.campaign.records import CampaignEvent, Options
from rules.play.overrides.corrections import RefusedError


class Campaign:
    """The characters and the options, worked out from the stored events.

    Only the command queue changes it, since a game may be spending the same character's Fate.
    """

    def __init__(self, store: CampaignStore) -> None:
        self._store = store
        self.reload()

    def reload(self) -> None:
        events = self._store.all()
        self.characters = characters(events)
        self.options = next((event.options for event in reversed(events) if event.do == "options"), Options())

    def record(self, event: CampaignEvent, history_seen: int | None) -> None:
        """Carry out a request from the campaign's page.

        `history_seen` is the length of the character's history on that page, so that a double tap does it once.
        """
        character = self.characters.get(event.who)
        if event.do != "options" and character and history_seen not in (None, len(character.history)):
            raise RefusedError("The sheet had already changed, so that did nothing.")
        match event.do:
            case "options":
                self._store.add([replace(event, who="")])
            case "undo":
                self._store.take_back(event.who or "nobody")
            case "session":
                living = [each for each in self.characters.values() if each.condition != "dead"]
                self._add([replace(event, who=each.id) for each in living])
            case "create" if len(self.characters) >= MOST_CHARACTERS:
                raise RefusedError(f"A campaign holds {MOST_CHARACTERS} characters at most.")
            case _:
                who = secrets.token_hex(8) if event.do == "create" else event.who
                self._add([replace(event, who=who, faces=event.faces or secure_dice(0, dice_for(character, event)))])
        self.reload()

    def record_falls(self, falls: Sequence[CampaignEvent], game: int, step: int) -> None:
        """Record a battle's casualties, tied to its step so that they are undone with it."""
        self._add(falls, game, step)
        self.reload()

    def take_in(self, events: Sequence[CampaignEvent]) -> None:
        """Import a file's events. A character that is already here gets the file's history."""
        self._store.replace(events)
        self.reload()

    def _add(self, events: Sequence[CampaignEvent], game: int | None = None, step: int | None = None) -> None:
        events = [replace(event, options=self.options) for event in events]
        for event in events:
            after(self.characters.get(event.who), event)  # it raises if the rules forbid it
        self._store.add(events, game, step)
