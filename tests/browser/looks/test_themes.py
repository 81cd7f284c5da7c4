"""The light and the dark theme, and the name and icon on a home screen."""

from urllib.parse import urljoin

import cv2
import numpy as np
import pytest

from pi_app.tables.colours import side_styles
from tests.support.accessibility import needs_axe, serious_faults
from tests.support.server import Server

pytestmark = pytest.mark.slow

STRANGER = {"X-Forwarded-For": "another device"}
SIDE_COLOURS = [style.colour for style in side_styles(list("abcdef")).values()]
# Writes a word in each colour on each ground, at the top of the page.
SWATCHES = """async ([colours, grounds, classes]) => {
  const { html } = await import("/static/dom.js");
  for (const ground of grounds) {
    const words = colours.map((colour) => html("span", { class: "side swatch", colour }, "Word "));
    const row = html("p", { class: classes }, words);
    row.style.background = `var(--${ground})`;
    document.body.prepend(row);
  }
}"""


@pytest.fixture(scope="module")
def station():
    with Server("demo", "--pins", "none") as station:
        station.in_station_mode()
        yield station


def in_hex(css_colour):
    return "#" + bytes(map(int, css_colour.removeprefix("rgb(").removesuffix(")").split(","))).hex()


@pytest.mark.parametrize(("path", "light_ones"), [("/", ["light"]), ("/games", ["light"]), ("/tv", [])])
def test_a_page_and_the_browser_s_bar_follow_the_device_but_the_tv_stays_dark(visit, station, path, light_ones):
    page = visit(station.url + path)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        paper = in_hex(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        bar = page.locator("meta[name=theme-color]").evaluate_all(
            "(all) => all.find((each) => matchMedia(each.media).matches).content"
        )
        assert (bar, min(bytes.fromhex(paper[1:])) > 200) == (paper, theme in light_ones)


@needs_axe
def test_every_side_s_colour_can_be_read_on_every_ground_in_both_themes(visit, station):
    page = visit(station.url + "/games")
    page.evaluate(SWATCHES, [SIDE_COLOURS, ["paper", "card", "raised", "warn-wash", "bad-wash"], None])
    assert serious_faults(page) == []


@needs_axe
@pytest.mark.parametrize(("colour", "theme"), [("#eee", "light"), ("#222", "dark")])
def test_the_accessibility_check_finds_words_that_are_faint_in_one_theme_only(visit, station, colour, theme):
    page = visit(station.url + "/games")
    page.locator("h1").evaluate("(title, colour) => title.style.color = colour", colour)
    assert [fault[:2] for fault in serious_faults(page)] == [(f"{page.url} in the {theme} theme", "color-contrast")]


def test_on_the_mat_sides_keep_their_own_colours_in_the_light_theme(visit, station):
    page = visit(station.url + "/games", color_scheme="light")
    page.evaluate(SWATCHES, [SIDE_COLOURS, ["paper"], "on-mat"])
    shown = page.locator(".swatch").evaluate_all("(all) => all.map((each) => getComputedStyle(each).color)")
    assert list(map(in_hex, shown)) == SIDE_COLOURS


def test_a_stranger_at_a_station_gets_the_name_and_icons_for_a_home_screen(visit, station):
    page = visit(station.url, headers=STRANGER)
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (found["errors"], found["manifest"]["name"]) == ([], "Tablesight")
    manifest = page.request.get(found["url"]).json()
    icons = {urljoin(found["url"], icon["src"]): icon["sizes"] for icon in manifest["icons"]}
    icons[page.locator("link[rel=apple-touch-icon]").evaluate("(link) => link.href")] = "180x180"
    assert sorted(icons.values()) == ["180x180", "192x192", "512x512"]
    for address, size in icons.items():
        reply = page.request.get(address)
        picture = cv2.imdecode(np.frombuffer(reply.body(), np.uint8), cv2.IMREAD_UNCHANGED)
        # With no alpha channel, which an iPhone would fill with black.
        assert (reply.headers["content-type"], picture.shape) == ("image/png", (*map(int, size.split("x")), 3))
