"""A station whose camera has yet to give its first picture."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.pins import wired_demo
from vision.simulated.camera import SimulatedCamera


@pytest.mark.slow
def test_the_page_is_served_before_the_first_picture_and_its_state_shows_the_measured_table(monkeypatch):
    may_look, read = threading.Event(), SimulatedCamera.read
    monkeypatch.setattr(SimulatedCamera, "read", lambda camera: may_look.wait() and read(camera))
    monkeypatch.setattr("pi_app.session.first_picture._PATIENCE", 600)
    with wired_demo("skirmish") as demo, ThreadPoolExecutor(1) as phone:
        try:
            screen = phone.submit(lambda: demo.screen)
            assert (demo.status("/"), demo.status("/static/dom.js")) == (200, 200)
            assert not screen.done()
        finally:
            may_look.set()
        assert any(piece["state"] == "seen" for piece in screen.result()["live"]["pieces"])
