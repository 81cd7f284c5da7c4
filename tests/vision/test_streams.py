"""Real MJPEG and RTSP streams, served on loopback."""

import socket
import threading
import time
import traceback
from contextlib import closing, contextmanager
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from calibration.pose import Optics
from rules.table.errors import TablesightError
from tests.support.scenes import LENS, Scene
from tests.support.server import wait_until
from tests.support.streams import PASSWORD, SECRET, MjpegCamera, RtspCamera
from vision.live import LiveCamera
from vision.sources.stream_address import StreamAddress, is_address, shown

pytest.importorskip("av", reason="PyAV is not installed: run ./setup.sh test")


def plain(level, size=(240, 320)):
    return np.full((*size, 3), level, np.uint8)


@pytest.fixture(params=["mjpeg", pytest.param("rtsp", marks=pytest.mark.slow)])
def camera(request, tmp_path):
    with closing(MjpegCamera(plain(60)) if request.param == "mjpeg" else RtspCamera(plain(60), tmp_path)) as camera:
        yield camera


def opened(address):
    return closing(StreamAddress.parse(address).open())


def level(frame):
    return round(frame.grey.mean(), -1)


@contextmanager
def watched(address, scene):
    live = LiveCamera(StreamAddress.parse(address).open, scene.table, Optics(LENS))
    live.start()
    try:
        yield live
    finally:
        live.stop()


@pytest.mark.parametrize(
    ("typed", "url", "to_show"),
    [
        (" HTTP://phone.local:8080 ", "http://phone.local:8080", "http://phone.local:8080"),
        ("rtsp://me:a@b:c d@[::1]:554/live", "rtsp://me:a%40b%3Ac%20d@[::1]:554/live", "rtsp://[::1]:554/…"),
        ("https://me:a%2Fb@cam", "https://me:a%2Fb@cam", "https://cam/…"),
        ("http://cam/video?user=me&pwd=hush", "http://cam/video?user=me&pwd=hush", "http://cam/…"),
        ("rtsp://cam/user=me_password=hush", "rtsp://cam/user=me_password=hush", "rtsp://cam/…"),
    ],
)
def test_an_address_shows_only_where_the_camera_is(typed, url, to_show):
    address = StreamAddress.parse(typed)
    assert (address.url, address.shown, shown(typed), shown(to_show)) == (url, to_show, to_show, to_show)
    assert repr(address) == f"StreamAddress(shown='{to_show}')"


@pytest.mark.parametrize(
    "typed",
    [
        *("file:///hush", "rtps://me:hush@cam", "rtsp:/me:hush@cam", "me:hush@cam/video", "cam:80/video?pwd=hush"),
        *("http://me:hush", "http://me:hush@", "http://me:hush@cam:99999", "http://me:hush@[cam", "http://cam/hush\nX"),
        *("rtsp://me:12/hush@cam", "rtsp://me:a@hush#b@cam", "rtsp://me:hush?@cam"),
    ],
)
def test_a_mistyped_address_is_refused_without_being_quoted(typed):
    with pytest.raises(TablesightError) as refusal:
        StreamAddress.parse(typed)
    assert is_address(typed)
    assert SECRET not in str(refusal.value) + shown(typed)


def test_other_cameras_and_files_are_not_addresses(tmp_path):
    (photo := tmp_path / "12:30@club.jpg").touch()
    assert not any(map(is_address, ["pi", "usb:0", "frames/1.jpg", str(photo)]))


def test_a_picture_keeps_its_colour_and_follows_a_change_of_size(camera):
    with opened(camera.address) as source:
        assert level(source.read()) == 60
        for size in (480, 848), (160, 120):
            camera.show(plain((200, 100, 30), size))
            wait_until(lambda size=size: source.read().grey.shape == size)
            assert np.allclose(source.read().in_colour(), (200, 100, 30), atol=6)


def test_a_reader_that_has_been_away_gets_the_newest_picture(camera):
    with opened(camera.address) as source, opened(camera.address) as witness:
        source.read()
        for shade in 90, 120, 150:
            camera.show(plain(shade))
            wait_until(lambda shade=shade: level(witness.read()) == shade)
        for _ in range(8):
            witness.read()
        assert level(source.read()) == 150


@pytest.mark.slow
def test_a_decoder_that_cannot_keep_up_skips_to_a_key_frame(tmp_path):
    with closing(RtspCamera(plain(60), tmp_path)) as camera, opened(camera.address) as source:
        source.read()
        decode = source._decoder.decode
        source._decoder = SimpleNamespace(decode=lambda packet: time.sleep(0.3) or decode(packet))  # a third as fast
        for _ in range(6):
            source.read()
        camera.show(plain(150))
        assert 150 in [level(source.read()) for _ in range(3)]


def test_a_torn_picture_is_passed_over_and_lengths_are_not_needed():
    noise = np.random.default_rng(0).integers(0, 255, (240, 320, 3), np.uint8)
    with closing(MjpegCamera(noise, lengths=False)) as camera:
        camera.data = camera.data[: len(camera.data) // 2]
        with opened(camera.address) as source:
            threading.Thread(target=lambda: (wait_until(lambda: camera.sent > 10), camera.show(plain(60)))).start()
            assert np.allclose(source.read().grey, 60, atol=2)


def test_each_fault_is_named_and_the_password_is_not(camera, capfd, caplog):
    def trouble(address):
        with pytest.raises(TablesightError) as lost, opened(address) as source:
            source.read()
        assert SECRET not in "".join(traceback.format_exception(lost.value))
        return str(lost.value)

    assert "refuses the name or password" in trouble(camera.address.replace(PASSWORD, "hush-wrong"))
    assert "gives no video" in trouble(camera.address.replace("/video", "/"))
    assert "Type all of it" in trouble(shown(camera.address))
    camera.close()
    assert f"127.0.0.1:{camera.port}/… does not answer" in trouble(camera.address)
    assert SECRET not in "".join(capfd.readouterr()) + caplog.text


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_stopping_does_not_wait_for_a_camera_that_never_answers(scheme):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        with watched(f"{scheme}://127.0.0.1:{silent.getsockname()[1]}/video", Scene()) as live:
            connection, _ = silent.accept()
        with connection:
            assert not live._thread.is_alive()


@pytest.mark.slow
def test_the_table_is_followed_through_a_drop_a_stall_and_a_change_of_size(camera):
    scene, camera.pause = Scene(), 0.1

    def follows(x, scale=1.0):
        scene.put(piece := "model:Rifles:1", x=x)
        camera.show(picture := cv2.resize(scene.camera.read().in_colour(), None, None, scale, scale, cv2.INTER_AREA))

        def arrived():
            seen = live.next(None)
            there = seen.tracked.settled and abs(seen.tracked.positions[piece].place.x - x) < 0.1
            return there and seen.health == "live" and seen.frame.grey.shape == picture.shape[:2]

        wait_until(arrived, 60)
        scene.assert_right(live.next(None).tracked)

    with watched(camera.address, scene) as live:
        follows(3)
        for fail, mend in (camera.close, camera.start), (camera.stall, lambda: camera.stall(False)):
            fail()
            wait_until(lambda: live.next(None).health == "lost")
            assert not live.next(None).tracked.settled
            mend()
            follows(12 if fail == camera.close else 3)
        follows(12, scale=0.75)
