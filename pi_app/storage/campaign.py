"""The campaign on disk: its events in order, and the file that players export. Stored keys call an event a deed."""

import codecs
import sqlite3
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from pi_app.storage.database import Database
from rules.campaign.records import CampaignEvent
from rules.table.errors import TablesightError

MOST_CHARACTERS = 200
_EVENT = TypeAdapter(CampaignEvent)


class _CampaignFile(BaseModel):
    """An exported campaign."""

    format: Literal["tablesight-campaign"]
    version: Literal[1]
    deeds: Annotated[list[CampaignEvent], Field(max_length=50_000)]


def read_campaign_file(data: bytes) -> list[CampaignEvent]:
    try:
        events = _CampaignFile.model_validate_json(data.removeprefix(codecs.BOM_UTF8)).deeds
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"])) or "its JSON"
        raise TablesightError(
            f"This is not a campaign file of version 1 ({where} is wrong). Nothing was changed."
        ) from None
    if len({event.who for event in events}) > MOST_CHARACTERS:
        raise TablesightError(f"A campaign holds {MOST_CHARACTERS} characters at most.")
    return events


def add_campaign_events(
    sql: sqlite3.Connection, events: Sequence[CampaignEvent], game: int | None = None, step: int | None = None
) -> None:
    rows = [(event.who, game, step, _EVENT.dump_json(event, exclude_defaults=True).decode()) for event in events]
    sql.executemany("INSERT INTO deeds (who, game, step, deed) VALUES (?, ?, ?, ?)", rows)


class CampaignStore:
    """The campaign's events in the database. One that is tied to a game's step is undone with it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[CampaignEvent]:
        with self._database.transaction() as sql:
            rows = sql.execute("SELECT deed FROM deeds WHERE NOT undone ORDER BY id")
            try:
                return [_EVENT.validate_json(event) for (event,) in rows]
            except ValidationError:
                raise self._database.damaged("the campaign in this file") from None

    def export(self) -> str:
        file = _CampaignFile(format="tablesight-campaign", version=1, deeds=self.all())
        return file.model_dump_json(indent=1, exclude_defaults=True)

    def add(self, events: Sequence[CampaignEvent], game: int | None = None, step: int | None = None) -> None:
        with self._database.transaction() as sql:
            add_campaign_events(sql, events, game, step)

    def take_back(self, who: str) -> None:
        with self._database.transaction() as sql:
            sql.execute(
                "UPDATE deeds SET undone = 1 WHERE id = (SELECT max(id) FROM deeds WHERE who = ? AND NOT undone)",
                (who,),
            )

    def replace(self, events: Sequence[CampaignEvent]) -> None:
        """Give these characters new histories. Their earlier ones stay in the database, marked as undone."""
        with self._database.transaction() as sql:
            sql.executemany(
                "UPDATE deeds SET undone = 1 WHERE who = ?", [(who,) for who in {event.who for event in events}]
            )
            add_campaign_events(sql, events)
