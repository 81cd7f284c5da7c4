import itertools

import pytest
from playwright.sync_api import expect

from tests.support.server import Server

pytestmark = pytest.mark.slow

BOXES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"


def are_apart(one, other):
    return any(
        a[start] + a[length] <= b[start] + 1
        for a, b in ((one, other), (other, one))
        for start, length in (("x", "width"), ("y", "height"))
    )


def test_on_a_small_phone_no_name_on_the_picture_covers_another_or_a_tag(visit):
    with Server("demo", "--game", "free", "--pins", "none") as demo:
        page = visit(demo.url + "/setup#units", {"width": 360, "height": 640})
        expect(page.locator("#overhead text", has_text="Red Rifles")).to_be_visible()
        names, tags = (page.locator(f"#overhead {part}").evaluate_all(BOXES) for part in ("text", "[data-tag]"))
    assert len(names) >= 8
    assert all(are_apart(*pair) for pair in (*itertools.combinations(names, 2), *itertools.product(names, tags)))
