"""From a press on a phone until its result is painted, with 120 models and the browser slowed four times.

The two real armies in ../shared, and some militia, stand in a scrum. Each kind of press is made several times, and
the median of every kind must meet the target. The page's own processor time is given too, which other work on the
machine disturbs less.

Run from the project's folder: python -m benchmarks.painting [ROUNDS]
"""

import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import CDPSession, Page, sync_playwright

from tests.support import real_armies
from tests.support.chromium import find_chromium
from tests.support.pages import PHONE, answer, tap
from tests.support.server import Client, Server

TARGET_MS = 150
MODELS, SLOWED = 120, 4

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


def presses(page: Page, demo: Client) -> Iterator[tuple[str, Callable[[], None]]]:
    """One round of presses, each with its name."""

    def choose(kind: str) -> None:
        choice = next(each for each in demo.game["question"]["choices"] if each["unit"] and not each["why_not"])
        if kind == "map":
            tap(page, f"model:{choice['unit']}:1")
        else:
            answer(page, f"pick:{choice['key']}")

    yield "Measure a unit", partial(tap, page, "model:Kroot Carnivores:1")
    yield "Begin an attack", partial(answer, page, "pick:attack")
    yield "Choose a unit on the map", partial(choose, "map")
    yield "Back to the attackers", partial(answer, page, "pick:back")
    yield "Back to the turn", partial(answer, page, "pick:back")
    yield "Next phase", lambda: answer(page, f"pick:{demo.game['question']['choices'][0]['key']}")
    yield "Undo", page.get_by_role("button", name="Undo").click


def busy_ms(devtools: CDPSession) -> float:
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return 1000 * float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))


def slowest_press(page: Page, demo: Client, rounds: int) -> float:
    """Print each kind of press, and return the longest of their medians in milliseconds."""
    page.locator("#question").wait_for()
    page.evaluate(STOPWATCH)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})
    delays, work = defaultdict(list), defaultdict(list)
    for _ in range(rounds):
        for name, press in presses(page, demo):
            page.wait_for_timeout(1000)
            page.evaluate("measures => expectResult(measures)", name.startswith("Measure"))
            before = busy_ms(devtools)
            press()
            delays[name].append(page.evaluate("painted"))
            work[name].append(busy_ms(devtools) - before)
    for name, each in delays.items():
        print(f"{name}: median {statistics.median(each):.0f} ms, slowest {max(each):.0f} ms, ", end="")
        print(f"the page's processor time {statistics.median(work[name]):.0f} ms")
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
