"""Refusals name the field at fault, and show neither a path on the server nor a validator's words."""

import json

import pytest

from tests.support.server import Server


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("club data")


@pytest.fixture(scope="module")
def demo(data):
    for kind in ("armies", "missions", "tables"):
        (data / kind).mkdir()
        (data / kind / "Broken.toml").write_text("size = ")
    with Server("demo", "--data", data, "--pins", "none") as demo:
        yield demo


@pytest.mark.parametrize(
    ("path", "body", "refusal"),
    [
        (
            "/api/print/block.pdf?first=20&count=2&size_mm=big",
            None,
            "Tag size in mm: write a size, such as 14 or 14mm.",
        ),
        ("/api/print/block.pdf?first=20&count=2&size_mm=1", None, "Tag size in mm: write 4 or more."),
        ("/api/print/block.pdf?first=20&count=few", None, "How many: write a whole number."),
        ("/api/print/block.pdf?count=2", None, "First tag: fill it in."),
        (
            "/api/print/block.pdf?first=20&count=2&base=8",
            None,
            "Base: 8 has no unit. Write it with one, such as 8mm or 8in.",
        ),
        ("/api/campaign", {"deed": {"do": "create", "norm": {"T": "tough"}}}, "T: write a whole number."),
        ("/api/campaign", {"deed": {"do": "create", "norm": {"T": 11}}}, "T: write 10 or less."),
        ("/api/station", {"replay_after": "soon"}, 'Idle seconds: "soon" is not a whole number'),
        ("/api/station", {"name": "é" * 81}, "Name: write 1 to 80 printable characters."),
        ("/api/wizard/layouts", {"name": "é" * 81}, "The layout's name needs 1 to 80 printable characters."),
        ("/api/retag", {"piece": "model:Red Rifles:1", "tag": 21}, 'Tag 21 is used twice by unit "Red Rifles". Give'),
        (
            "/api/retag",
            {"piece": "model:Red Rifles:1", "tag": 300},
            'Tag 300 of unit "Red Rifles" is too high. This table\'s tags run from 0 to 249.',
        ),
        ("/api/games", b"{", "Tablesight did not understand this."),
        ("/api/command", {"token": "", "command": {"do": "dance"}}, "Command: Tablesight did not understand this."),
        ("/api/games", {"game": "free", "table": "layout:Broken"}, "Broken.toml: this is not valid TOML"),
    ],
)
def test_a_refusal_is_in_the_page_s_terms(demo, path, body, refusal):
    with demo.open(path, body) as reply:
        assert reply.status == 400
        assert json.load(reply)["error"].startswith(refusal)


@pytest.mark.parametrize(("typed", "seconds"), [("90s", 90), ("2 min", 120), ("1 Minute", 60), ("45 seconds", 45)])
def test_the_idle_time_may_be_typed_with_its_unit(demo, typed, seconds):
    assert demo.ask("/api/station", {"replay_after": typed})["replay_after"] == seconds


@pytest.mark.parametrize("path", ["/api/setup/form?game=free&table=now", "/api/mission", "/api/wizard"])
def test_a_page_names_a_file_but_not_its_folder(demo, data, path):
    reply = json.dumps(demo.ask(path))
    assert ".toml" in reply
    assert data.name not in reply
