"""The owner's PIN, and the key that signs a browser's proof of it."""

import secrets
import threading
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from pi_app.storage.damage import Damage, Damages, Repair, set_aside
from pi_app.storage.database import StorageError
from pi_app.storage.files import write_whole
from rules.table.errors import TablesightError

OWNER_FILE = "owner.json"


class Owner(BaseModel):
    """What `owner.json` holds. A browser stays signed in for as long as the `generation` is the one that it met.

    The `camera_key`, if the owner has made one, opens the camera's view for a stream and nothing else.
    """

    version: Literal[1] = 1
    pin: str = Field(min_length=4)
    key: str = Field(min_length=32)
    generation: int = 1
    camera_key: str = ""


class DamagedOwnerError(StorageError):
    """`owner.json` is there, but gives no PIN."""


def new_owner() -> Owner:
    return Owner(pin=_new_pin(), key=secrets.token_hex(32))


def owner_of(data: Path, renew: bool = False) -> Owner:
    """The owner's secrets, made on first use. Renewing them also signs every browser out."""
    path = data / OWNER_FILE
    if renew or not (owner := _read(path)):
        _save(path, owner := new_owner())
    return owner


class OwnerFile:
    """A running station's `owner.json`. Whatever is wrong with the file, there is an `owner` to sign cookies with.

    While it `is_damaged` there is no PIN, and the key is one that no browser has met. Faults go to `damages`.
    """

    def __init__(self, data: Path, damages: Damages) -> None:
        self._path, self._damages, self._lock = data / OWNER_FILE, damages, threading.Lock()
        self.owner, self.is_damaged = new_owner(), False
        try:
            if stored := _read(self._path):
                self.owner = stored
            else:
                self._save_or_report()
        except DamagedOwnerError as error:
            self.owner, self.is_damaged = self.owner.model_copy(update={"pin": ""}), True
            self._report_damage(error)

    @property
    def pin(self) -> str:
        return self.owner.pin

    def replace_pin(self, sign_out: bool = False) -> bool:
        """Make a new PIN, which works at once, and say whether it will outlast a restart.

        The key stays, and with it the seats and the paired screens. So do the owner's browsers and the camera key,
        unless they `sign_out`.
        """
        with self._lock:
            changes = {"pin": _new_pin(), "generation": self.owner.generation + sign_out}
            changes["camera_key"] = "" if sign_out else self.owner.camera_key
            self.owner, self.is_damaged = self.owner.model_copy(update=changes), False
            return self._save_or_report()

    def replace_camera_key(self, wanted: bool) -> None:
        """Withdraw the camera key, and make another if one is `wanted`."""
        with self._lock:
            if self.is_damaged:
                raise TablesightError("The station cannot read its PIN. Make a new one first, on the Repair page.")
            self.owner = self.owner.model_copy(update={"camera_key": secrets.token_hex(16) if wanted else ""})
            self._save_or_report()

    def _save_or_report(self) -> bool:
        try:
            _save(self._path, self.owner)
        except TablesightError as error:
            meanwhile = "It works until the station stops. The owner can then choose I have lost the PIN."
            save = Repair("save", "Save it now", "The PIN stays as it is.", self._save_again, restarts=False)
            title = "The owner's PIN could not be saved."
            self._damages.report(Damage(OWNER_FILE, title, str(error), meanwhile, (save,), backup_helps=False))
            return False
        self._damages.clear(OWNER_FILE)
        return True

    def _save_again(self) -> None:
        with self._lock:
            _save(self._path, self.owner)

    def _report_damage(self, error: DamagedOwnerError) -> None:
        meanwhile = "No PIN works, and big screens must be paired again. To get one, choose I have lost the PIN."
        effect = "The damaged file is kept under another name. The Station page shows the new PIN."
        renew = Repair("set-aside", "Set it aside, and make a new PIN", effect, self.replace_pin, restarts=False)
        title = "The file with the owner's PIN cannot be read."
        self._damages.report(Damage(OWNER_FILE, title, str(error), meanwhile, (renew,), backup_helps=False))


def _new_pin() -> str:
    return f"{secrets.randbelow(10**6):06}"


def _read(path: Path) -> Owner | None:
    try:
        return Owner.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValidationError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is damaged"
        raise DamagedOwnerError(f"{path}: {cause}. Make a new PIN with: tablesight pin --new") from None


def _save(path: Path, owner: Owner) -> None:
    try:
        _read(path)
    except DamagedOwnerError:
        set_aside(path)
    write_whole(path, owner.model_dump_json(), mode=0o600)
