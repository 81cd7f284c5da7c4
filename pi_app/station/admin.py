"""What the owner does on the Station page."""

import re
import shutil
from typing import IO

from pi_app.club.publisher import Publisher
from pi_app.hardware.power import Power
from pi_app.station.seats import LETTERS, with_check_letter
from pi_app.station.visitors import Visitors
from pi_app.storage.backup import new_backup, stage_restore
from pi_app.storage.database import Database
from pi_app.storage.preferences import Preferences
from rules.table.errors import TablesightError
from web.routes.station import Settings
from web.views.table_report import Json

_MOST_SCREENS = 20


class StationAdmin:
    def __init__(
        self,
        database: Database,
        preferences: Preferences,
        visits: Visitors,
        publisher: Publisher,
        power: Power,
        pin: str,
    ) -> None:
        self._database, self._preferences, self._visits = database, preferences, visits
        self._publisher, self._power, self._pin = publisher, power, pin

    def view(self) -> Json:
        chosen = self._preferences.chosen
        return {
            "station_mode": chosen.station_mode,
            "shutdown_button": chosen.button_shuts_down,
            "replay_after": chosen.replay_after,
            "screens": len(chosen.screens),
            "name": chosen.name or "",
            "broker": chosen.broker.typed if chosen.broker else "",
            "publishing": self._publisher.is_connected,
            "can_shut_down": self._power.can_shut_down,
            "free_mb": shutil.disk_usage(self._database.path.parent).free // 10**6,
            "pin": self._pin,
        }

    def change(self, settings: Settings) -> None:
        changes = settings.model_dump(exclude_none=True)
        self._preferences.change(**{key: None if value == "" else value for key, value in changes.items()})
        if settings.station_mode is None:
            self._visits.changed()
        else:
            self._visits.mode_changed()

    def pair(self, code: str | None) -> None:
        screens = []
        if code is not None:
            code = re.sub(r"[\s-]", "", code).upper()
            if len(code) != 8 or code != with_check_letter([LETTERS.find(letter) for letter in code[:7]]):
                raise TablesightError("That is no screen's code. Type the eight letters that it shows.")
            screens = list(dict.fromkeys([*self._preferences.chosen.screens, code]))[-_MOST_SCREENS:]
        self._preferences.change(screens=screens)
        self._visits.changed()

    def back_up(self) -> IO[bytes]:
        return new_backup(self._database)

    def restore(self, upload: IO[bytes]) -> None:
        stage_restore(upload, self._database.path.parent)
        self._power.restart()

    def shut_down(self) -> None:
        self._power.shut_down()

    def shut_down_by_button(self) -> None:
        if not self._preferences.chosen.button_shuts_down:
            raise TablesightError("The owner has switched that off.")
        self.shut_down()
