"""Takes the manual's pictures from the demo. Run from the project's folder: python -m scripts.screenshots [NAME...]"""

import io
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.support.chromium import find_chromium
from tests.support.in_view import SMALL_PHONE
from tests.support.pages import PHONE, TABLET, answer, pixel_at, pixel_of, press, tap
from tests.support.players import best_answer, move_models, over_http, play, set_down_armies, settle
from tests.support.server import Server
from tests.support.thrown_dice import TO_HIT, throw, thrown

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
SMALL_TV = {"width": 1280, "height": 720}


def shot_of(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def has_rolled(game: dict[str, Any]) -> bool:
    return any(entry["kind"] == "roll" for entry in game["log"])


def show_a_shot(page: Page, demo: Server, turn: str) -> None:
    """Plays the Simple Wargame until a unit picks its target in this turn, and opens the dashboard."""
    demo.ask("/api/games", {"game": "simple", "table": "example", "seed": 3})
    play(demo, over_http(demo), lambda game: turn in game["stage"] and "pick a target" in game["question"]["prompt"])
    page.goto(demo.url)
    page.locator("#question").wait_for()
    page.wait_for_timeout(1500)  # the map zooms to the question


def no_tags(page: Page, file: Path) -> None:
    """The camera's picture of untagged armies, beside the dashboard that is made from it."""
    with Server("demo", "--untagged") as demo:
        show_a_shot(page, demo, "1 of 4: Blue")
        shots = demo.open("/api/overhead").read(), page.screenshot()
    camera, screen = (cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR) for shot in shots)
    assert camera is not None and screen is not None
    side = len(camera)
    part = camera[side * 10 // 48 : side * 42 // 48, side * 26 // 48 : side * 45 // 48]  # of the 48" table: the shot
    scale = len(screen) / len(part)
    part = cv2.resize(part, (round(part.shape[1] * scale), len(screen)), interpolation=cv2.INTER_AREA)
    cv2.imwrite(str(file), np.hstack([part, screen]), [cv2.IMWRITE_JPEG_QUALITY, 90])


def dashboard(page: Page, file: Path) -> None:
    with Server("demo") as demo:
        show_a_shot(page, demo, "2 of 4: Red")
        page.screenshot(path=file)


def tour(page: Page, file: Path) -> None:
    """A moving picture: an untagged unit is dragged onto an objective and measured, and thrown dice are read."""
    frames: list[tuple[Image.Image, int]] = []

    def hold(milliseconds: int) -> None:
        frames.append((shot_of(page), milliseconds))

    with Server("demo", "--untagged") as demo:
        set_down_armies(demo)
        demo.tell("pick", key="first:red")
        page.set_viewport_size({"width": 960, "height": 600})
        page.goto(demo.url)
        press(page, "More", exact=True)
        press(page, "Camera's picture")
        press(page, "Play", exact=True)
        page.locator("#map image").wait_for()
        page.wait_for_timeout(1500)
        hold(1200)
        start, end = np.array(pixel_of(page, "model:Red Rifles:1")), np.array(pixel_at(page, 7, 19))
        page.mouse.move(*start)
        page.mouse.down()
        for share in np.linspace(0.2, 1, 6):
            page.mouse.move(*(start + share * (end - start)))
            hold(90)
        page.mouse.up()
        page.wait_for_timeout(4000)
        hold(1800)
        tap(page, "model:Red Rifles:1")
        page.wait_for_timeout(1500)
        hold(2200)
        tap(page, "model:Red Rifles:1")
        demo.tell("roll-freely", count=6, needs=4, side="red", camera=True)
        page.wait_for_timeout(1000)
        hold(900)
        throw(demo, [6, 4, 2, 5, 1, 4])
        page.wait_for_timeout(3000)
        hold(2600)
    pictures, durations = zip(*frames, strict=True)
    pictures[0].save(file, save_all=True, append_images=pictures[1:], duration=durations, loop=0, quality=85)


def phone(page: Page, file: Path) -> None:
    """Three screens side by side: a question, a tapped unit and a roll."""
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="light")
    with Server("demo") as demo:
        show_a_shot(page, demo, "2 of 4: Red")
        shots = [shot_of(page)]
        press(page, "Measure", exact=True)
        tap(page, next(each["id"] for each in demo.screen["live"]["pieces"] if each["id"].startswith("model:Red")))
        page.wait_for_timeout(1500)
        shots.append(shot_of(page))
        press(page, "Play", exact=True)
        answer(page, best_answer(demo.game["question"]))
        page.wait_for_timeout(1000)
        answer(page, "roll")
        page.wait_for_timeout(2000)
        shots.append(shot_of(page))
    step = PHONE["width"] + 24
    row = Image.new("RGB", (3 * step - 24, PHONE["height"]), "#46515a")
    for number, shot in enumerate(shots):
        row.paste(shot, (number * step, 0))
    row.save(file, optimize=True)


def overlay(page: Page, file: Path) -> None:
    """The score bar over the camera view, as two sources of a stream."""
    page.set_viewport_size(SMALL_TV)
    with Server("demo") as demo:
        demo.ask("/api/games", {"game": "simple", "table": "example", "seed": 3})
        play(demo, over_http(demo), lambda game: "2 of 4: Red" in game["stage"] and bool(game["question"]["dice"]))
        stream = Image.new("RGBA", (SMALL_TV["width"], SMALL_TV["height"]), "#14181b")
        for path in ("/camera", "/overlay"):
            page.goto(demo.url + path)
            page.wait_for_timeout(2000)
            if path == "/overlay":
                demo.tell("roll")
                page.wait_for_timeout(2000)
            stream.alpha_composite(Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA"))
    stream.convert("RGB").save(file, quality=88)


def real_dice(page: Page, file: Path) -> None:
    """Ten thrown dice as the camera sees them, beside the phone that asks about the one in the glare."""
    page.set_viewport_size(SMALL_PHONE)
    with Server("demo") as demo:
        settle(demo)
        demo.tell("roll-freely", count=len(TO_HIT), needs=3, side="red", camera=True)
        throw(demo, TO_HIT, in_glare=1)
        page.goto(demo.url)
        page.locator("#one-die").wait_for()
        page.wait_for_timeout(2000)
        x, y = np.mean([die["at"] for die in thrown(demo)["dice"]], axis=0)
        camera, screen = Image.open(demo.open("/api/overhead")), shot_of(page)
    left, top, right, bottom = (camera.width / 48 * inches for inches in (x - 7, 41 - y, x + 7, 55 - y))
    both = Image.new("RGB", (screen.height + screen.width, screen.height))
    both.paste(camera.crop((left, top, right, bottom)).resize((screen.height, screen.height)))
    both.paste(screen, (screen.height, 0))
    both.save(file, quality=88)


def report(page: Page, file: Path) -> None:
    page.emulate_media(color_scheme="light")
    with Server("demo") as demo:
        demo.ask("/api/games", {"game": "simple", "table": "example", "seed": 5})
        play(demo, over_http(demo))
        page.goto(f"{demo.url}/games/{demo.game['id']}/report.html")
        page.screenshot(path=file)


def tv(page: Page, file: Path) -> None:
    with Server("demo", "--game", "simple") as demo:
        demo.ask("/api/games/guided", {})
        while demo.game["question"]["kind"] == "move":
            move_models(demo)
        demo.tell("pick", key="friend")
        play(demo, over_http(demo), has_rolled)
        page.set_viewport_size(SMALL_TV)
        page.goto(demo.url + "/tv")
        page.locator("#codes img").wait_for()
        page.wait_for_timeout(2000)
        page.screenshot(path=file)


TAKERS = {
    "tour.webp": tour,
    "no-tags.jpg": no_tags,
    "dashboard.png": dashboard,
    "phone.png": phone,
    "real-dice.jpg": real_dice,
    "tv.png": tv,
    "overlay.jpg": overlay,
    "report.png": report,
}


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for name in sys.argv[1:] or TAKERS:
            with browser.new_page(viewport=TABLET, color_scheme="dark") as page:
                TAKERS[name](page, PICTURES / name)


if __name__ == "__main__":
    main()
