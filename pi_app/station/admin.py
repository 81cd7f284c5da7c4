"""What the owner does on the Station page."""

import re
import shutil
from dataclasses import dataclass
from typing import IO

from pydantic import BaseModel

from pi_app.club.publisher import Publisher
from pi_app.hardware.power import Power
from pi_app.photos.album import Album
from pi_app.station.seats import LETTERS, with_check_letter
from pi_app.station.visitors import Visitors
from pi_app.storage.automatic_backups import AutomaticBackup, BackupKeeper, automatic_backups
from pi_app.storage.backup import new_backup
from pi_app.storage.database import Database
from pi_app.storage.owner import OwnerFile
from pi_app.storage.preferences import Preferences
from rules.table.errors import TablesightError

_MOST_PAIRED = 20


class SettingsChange(BaseModel):
    """The settings to change. An empty text goes back to the default."""

    station_mode: bool | None = None
    card_only: bool | None = None
    turn_photos: bool | None = None
    shutdown_button: bool | None = None
    replay_after: str | None = None
    name: str | None = None
    broker: str | None = None


@dataclass(frozen=True)
class StationPage:
    """What the Station page shows."""

    station_mode: bool
    card_only: bool
    shutdown_button: bool
    replay_after: int
    screens: int  # how many are paired
    name: str
    broker: str
    publishing: bool
    login_refused: bool  # by the broker
    can_shut_down: bool
    free_mb: int
    pin: str
    backups: list[AutomaticBackup]
    backup_trouble: str
    turn_photos: bool
    photos: int  # how many are kept
    photos_mb: float
    photo_trouble: str


class StationAdmin:
    """The owner's settings, pairing, photos, backups and shutting down."""

    def __init__(
        self,
        database: Database,
        preferences: Preferences,
        visitors: Visitors,
        publisher: Publisher,
        power: Power,
        owner_file: OwnerFile,
        album: Album,
    ) -> None:
        self._database, self._preferences, self._visitors = database, preferences, visitors
        self._publisher, self._power, self._owner_file = publisher, power, owner_file
        self._album, self.backup_keeper = album, BackupKeeper(database)

    def page(self) -> StationPage:
        chosen, photo_sizes = self._preferences.chosen, self._album.sizes()
        return StationPage(
            station_mode=chosen.station_mode,
            card_only=chosen.card_only,
            shutdown_button=chosen.button_shuts_down,
            replay_after=chosen.replay_after,
            screens=len(chosen.screens),
            name=chosen.name or "",
            broker=chosen.broker.typed if chosen.broker else "",
            publishing=self._publisher.is_connected,
            login_refused=self._publisher.login_refused,
            can_shut_down=self._power.can_shut_down,
            free_mb=shutil.disk_usage(self._database.path.parent).free // 10**6,
            pin=self._owner_file.pin,
            backups=automatic_backups(self._database.path.parent),
            backup_trouble=self.backup_keeper.trouble,
            turn_photos=chosen.turn_photos,
            photos=len(photo_sizes),
            photos_mb=round(sum(photo_sizes) / 10**6, 1),
            photo_trouble=self._album.trouble,
        )

    def change(self, settings: SettingsChange) -> None:
        changes = settings.model_dump(exclude_none=True)
        if settings.turn_photos is False:
            changes["turn_photos"] = None  # without the key, an older release can read the file again
        self._preferences.change(**{key: None if value == "" else value for key, value in changes.items()})
        if settings.station_mode is None:
            self._visitors.access_changed()
        else:
            self._visitors.mode_changed()

    def pair(self, code: str | None) -> None:
        """Pair the screen that shows this code. With no code, unpair them all."""
        paired = []
        if code is not None:
            code = re.sub(r"[\s-]", "", code).upper()
            if len(code) != 8 or code != with_check_letter([LETTERS.find(letter) for letter in code[:7]]):
                raise TablesightError("That is no screen's code. Type the eight letters that it shows.")
            paired = list(dict.fromkeys([*self._preferences.chosen.screens, code]))[-_MOST_PAIRED:]
        self._preferences.change(screens=paired)
        self._visitors.access_changed()

    def remove_photos(self) -> None:
        self._album.remove()

    def back_up(self) -> IO[bytes]:
        return new_backup(self._database)

    def shut_down(self) -> None:
        self._power.shut_down()

    def shut_down_by_button(self) -> None:
        if not self._preferences.chosen.button_shuts_down:
            raise TablesightError("The owner has switched that off.")
        self.shut_down()
