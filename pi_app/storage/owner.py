"""The owner's PIN, and the key that signs a browser's proof of it."""

import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from pi_app.storage.database import StorageError
from pi_app.storage.files import write_whole


class Owner(BaseModel):
    """What `owner.json` holds."""

    version: Literal[1] = 1
    pin: str = Field(min_length=4)
    key: str = Field(min_length=32)


def owner_of(data: Path, renew: bool = False) -> Owner:
    """The owner's secrets, made on first use. Renewing them also signs every browser out."""
    path = data / "owner.json"
    try:
        if renew or not path.exists():
            owner = Owner(pin=f"{secrets.randbelow(10**6):06}", key=secrets.token_hex(32))
            write_whole(path, owner.model_dump_json(), mode=0o600)
        return Owner.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is damaged"
        raise StorageError(f"{path}: {cause}. Make a new PIN with: tablesight pin --new") from None
