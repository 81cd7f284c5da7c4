import cv2
import pytest

from tests.support.scenes import Scene

TABLE = """
[table]
size = ["3ft", "2ft"]

[camera]
height = "36in"

[[units]]
name = "Rifles"
side = "red"
tags = [20, 21, 22]
base = "1in"
height = "1.2in"
mount = "topper"

[[units]]
name = "Scouts"
side = "blue"
tags = [23, 24, 25, 99]
base = "1in"
height = "1.2in"
mount = "topper"

[[objectives]]
name = "Well"
tag = 26
mount = { size = "20mm", height = "2mm" }

[[objectives]]
name = "Camp"
at = ["6in", "10in"]

[[terrain]]
kind = "hill"
height = "1.5in"
outline = [["25in", "14in"], ["32in", "14in"], ["32in", "20in"], ["25in", "20in"]]
"""


@pytest.fixture(scope="session")
def grey():
    return Scene().camera.read().grey


@pytest.fixture
def photo(tmp_path, grey):
    cv2.imwrite(str(path := tmp_path / "photo.jpg"), grey)
    return path


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "table.toml").write_text(TABLE)
    return path
