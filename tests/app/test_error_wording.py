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
        ("/api/games", b"{", "Tablesight did not understand this."),
        ("/api/command", {"token": "", "command": {"do": "dance"}}, "Command: Tablesight did not understand this."),
        ("/api/games", {"game": "free", "table": "layout:Broken"}, "Broken.toml: this is not valid TOML"),
    ],
)
def test_a_refusal_is_in_the_page_s_terms(demo, path, body, refusal):
    with demo.open(path, body) as reply:
        assert reply.status == 400
        assert json.load(reply)["error"].startswith(refusal)


@pytest.mark.parametrize("path", ["/api/setup/form?game=free&table=now", "/api/mission", "/api/wizard"])
def test_a_page_names_a_file_but_not_its_folder(demo, data, path):
    reply = json.dumps(demo.ask(path))
    assert ".toml" in reply
    assert data.name not in reply
