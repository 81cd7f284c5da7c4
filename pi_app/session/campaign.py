"""The campaign's page: its characters, what may be done to them, and its file."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from pi_app.session.command_queue import CommandQueue
from pi_app.session.game_session import GameSession, secure_dice
from pi_app.storage.campaign import CampaignStore
from rules.campaign.advances import below_limit
from rules.campaign.battles import fallen
from rules.campaign.chronicle import after, dice_for
from rules.campaign.fortunes import can_burn
from rules.campaign.records import CampaignEvent, Character
from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError
from web.views.table_report import Json

_MOST_CHARACTERS = 200


class CampaignFile(BaseModel):
    format: Literal["tablesight-campaign"]
    version: Literal[1]
    deeds: Annotated[list[CampaignEvent], Field(max_length=50_000)]


class Campaign:
    """Every change goes through the referee's queue, since a game may be spending the same character's Fate."""

    def __init__(self, store: CampaignStore, queue: CommandQueue) -> None:
        self._store, self._queue = store, queue

    def view(self) -> Json:
        snapshot = self._queue.latest()
        options, outcome = snapshot.campaign_options, snapshot.state.outcome

        def sheet(who: Character) -> Json:
            return asdict(replace(who, stood=None)) | {
                "advances": [{"text": str(each), "description": each.description} for each in who.advances],
                "below_limit": below_limit(who),
                "can_burn": can_burn(who, CampaignEvent("burn", options=options)),
            }

        return {
            "characters": [sheet(who) for who in snapshot.characters],
            "options": asdict(options),
            "models": [model.name for unit in snapshot.match.table.units for model in unit.models],
            "sides": snapshot.match.table.sides,
            "outcome": outcome and asdict(outcome),
            "fallen": len(fallen(snapshot.view, snapshot.characters, None)),
        }

    def do(self, deed: CampaignEvent, seen: int | None) -> None:
        """`seen` is the length of the character's history on the page, so that a double tap does it once."""

        def work(session: GameSession) -> None:
            if deed.do == "options":
                self._store.add([replace(deed, who="")])
                return
            who = session.characters.get(deed.who)
            if who and seen not in (None, len(who.history)):
                raise RefusedError("The sheet had already changed, so that did nothing.")
            if deed.do == "undo":
                self._store.take_back(deed.who or "nobody")
            elif deed.do == "session":
                self._keep(
                    session,
                    [replace(deed, who=each.id) for each in session.characters.values() if each.condition != "dead"],
                )
            elif deed.do == "create" and len(session.characters) >= _MOST_CHARACTERS:
                raise RefusedError(f"A campaign holds {_MOST_CHARACTERS} characters at most.")
            else:
                new = replace(deed, who=secrets.token_hex(8)) if deed.do == "create" else deed
                self._keep(session, [replace(new, faces=deed.faces or secure_dice(0, dice_for(who, deed)))])

        self._change(work)

    def end_battle(self, winner: str | None) -> None:
        """A game with no end of its own, such as free play, is told who won."""

        def work(session: GameSession) -> None:
            view, outcome = self._queue.latest().view, session.state.outcome
            self._keep(
                session, fallen(view, session.characters.values(), outcome.winner if outcome else winner), tied=True
            )

        self._change(work)

    def export(self) -> str:
        return CampaignFile(format="tablesight-campaign", version=1, deeds=self._store.all()).model_dump_json(
            indent=1, exclude_defaults=True
        )

    def take_in(self, data: bytes) -> None:
        """A character that is already here gets the file's history. Any others are left as they are."""
        try:
            deeds = CampaignFile.model_validate_json(data.removeprefix(b"\xef\xbb\xbf")).deeds
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"])) or "its JSON"
            raise TablesightError(
                f"This is not a campaign file of version 1 ({where} is wrong). Nothing was changed."
            ) from None
        if len({deed.who for deed in deeds}) > _MOST_CHARACTERS:
            raise TablesightError(f"A campaign holds {_MOST_CHARACTERS} characters at most.")
        self._change(lambda _: self._store.replace(deeds))

    def _keep(self, session: GameSession, deeds: Sequence[CampaignEvent], tied: bool = False) -> None:
        deeds = [replace(deed, options=session.campaign_options) for deed in deeds]
        for deed in deeds:
            after(session.characters.get(deed.who), deed)
        self._store.add(deeds, *((session.saved.game, session.saved.step) if tied else ()))

    def _change(self, work: Callable[[GameSession], None]) -> None:
        def changed(session: GameSession) -> GameSession:
            work(session)
            session.muster()
            return session

        self._queue.seat(changed)
