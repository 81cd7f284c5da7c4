import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import shared


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folders", "required", "passes", "says"),
    [
        ("", "", True, "the reference scenes are not here"),
        ("", "1", False, "requires the reference scenes"),
        ("photos tables", "1", False, "lacks ../shared/rosters."),
        ("photos rosters tables", "1", True, "1 passed"),
    ],
)
def test_missing_scenes_skip_a_test_unless_they_are_required(tmp_path, folders, required, passes, says):
    for name in folders.split():
        (tmp_path / "shared" / name).mkdir(parents=True)
    (support := tmp_path / "checkout/tests/support").mkdir(parents=True)
    (support / "test_it.py").write_text(Path(shared.__file__).read_text() + "@needs_shared\ndef test_it(): pass\n")
    environment = os.environ | {"TABLESIGHT_REQUIRE_SHARED": required}
    command = [sys.executable, "-m", "pytest", "-ra"]
    done = subprocess.run(command, cwd=support, env=environment, capture_output=True, text=True)
    assert (done.returncode == 0, says in done.stdout) == (passes, True), done.stdout
