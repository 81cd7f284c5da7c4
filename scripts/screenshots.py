"""Takes the manual's pictures from the demo. Run from the project's folder: python -m scripts.screenshots"""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.chromium import find_chromium
from tests.support.pages import TABLET, TV
from tests.support.players import move_models, over_http, play
from tests.support.server import Server

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"


def main() -> None:
    with Server("demo", "--game", "simple") as demo, sync_playwright() as playwright:
        demo.ask("/api/games", {"game": "simple", "seed": 3})
        play(
            demo, over_http(demo), lambda game: "2 of 4: Red" in game["stage"] and "whom" in game["question"]["prompt"]
        )
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page(viewport=TABLET)
        page.goto(demo.url)
        page.locator("#question").wait_for()
        page.screenshot(path=PICTURES / "dashboard.png")

        demo.ask("/api/games/guided", {})
        while demo.game["question"]["kind"] == "move":
            move_models(demo)
        demo.tell("pick", key="friend")
        play(demo, over_http(demo), lambda game: any(entry["kind"] == "roll" for entry in game["log"]))
        page.set_viewport_size({side: pixels * 2 // 3 for side, pixels in TV.items()})
        page.goto(demo.url + "/tv")
        page.locator("#codes img").wait_for()
        page.screenshot(path=PICTURES / "tv.png", animations="disabled")


if __name__ == "__main__":
    main()
