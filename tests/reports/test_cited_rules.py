"""A game stored by the first release, whose log has rule numbers in its text, shows none."""

import re
import shutil
from pathlib import Path

import pytest
from markupsafe import escape

from pi_app.session.rulebooks import RULEBOOK
from pi_app.storage.database import FILE_NAME
from tests.support.server import Server


@pytest.mark.slow
def test_its_report_and_log_give_sentences_and_no_numbers(tmp_path):
    shutil.copy(Path(__file__).parent.parent / "fixtures" / "games-1.sqlite3", tmp_path / FILE_NAME)
    with Server("demo", "--game", "simple", "--data", tmp_path) as demo:
        with demo.open("/games/1/report.html") as reply:
            report = reply.read().decode()
        stored, shown = (demo.ask(path)["log"] for path in ("/games/1/log.json", "/api/games/1/log"))
    assert any("In cover (S13)" in line["text"] for line in stored)
    assert not re.findall(r"\bS\d+\b", " ".join([re.sub("<[^>]*>", " ", report), *(line["text"] for line in shown)]))
    assert escape(RULEBOOK["S13"]) in report
