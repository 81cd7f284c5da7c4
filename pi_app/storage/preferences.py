"""The station's own settings, which outlast any table: `station.toml` in the data folder."""

import re
import threading
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import tomlkit
from pydantic import Field, PlainValidator, ValidationError

from pi_app.club.broker import Broker
from pi_app.storage.files import holds, write_whole
from pi_app.tables.form_wording import in_form_terms
from pi_app.tables.source import TableSource
from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError
from rules.table.fields import parse_count
from rules.table.sections import Name, Section, Switch
from rules.table.table_file import explain
from rules.table.words import one_of, plain
from vision.sources.stream_address import is_address, shown

SETTINGS_FILE = "station.toml"
SETTINGS_COPY = "station.last-used"  # not named .toml, since no backup may hold the camera's password
HEADING = "# This station's settings. Its pages write them; restart Tablesight after editing.\nversion = 1\n"


def _mains(value: object) -> int:
    return int(one_of(plain(str(value)).removesuffix("hz"), ("50", "60"), "mains frequency"))


def _seconds(value: object) -> int:
    """A whole number of seconds, which may also be written like 90s or 2 min."""
    timed = re.fullmatch(r"(\d{1,4}) ?(?:s|secs?|seconds?|(m|mins?|minutes?))", str(value).strip().lower())
    return int(timed[1]) * (60 if timed[2] else 1) if timed else parse_count(value)


def without_stream_password(settings: bytes) -> bytes:
    """A settings file with the camera's address cut to what may be shown, also in a comment or in broken TOML."""

    def cut(line: re.Match[bytes]) -> bytes:
        typed = line[2].decode(errors="replace").strip()
        with suppress(ValueError):
            typed = str(tomllib.loads(f"camera = {typed}")["camera"])
        typed = typed.strip("\"'")
        return line[1] + tomlkit.item(shown(typed)).as_string().encode() if is_address(typed) else line[0]

    return re.sub(rb"""(?im)^([\W_]*?camera["' \t]*=[ \t]*)([^\r\n]*)""", cut, settings)


class Chosen(Section):
    """The settings. `focus` is the lens position that autofocus found, and `screens` are the paired ones' codes.

    With `card_only`, neither the buttons nor the display can replace a lost PIN. With `turn_photos`, battle reports
    hold photos of the table.
    """

    version: Annotated[int, Field(ge=1, le=1)] = 1
    camera: str | None = None
    mains: Annotated[int, PlainValidator(_mains)] = 50
    focus: Annotated[float, Field(ge=0, le=100)] | None = None
    pins: str = ""
    station_mode: Switch = False
    card_only: Switch = False
    turn_photos: Switch = False
    screens: Annotated[tuple[str, ...], Field(max_length=20)] = ()
    shutdown_button: Switch | None = None
    replay_after: Annotated[int, PlainValidator(_seconds)] = 60
    name: Name | None = None
    broker: Annotated[Broker, PlainValidator(Broker.parse)] | None = None

    @property
    def button_shuts_down(self) -> bool:
        """Whether holding Next shuts the Pi down: not in front of strangers, unless the owner says so."""
        return not self.station_mode if self.shutdown_button is None else self.shutdown_button


class Preferences:
    """The settings file, which is rewritten with its comments kept.

    A damaged one raises an error, unless settings are given to use `meanwhile`. Those cannot be changed.
    """

    def __init__(self, data: Path, meanwhile: Chosen | None = None) -> None:
        self._path, self._copy, self._lock = data / SETTINGS_FILE, data / SETTINGS_COPY, threading.Lock()
        self._is_damaged = meanwhile is not None
        self.chosen = meanwhile or read_settings(self._text(), self._path)

    def remember(self) -> None:
        """Keep a copy of the file, by which to know what damage has taken from it. A damaged copy is left alone."""
        with suppress(TablesightError):
            if self._path.exists():
                self._keep_copy(self._text())

    def change(self, **changes: Any) -> None:
        """Change these settings. `None` goes back to the default."""
        if self._is_damaged:
            raise RefusedError(f"Nothing was changed, since {SETTINGS_FILE} has a fault. Open the Repair page first.")
        with self._lock:
            read_settings(text := self._text(), self._path)
            document = tomlkit.parse(text)
            typed = {plain(key): key for key in document}
            for key, value in changes.items():
                if value is None:
                    document.pop(typed.get(plain(key), key), None)
                else:
                    document[typed.get(plain(key), key)] = value
            with in_form_terms(str(self._path)):
                chosen = read_settings(text := tomlkit.dumps(document) or HEADING, self._path)
            write_whole(self._path, text, mode=0o600)  # it may hold the broker's or the camera's password
            self.chosen = chosen
            with suppress(TablesightError):
                self._keep_copy(text)

    def _keep_copy(self, text: str) -> None:
        if not holds(self._copy, text) and (self._last_used() or not self._copy.exists()):
            write_whole(self._copy, text, mode=0o600)

    def _last_used(self) -> tuple[str, Chosen] | None:
        with suppress(TablesightError):
            return (text := TableSource.read(self._copy).text), read_settings(text, self._copy)
        return None

    def _text(self) -> str:
        """The file's text, unless it has lost its end. What is left could well be valid, and unlock the station."""
        before, chosen = self._last_used() or ("", Chosen())
        if not self._path.exists():
            if chosen.station_mode:
                raise TablesightError(f"{self._path}: it has gone, and the station was in station mode.")
            if chosen.card_only:
                raise TablesightError(f"{self._path}: it has gone, and only the card could replace a lost PIN.")
            return HEADING
        now = read_settings(text := TableSource.read(self._path).text, self._path)
        if before:
            is_cut = before.startswith(text) and now != chosen
        else:  # Tablesight itself ends every line
            is_cut = text.startswith(HEADING.rstrip()) and not text.endswith("\n")
        if is_cut:
            raise TablesightError(f"{self._path}: it has been cut short.")
        return text


def read_settings(text: str, path: Path) -> Chosen:
    try:
        if not (document := tomllib.loads(text)):
            raise TablesightError(f"{path}: it is empty.")
        return Chosen.model_validate(document)
    except ValidationError as error:
        raise TablesightError(f"{path}: {explain(error.errors()[0], document)}") from None
    except (ValueError, RecursionError) as error:
        raise TablesightError(f"{path}: this is not valid TOML: {error}.") from None
