"""The reference scenes beside the checkout. Tests skip without them, unless TABLESIGHT_REQUIRE_SHARED is set."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"

_missing = ", ".join(f"../shared/{name}" for name in ("photos", "rosters", "tables") if not (SHARED / name).is_dir())
if _missing and os.environ.get("TABLESIGHT_REQUIRE_SHARED"):
    raise FileNotFoundError(f"This run requires the reference scenes, and lacks {_missing}.")

needs_shared = pytest.mark.skipif(bool(_missing), reason=f"the reference scenes are not here: {_missing}")
