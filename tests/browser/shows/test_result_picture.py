import itertools

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.pages import press
from tests.support.players import settle
from tests.support.server import Server

pytestmark = pytest.mark.slow

HOSTILE = '</text><IMG class=planted src=x>&"'
SIDES = [
    HOSTILE,
    "The Most Honourable and Ancient Company of Fenrisian Thunderwolf Riders, Second",
    "جيش الصحراء",
    "Ж" * 70,
]
# Notes the box of each text that is drawn, and of the table, and stands in for a share sheet.
SPY = """
    window.written = [];
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const size = this.measureText(text);
        const box = [x, y - size.actualBoundingBoxAscent, x + size.width, y + size.actualBoundingBoxDescent];
        written.push({ text, box });
        fillText.call(this, text, x, y);
    };
    const drawImage = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (image, x, y, width, height) {
        written.push({ text: "", box: [x, y, x + width, y + height] });
        drawImage.call(this, image, x, y, width, height);
    };
    navigator.canShare = () => true;
    navigator.share = async ({ files }) => (window.shared = files.map(({ name, type }) => [name, type]));
"""
DRAW = """async (result) => {
    const { resultPicture } = await import("/static/history/picture.js");
    written = [];
    await resultPicture(result);
    return written;
}"""


@pytest.fixture(scope="module")
def demo():
    """A finished game of four sides with awkward names."""
    with Server("demo", "--pins", "none") as demo:
        form = demo.ask("/api/setup/form?game=free&table=example")["form"]
        for unit, side in zip(form["units"], itertools.cycle(SIDES)):
            unit |= {"side": side, "name": f"<b>{unit['name']}"}
        demo.ask("/api/games", {"game": "free", "table": "example", "form": form})
        settle(demo)
        demo.tell("pick", key=f"first:{demo.screen['layout']['sides'][0]['name']}")
        demo.tell("pick", key="finish")
        demo.tell("pick", key=demo.game["question"]["choices"][-1]["key"])
        yield demo


def assert_in_order(written):
    boxes = [each["box"] for each in written]
    assert all(left >= 40 and top >= 30 and right <= 1160 and bottom <= 600 for left, top, right, bottom in boxes), (
        written
    )
    for one, other in itertools.combinations(boxes, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1], written


def test_the_end_of_a_game_offers_a_picture_in_which_names_stay_text(visit, demo):
    page = visit(demo.url)
    page.evaluate(f"() => {{ {SPY} }}")
    press(page, "Share the result")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the picture").click()
    with Image.open(saving.value.path()) as picture:
        assert (picture.format, picture.size) == ("JPEG", (1200, 630))
    written = page.evaluate("written")
    letters = "".join(each["text"] for each in written).replace(" ", "")
    assert all(side[:20].replace(" ", "") in letters for side in (HOSTILE, SIDES[2]))
    assert_in_order(written)
    press(page, "Share the picture")
    assert page.evaluate("shared") == [[f"battle-{demo.game['id']}.jpg", "image/jpeg"]]
    press(page, "Close")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.locator(".planted").count() == 0


@pytest.mark.parametrize("count", [2, 4, 6])
def test_any_winner_and_any_score_fit_beside_the_table(visit, demo, count):
    page = visit(f"{demo.url}/games")
    page.evaluate(f"() => {{ {SPY} }}")
    result = demo.ask(f"/api/games/{demo.game['id']}/result")
    sides = [side | {"score": 105 - 30 * n} for n, side in enumerate((2 * result["sides"])[:count])]
    for winner in sides[:4]:
        won = {"winner": winner["name"], "standing": f"{winner['label']} wins on points, 105 to 75.", "sides": sides}
        written = page.evaluate(DRAW, result | won | {"size": [60, 44]})
        assert_in_order(written)
        texts = [each["text"] for each in written]
        assert {"On points, 105 to 75.", *(str(side["score"]) for side in sides)} <= set(texts)
        assert any(text.endswith("wins") for text in texts)


def test_the_report_fits_a_phone_with_those_names_and_leads_to_the_picture(visit, demo):
    page = visit(f"{demo.url}/games/{demo.game['id']}/report.html?here")
    expect(page.locator("header")).to_contain_text(HOSTILE)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator(".planted, svg b").count() == 0
    page.get_by_role("link", name="Share or replay").click()
    expect(page.get_by_role("link", name="Save the picture")).to_be_visible()
