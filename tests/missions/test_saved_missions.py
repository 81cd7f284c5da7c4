"""What a saved mission keeps, and what it makes of a table with other terrain and other sides."""

import pytest

from pi_app.storage.files import TomlFolder
from pi_app.tables.forms import edited, form_of
from pi_app.tables.missions.missions import mission_page, save_mission, with_mission
from pi_app.tables.source import TableSource
from rules.play.standard_deployments import standard_deployments

OUTLINE = [["1in", "1in"], ["9in", "1in"], ["9in", "9in"]]
AS_RELEASED = 'version = 1\ngame = "free"\n\n[table]\nsize = ["4ft", "4ft"]\n\n[mission]\nrounds = 3\n'


def piece(name, kind, **more):
    return {"name": name, "kind": kind, "height": "2in", "outline": OUTLINE, **more}


def table(*terrain, pointers=(), sides=("red", "blue"), size="4x4ft", **sections):
    units = [{"name": side, "side": side, "count": 1, "base": "25mm", "height": "30mm"} for side in sides]
    blank = TableSource(f'[table]\nsize = "{size}"\npointers = {list(pointers)}\n', "table.toml")
    return edited(blank, form_of(blank) | {"terrain": list(terrain), "units": units, **sections})


@pytest.fixture
def folder(tmp_path):
    return TomlFolder(tmp_path, "mission")


def loaded(folder, onto):
    (saved,) = mission_page(1, onto, folder).saved
    return with_mission(onto, saved.form).table(), saved.note


def ticks(found):
    return {each.name: each.blocks_sight if each.opaque is None else each.opaque for each in found.terrain}


def test_the_sight_ticks_and_the_pointers_come_back_as_they_were_saved(folder):
    tag = {"tag": 15, "at": ["5in", "3in"]}
    ticked = piece("Copse", "wood", blocks_sight=True), piece("Abbey", "ruin", blocks_sight=False, **tag)
    save_mission(folder, "Fog", saved := table(*ticked, piece("Grove", "wood"), pointers=(8, 9)), True)
    changed = table(piece("Copse", "wood"), piece("Abbey", "ruin", **tag), piece("Grove", "wood", blocks_sight=True))
    assert loaded(folder, changed) == (saved.table(), "")


def test_other_terrain_goes_by_its_kind_where_that_is_plain_and_is_named_where_it_is_not(folder):
    woods = piece("Copse", "wood", blocks_sight=True), piece("Grove", "wood", blocks_sight=True)
    save_mission(folder, "Fog", table(*woods, piece("Abbey", "ruin", blocks_sight=False), piece("Keep", "ruin")), True)
    other = table(piece("Forest", "wood"), piece("Mill", "ruin"), piece("Copse", "marsh"), pointers=(8, 9))
    found, note = loaded(folder, other)
    assert (ticks(found), found.pointers) == ({"Forest": True, "Mill": True, "Copse": False}, ())
    assert note == "It was saved with other terrain, so check the sight ticks of Mill and Copse."


def test_a_mission_that_the_release_saved_leaves_the_ticks_and_the_pointers_alone(folder):
    folder.put("Old", AS_RELEASED)
    found, note = loaded(folder, table(piece("Copse", "wood", blocks_sight=True), pointers=(8, 9)))
    assert (found.mission.rounds, ticks(found), len(found.pointers), note) == (3, {"Copse": True}, 2, "")


def test_a_deployment_zone_goes_to_whoever_is_that_side_tonight(folder):
    save_mission(folder, "Raid", table(zones=[{"name": "Gate", "outline": OUTLINE, "side": "Second"}]), True)
    found, _ = loaded(folder, table(sides=("orks", "elves")))
    assert [[zone.name for zone in found.zones_of(side)] for side in ("orks", "elves")] == [[], ["Gate"]]


def test_a_side_s_own_line_goes_to_whoever_is_that_side_tonight(folder):
    save_mission(folder, "Raid", table(mission={"lines": [{"side": "Blue"}, {"holding": "more"}]}), True)
    found, _ = loaded(folder, table(sides=("blue", "elves")))
    assert [line.side and found.side_called(line.side) for line in found.mission.lines] == ["elves", None]


@pytest.mark.parametrize("number", [0, 5])
def test_a_standard_deployment_is_stretched_to_a_smaller_table_and_other_places_stay(folder, number):
    def typed(point):
        return [f"{length}in" for length in point]

    large, small = (standard_deployments(size)[number] for size in ((72, 48), (30, 22)))
    zones = [{"name": name, "outline": list(map(typed, corners))} for name, corners in large.zones.items()]
    markers = [{"name": name, "at": typed(at)} for name, at in (large.markers | {"Ours": (3, 4)}).items()]
    save_mission(folder, "Raid", table(size="72x48in", zones=zones, objectives=markers), True)
    found, note = loaded(folder, table(size="30x22in"))
    assert {zone.name: zone.outline for zone in found.zones} == small.zones
    assert {marker.name: marker.at for marker in found.objectives} == small.markers | {"Ours": (3, 4)}
    assert note.endswith(f"Its deployment, {small.name}, is stretched to this one.")


def test_terrain_is_an_objective_only_if_the_mission_says_so(folder):
    save_mission(
        folder, "Hold", table(piece("Abbey", "ruin", objective=True), piece("Keep", "ruin", objective=True)), True
    )
    found, note = loaded(folder, table(piece("abbey", "ruin"), piece("Mill", "ruin", objective=True)))
    assert [each.objective for each in found.terrain] == [True, False]
    assert note == "It uses terrain that this table lacks: Keep."


def test_a_mission_that_scores_after_a_phase_is_saved_and_leaves_the_order_of_play_alone(folder):
    scoring = {"scored": "phase", "phase": "Command"}
    save_mission(folder, "Hold", table(rules={"order": {"phases": ["Command", "Fight"]}}, mission=scoring), True)
    found, _ = loaded(folder, table(rules={"order": {"phases": ["Move", "Command"]}}))
    assert (found.mission.phase, list(found.rules.order.phases)) == ("Command", ["Move", "Command"])
