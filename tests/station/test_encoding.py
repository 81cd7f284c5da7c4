"""The JSON that pages read."""

import json

import pytest

from rules.play.display.marks import Readout
from web.encoding import json_text


@pytest.mark.parametrize("name", ["Björn 🐺", "half a pair \ud83d", 'two\nlines "quoted"'])
def test_any_text_arrives_whole_on_one_line_of_utf8(name):
    sent = json_text({"readouts": (Readout(name, 1.5),)}).encode()
    assert b"\n" not in sent
    assert json.loads(sent) == {"readouts": [{"label": name, "length": 1.5, "note": "", "unit": None, "tone": "plain"}]}
