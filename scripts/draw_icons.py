"""Draws the home screen's PNG icons from web/static/icon.svg: `python -m scripts.draw_icons`."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.chromium import find_chromium

STATIC = Path(__file__).parent.parent / "web/static"
# The share of each icon's width that the drawing takes. Android may cut the largest to a circle.
SHARES = {180: 0.94, 192: 0.94, 512: 0.78}


def main() -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.goto((STATIC / "icon.svg").as_uri())
        # A phone rounds the corners itself, so the ground fills the square.
        page.locator("rect").evaluate(
            "(ground) => ground.ownerSVGElement.style.background = ground.getAttribute('fill')"
        )
        for size, share in SHARES.items():
            page.set_viewport_size({"width": size, "height": size})
            side = 64 / share
            box = f"{32 - side / 2} {32 - side / 2} {side} {side}"
            page.locator("svg").evaluate("(icon, box) => icon.setAttribute('viewBox', box)", box)
            page.screenshot(path=STATIC / f"home-screen/icon-{size}.png")


if __name__ == "__main__":
    main()
