"""Finding a station's fault on its screens, and repairing it with taps alone."""

import socket

import pytest
from playwright.sync_api import expect

from pi_app.storage.owner import owner_of
from tests.support.server import Server

pytestmark = pytest.mark.slow
TABLE = 'version = 1\ngame = "free"\n\n[table]\nsize = ["4ft", "4ft"]\n'


def station(data):
    """A station that comes back on the same port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return Server("serve", "--data", data, "--pins", "none", "--camera", "usb:63", port=port)


def test_the_screens_name_damaged_settings_and_the_owner_repairs_them(tmp_path, visit):
    (tmp_path / "station.toml").write_bytes(bytes(100))
    with station(tmp_path) as server:
        tv, page = visit(f"{server.url}/tv", {"width": 1280, "height": 720}), visit(server.url)
        expect(tv.locator("#damage")).to_contain_text("station.toml")
        page.get_by_role("link", name="Repair").click()
        expect(page.get_by_text("It stays locked")).to_be_visible()
        expect(page.get_by_role("button", name="Keep the good settings")).to_have_count(0)
        page.get_by_role("button", name="I am the owner").click()
        page.locator("dialog input").fill(owner_of(tmp_path).pin)
        page.get_by_role("button", name="Unlock").click()
        page.on("dialog", lambda question: question.accept())
        page.get_by_role("button", name="Keep the good settings").click()
        expect(page.get_by_text("Nothing needs repair.")).to_be_visible()
        expect(tv.locator("#damage")).to_have_count(0)


def test_the_wizard_repairs_a_table_file_that_it_cannot_read_and_then_begins(tmp_path, visit):
    (tmp_path / "last-used-table.toml").write_text(TABLE)
    (tmp_path / "table.toml").write_text(TABLE[:-5])
    with station(tmp_path) as server:
        page = visit(f"{server.url}/setup")
        page.on("dialog", lambda question: question.accept())
        page.get_by_role("button", name="Go back to the last good table").click()
        expect(page.get_by_role("navigation", name="Steps")).to_be_visible()
    assert (tmp_path / "table.toml").read_text() == TABLE
