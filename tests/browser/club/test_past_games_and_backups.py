from contextlib import closing

import pytest
from playwright.sync_api import expect

from pi_app.storage.automatic_backups import save_automatic_backup
from pi_app.storage.database import Database
from tests.support.many_games import store_many_games
from tests.support.server import Server

pytestmark = pytest.mark.slow


def serving(data):
    return Server("serve", "--camera", "usb:63", "--data", data, "--pins", "none")


def test_past_games_are_paged_through_deleted_and_reopened(tmp_path, visit):
    store_many_games(tmp_path, 25)
    with serving(tmp_path) as station:
        page = visit(f"{station.url}/games")
        page.on("dialog", lambda dialog: dialog.accept())
        expect(page.get_by_role("link", name="Report")).to_have_count(20)
        page.get_by_role("link", name="Older games").click()
        expect(page.get_by_role("link", name="Report")).to_have_count(5)
        expect(page.get_by_role("link", name="Older games")).to_have_count(0)
        page.get_by_role("button", name="Delete").first.click()
        expect(page.get_by_role("link", name="Report")).to_have_count(4)
        page.get_by_role("button", name="Reopen").first.click()
        page.wait_for_url(f"{station.url}/")
        assert station.game["id"] == 4


def test_an_automatic_backup_is_restored_from_the_page_which_names_its_broken_file(tmp_path, visit):
    store_many_games(tmp_path, 2)
    with closing(Database(tmp_path)) as database:
        save_automatic_backup(database)
        (tmp_path / "armies").mkdir()
        (tmp_path / "armies/<b>Orcs.toml").write_text("[[units")
        save_automatic_backup(database)
    with serving(tmp_path) as station:
        page = visit(f"{station.url}/station")
        page.on("dialog", lambda dialog: dialog.accept())
        expect(page.get_by_text("Damage in armies/<b>Orcs.toml")).to_be_visible()
        page.get_by_role("button", name="Restore backup 2").click()
        expect(page.get_by_text("armies/<b>Orcs.toml: this is not valid TOML")).to_be_visible()
        next(line for line in station.process.stdout if "http" in line)
        expect(page.get_by_role("button", name="Carry on")).to_be_visible()
    assert (tmp_path / "before-restore-1/tablesight.sqlite3").exists()
