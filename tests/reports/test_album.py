import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest

from pi_app.photos import album as albums
from pi_app.photos.album import Album
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore
from pi_app.storage.preferences import Preferences
from tests.support.many_games import store_many_games

PHOTO = b"a JPEG..\xff\xd9"


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """An album for three stored games, with the numbers of their steps."""
    monkeypatch.setattr(albums, "LEFT_FREE", 0)
    store_many_games(tmp_path, 3)
    (preferences := Preferences(tmp_path)).change(turn_photos=True)
    with closing(Database(tmp_path)) as database:
        store = GameStore(database)
        steps = sorted({entry.step for entry in store.log(1) if not entry.undone})
        album = Album(tmp_path / "photos", store, preferences)
        yield SimpleNamespace(album=album, steps=steps, database=database, preferences=preferences)


def test_nothing_is_kept_or_shown_while_the_owner_does_not_allow_it(kept):
    first, second, *_ = kept.steps
    kept.album.add(1, first, PHOTO)
    kept.preferences.change(turn_photos=None)
    kept.album.add(1, second, PHOTO)
    assert (kept.album.photos(1), kept.album.sizes()) == ({}, [10])
    kept.preferences.change(turn_photos=True)
    assert kept.album.photos(1)[first] == PHOTO


def test_the_oldest_photos_make_way(kept, monkeypatch):
    monkeypatch.setattr(albums, "MOST_A_GAME", 3)
    monkeypatch.setattr(albums, "MOST_BYTES", 70)
    for game in (1, 2, 3):
        for step in kept.steps[:4]:
            kept.album.add(game, step, PHOTO)
    assert [list(kept.album.photos(game)) for game in (1, 2, 3)] == [kept.steps[3:4], *[kept.steps[1:4]] * 2]
    assert sum(kept.album.sizes()) == 70


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE games SET started = '2031-01-01T10:00:00+00:00'",
        "UPDATE steps SET state = CAST(state || 'another' AS BLOB)",
        "UPDATE events SET undone = 1",
    ],
)
def test_a_photo_is_not_shown_with_another_game_or_step_of_the_same_number_nor_an_undone_one(kept, change):
    kept.album.add(1, kept.steps[0], PHOTO)
    assert kept.album.photos(1)
    with kept.database.transaction() as sql:
        sql.execute(change)
    assert kept.album.photos(1) == {}


def test_a_short_or_failing_disk_gets_no_photo_and_the_owner_is_told(kept, monkeypatch, tmp_path):
    monkeypatch.setattr(albums, "LEFT_FREE", 2 * shutil.disk_usage(tmp_path).total)
    kept.album.add(1, kept.steps[0], PHOTO)
    assert (kept.album.sizes(), "free" in kept.album.trouble) == ([], True)
    monkeypatch.setattr(albums, "LEFT_FREE", 0)
    (tmp_path / "photos").write_text("in the folder's way")
    kept.album.add(1, kept.steps[0], PHOTO)
    assert (kept.album.sizes(), "could not be saved" in kept.album.trouble) == ([], True)
    (tmp_path / "photos").unlink()
    kept.album.add(1, kept.steps[0], PHOTO)
    assert (kept.album.sizes(), kept.album.trouble) == ([10], "")


def test_a_photo_that_is_cut_short_is_left_out(kept):
    kept.album.add(1, kept.steps[0], PHOTO[:-3])
    assert (kept.album.sizes(), kept.album.photos(1)) == ([7], {})
