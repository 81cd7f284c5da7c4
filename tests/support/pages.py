"""A player's fingers on the dashboard."""

import json

PHONE = {"width": 390, "height": 800}
TABLET = {"width": 1180, "height": 820}
TV = {"width": 1920, "height": 1080}


def pixel_at(page, x, y, on="#map"):
    """The pixel at which a point on the table shows, once the map is at rest."""
    script = "(map, [x, y]) => new DOMPoint(x, y).matrixTransform(map.getScreenCTM()).toJSON()"
    point = page.locator(f"{on}:not(.gliding) > g").first.evaluate(script, [x, y])
    return point["x"], point["y"]


def pixel_of(page, piece):
    box = page.locator(f"#map:not(.gliding) [data-piece={json.dumps(piece)}] .base").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, piece):
    page.mouse.click(*pixel_of(page, piece))


def drag(page, piece, x, y):
    page.mouse.move(*pixel_of(page, piece))
    page.mouse.down()
    page.mouse.move(*pixel_at(page, x, y), steps=4)
    page.mouse.up()


def answer(page, key):
    """Tap the answer with this key, such as "pick:done", once the page takes taps."""
    page.locator(f'#question [data-key="{key}"][aria-disabled="false"]').click()


def asked(page, question_type):
    """The question's card, for as long as the question is of this type."""
    return page.locator(f'#question[data-type="{question_type}"]')


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).first.click()
