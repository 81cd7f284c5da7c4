"""The campaign on disk: every deed in order. One done in a game is tied to its step, and is undone with it."""

import sqlite3
from collections.abc import Sequence

from pydantic import TypeAdapter, ValidationError

from pi_app.storage.database import Database
from rules.campaign.records import CampaignEvent

_DEED = TypeAdapter(CampaignEvent)


def add_campaign_events(
    sql: sqlite3.Connection, deeds: Sequence[CampaignEvent], game: int | None = None, step: int | None = None
) -> None:
    rows = [(deed.who, game, step, _DEED.dump_json(deed, exclude_defaults=True).decode()) for deed in deeds]
    sql.executemany("INSERT INTO deeds (who, game, step, deed) VALUES (?, ?, ?, ?)", rows)


class CampaignStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[CampaignEvent]:
        with self._database.transaction() as sql:
            try:
                return [
                    _DEED.validate_json(deed)
                    for (deed,) in sql.execute("SELECT deed FROM deeds WHERE NOT undone ORDER BY id")
                ]
            except ValidationError:
                raise self._database.damaged("the campaign in this file") from None

    def add(self, deeds: Sequence[CampaignEvent], game: int | None = None, step: int | None = None) -> None:
        with self._database.transaction() as sql:
            add_campaign_events(sql, deeds, game, step)

    def take_back(self, who: str) -> None:
        with self._database.transaction() as sql:
            sql.execute(
                "UPDATE deeds SET undone = 1 WHERE id = (SELECT max(id) FROM deeds WHERE who = ? AND NOT undone)",
                (who,),
            )

    def replace(self, deeds: Sequence[CampaignEvent]) -> None:
        """The earlier histories of these characters stay in the file, marked as undone."""
        with self._database.transaction() as sql:
            sql.executemany(
                "UPDATE deeds SET undone = 1 WHERE who = ?", [(who,) for who in {deed.who for deed in deeds}]
            )
            add_campaign_events(sql, deeds)
