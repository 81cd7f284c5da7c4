"""What the dashboard and the commands show of a spoilt photo."""

import json
import shutil

import cv2
import pytest
from playwright.sync_api import expect

from tests.support.server import Server, run
from tests.support.shared import SHARED, needs_shared

pytestmark = [pytest.mark.slow, needs_shared]
SCENE = SHARED / "tables" / "small-game"


def test_a_blurred_photo_is_named_everywhere_and_its_unread_tags_are_marked(tmp_path, visit):
    for name in ("table.toml", "lens.yml"):
        shutil.copy(SCENE / name, tmp_path)
    table, photo = tmp_path / "table.toml", tmp_path / "photo.pgm"
    sharp = cv2.imread(str(SCENE / "photo.jpg"), cv2.IMREAD_GRAYSCALE)
    cv2.imwrite(str(photo), cv2.GaussianBlur(sharp, (0, 0), 2.8))
    says = "The picture is blurred. Focus the camera"
    measured = run("measure", table, photo, "--json")
    assert says in measured.stderr
    unread = json.loads(measured.stdout)["unread"]
    assert unread
    assert says in run("doctor", "--table", table, "--camera", photo, "--data", tmp_path / "data").stdout
    with Server("serve", "--table", table, "--camera", photo, "--pins", "none", "--data", tmp_path / "data") as server:
        page = visit(server.url)
        expect(page.get_by_text(says)).to_be_visible()
        expect(page.locator("#map circle.mark.ring.warn")).to_have_count(len(unread))
