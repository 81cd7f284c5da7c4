"""From a press on a phone until its result is painted, with 120 models and the browser slowed four times.

The two real armies in ../shared, and some militia, stand in a scrum. Each kind of press is made several times, and
the median of every kind must meet the target. A press is a bare click at a spot that was found beforehand, since
Playwright's own checks run in the slowed page, and would be timed with it.

Run from the project's folder: python -m benchmarks.painting [ROUNDS]
"""

import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator

from playwright.sync_api import Locator, Page, sync_playwright

from tests.support import real_armies
from tests.support.chromium import find_chromium
from tests.support.pages import PHONE, pixel_of
from tests.support.server import Client, Server

TARGET_MS = 150
MODELS, SLOWED = 120, 4
AT_REST = 1000  # ms after a press, by which the map has stopped gliding

Pixel = tuple[float, float]

# A message that is posted as a frame begins arrives once that frame has been painted.
STOPWATCH = """async () => {
  const { state, onStateChange } = await import("/static/state.js");
  let pressed, isResult, report;
  addEventListener("pointerup", ({ timeStamp }) => (pressed = timeStamp), true);
  onStateChange(() => {
    if (!isResult?.()) return;
    isResult = null;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => report(performance.now() - pressed);
    requestAnimationFrame(() => port2.postMessage(null));
  });
  window.expectResult = (measures) => {
    const { token } = state.game;
    isResult = () => (measures ? state.measured : state.game.token !== token);
    window.painted = new Promise((resolve) => (report = resolve));
  };
}"""


def middle_of(control: Locator) -> Pixel:
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def presses(page: Page, demo: Client) -> Iterator[tuple[str, Pixel]]:
    """One round of presses, each with its name."""

    def answer(key: str) -> Pixel:
        return middle_of(page.locator(f'#question [data-key="pick:{key}"]'))

    yield "Measure a unit", pixel_of(page, "model:Kroot Carnivores:1")
    yield "Begin an attack", answer("attack")
    unit = next(each["unit"] for each in demo.game["question"]["choices"] if each["unit"] and not each["why_not"])
    yield "Choose a unit on the map", pixel_of(page, f"model:{unit}:1")
    yield "Back to the attackers", answer("back")
    yield "Back to the turn", answer("back")
    yield "Next phase", answer(demo.game["question"]["choices"][0]["key"])
    yield "Undo", middle_of(page.get_by_role("button", name="Undo"))


def slowest_press(page: Page, demo: Client, rounds: int) -> float:
    """Print each kind of press, and return the longest of their medians in milliseconds."""
    page.locator("#question").wait_for()
    page.evaluate(STOPWATCH)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})
    page.wait_for_timeout(AT_REST)
    delays = defaultdict(list)
    for _ in range(rounds):
        for name, pixel in presses(page, demo):
            page.evaluate("measures => expectResult(measures)", name.startswith("Measure"))
            page.mouse.move(*pixel)
            page.wait_for_timeout(200)
            page.mouse.click(*pixel)
            page.wait_for_timeout(AT_REST)
            delays[name].append(page.evaluate("painted"))
    for name, each in delays.items():
        print(f"{name}: median {statistics.median(each):.0f} ms, slowest {max(each):.0f} ms")
    return float(max(map(statistics.median, delays.values())))


def main(rounds: str = "5") -> bool:
    with Server("demo", "--pins", "none") as demo, sync_playwright() as playwright:
        real_armies.deploy(demo, militia=16)
        real_armies.close_in(demo)
        assert sum(len(unit["models"]) for unit in demo.screen["layout"]["units"]) == MODELS
        demo.tell("pick", key="first:red")
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport=PHONE, device_scale_factor=2)
        page.goto(demo.url)
        return slowest_press(page, demo, int(rounds)) < TARGET_MS


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
