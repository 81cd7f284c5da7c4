"""The map with two real armies on it, judged by the boxes that the browser really draws."""

import itertools
import json

import pytest
import shapely
from playwright.sync_api import expect

from tests.support import real_armies
from tests.support.pages import TABLET, TV, pixel_of, press, tap
from tests.support.server import Server
from tests.support.shared import needs_shared

pytestmark = [pytest.mark.slow, needs_shared]

SMALL_PHONE = {"width": 360, "height": 640}

DRAWN = """map => {
  const box = (each) => (({ left, top, right, bottom }) => [left, top, right, bottom])(each.getBoundingClientRect());
  const all = (selector, within = map) => [...within.querySelectorAll(selector)];
  const toTable = map.firstChild.getScreenCTM().inverse();
  const centre = (piece) => {
    const [left, top, right, bottom] = box(piece.querySelector(".base"));
    return new DOMPoint((left + right) / 2, (top + bottom) / 2).matrixTransform(toTable);
  };
  const pieces = all("[data-piece]");
  return {
    map: box(map),
    tools: all("#map-tools > *", document).map(box),
    bases: Object.fromEntries(pieces.map((piece) => [piece.dataset.piece, box(piece.querySelector(".base"))])),
    shapes: Object.fromEntries(all("[data-unit-shape]").map((shape) => [
      shape.dataset.unitShape,
      pieces.filter((piece) => shape.firstChild.isPointInFill(centre(piece))).map((piece) => piece.dataset.piece),
    ])),
    labels: all(".map-label").map((label) => ({
      of: label.dataset.labelOf ?? null,
      text: label.textContent,
      lines: all("text", label).map(box),
      tip: all("circle", label).map(box)[0] ?? null,
    })),
  };
}"""


@pytest.fixture(scope="module")
def armies():
    with Server("demo", "--pins", "none") as demo:
        real_armies.deploy(demo)
        yield demo


@pytest.fixture(scope="module", params=["deployed", "scrum"])
def demo(armies, request):
    if request.param == "scrum":
        real_armies.close_in(armies)
        armies.tell("pick", key="first:red")
    return armies


def readable_labels(page, demo):
    """The map's labels by what they name, once each has been found whole, clear of all else, and by its own unit."""
    page.locator("#map:not(.gliding) .map-label").first.wait_for()
    drawn, units = (
        page.locator("#map").evaluate(DRAWN),
        {u["name"]: u["models"] for u in demo.screen["layout"]["units"]},
    )
    models = {piece for each in units.values() for piece in each}
    assert {unit: set(inside) & models for unit, inside in drawn["shapes"].items()} == {
        unit: set(own) for unit, own in units.items()
    }
    bases = {piece: shapely.box(*box) for piece, box in drawn["bases"].items()}
    labels = [(label, shapely.union_all([shapely.box(*box) for box in label["lines"]])) for label in drawn["labels"]]
    for (one, here), (other, there) in itertools.combinations(labels, 2):
        assert not here.intersects(there), (one, other)
    for label, area in labels:
        assert shapely.box(*drawn["map"]).contains(area), label
        assert [piece for piece, base in bases.items() if base.intersects(area)] == [], label
        assert not any(shapely.box(*tool).intersects(area) for tool in drawn["tools"]), label
        if own := units.get(label["of"]):
            end = shapely.box(*label["tip"]).centroid if label["tip"] else area
            gaps = {piece: bases[piece].distance(end) for piece in models}
            assert min(gaps[piece] for piece in own) < 0.6 * (label["lines"][0][3] - label["lines"][0][1]), label
            assert label["tip"] or min(gaps, key=gaps.get) in own, label
    return {label["of"]: label["text"] for label, _ in labels}


@pytest.mark.parametrize(("path", "size", "least"), [("/", SMALL_PHONE, 8), ("/", TABLET, 30), ("/tv", TV, 30)])
def test_every_unit_is_outlined_and_no_label_covers_anything_or_is_cut_off(visit, demo, path, size, least):
    labels, layout = readable_labels(visit(demo.url + path, size), demo), demo.screen["layout"]
    names = [labels[unit["name"]] for unit in layout["units"] if unit["name"] in labels]
    assert len(set(names)) == len(names) >= least
    assert max(map(len, names)) <= 12
    assert all(labels[f"objective:{name}"].startswith(name) for name in real_armies.MARKERS)
    assert [labels[zone["id"]] for zone in layout["zones"]] == ["Red's zone", "Blue's zone"]


def test_a_tapped_unit_is_named_with_its_nearest_enemies_and_the_rest_come_on_a_tap(visit, demo):
    page, unit = visit(demo.url, SMALL_PHONE), "Crisis Starscythe Battlesuits 2"
    enemies = demo.ask(f"/api/unit?name={unit.replace(' ', '+')}")["enemies"]
    tap(page, f"model:{unit}:2")
    expect(page.locator(".sight")).to_have_count(3 * 3)
    labels = readable_labels(page, demo)
    assert labels[unit] == "Starscythe 2"
    assert [name for name, text in labels.items() if '"' in text] == [enemy["name"] for enemy in enemies[:3]]
    press(page, f"Show {len(enemies) - 3} more")
    expect(page.locator(".sight")).to_have_count(3 * len(enemies))
    readable_labels(page, demo)
    page.get_by_title(f"Draw only the sight lines to {enemies[-1]['name']}").click()
    expect(page.locator(".sight")).to_have_count(3)
    assert readable_labels(page, demo)[enemies[-1]["name"]].endswith('"')


def test_the_unit_that_is_asked_about_is_named_wherever_it_stands(visit, demo):
    page = visit(demo.url, SMALL_PHONE, reduced_motion="reduce")
    demo.tell("pick", key="attack")
    choices = [choice for choice in demo.game["question"]["choices"] if choice["unit"]]
    for choice in choices[::5]:
        demo.tell("pick", key=choice["key"])
        expect(page.locator(f".chosen[data-label-of={json.dumps(choice['unit'])}]")).to_be_visible()
        assert choice["unit"] in readable_labels(page, demo)
        # Every target can still be tapped.
        room = page.locator("#map").bounding_box()
        for x, y in (pixel_of(page, f"model:{c['unit']}:1") for c in demo.game["question"]["choices"][:3] if c["unit"]):
            assert 0 < x - room["x"] < room["width"]
            assert 0 < y - room["y"] < room["height"]
        demo.tell("pick", key="back")
    demo.tell("pick", key="back")


def test_the_turning_handle_keeps_off_the_name_of_the_tapped_unit(visit, demo):
    page = visit(demo.url)
    for unit in ("Commander Farsight", "Commander Shadowsun", "Ghostkeel Battlesuit", "Kroot Carnivores"):
        tap(page, f"model:{unit}:1")
        expect(page.locator("#measurement li").first).to_be_attached()
        boxes = [each.bounding_box() for each in page.locator("#handle, #map .map-label.chosen text").all()]
        *name, handle = (shapely.box(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in boxes)
        assert name
        assert not any(handle.intersects(name)), unit
        press(page, "Clear the measurement")
