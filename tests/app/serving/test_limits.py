"""The server's stated limits, and how it starts and stops."""

import http.client
import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

from tests.support.server import Server, wait_until
from tests.support.watchers import connect, connect_from, status_from
from web.connections import LONGEST_STALL, MOST_CONNECTIONS
from web.routes.play.event_stream import KEPT_FOR_PLAYERS, MOST_STREAMS

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="it needs more loopback addresses")]

HALF_A_BODY = b"POST /api/seat HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 900\r\n\r\n{"


def serving(folder, **options):
    return Server("serve", "--camera", "usb:63", "--pins", "none", "--data", folder, **options)


@pytest.fixture(scope="module")
def station(tmp_path_factory):
    """A server in station mode, with its `owner`."""
    with serving(tmp_path_factory.mktemp("data")) as server:
        server.owner, _ = server.in_station_mode()
        yield server


def is_closed(connection):
    """Whether the server has closed or reset it. Nothing is read, so a stalled reader stays stalled."""
    (poll := select.poll()).register(connection, select.POLLRDHUP)
    return bool(poll.poll(0))


def open_stream(held, client):
    """A stream, as soon as those of earlier tests have been missed and the allowance permits."""
    return wait_until(lambda: (stream := held.enter_context(client.open("/api/stream"))).status == 200 and stream)


def test_headers_are_limited(station):
    statuses = [station.owner.open("/api/me", None, {"X-Padding": "x" * size}).status for size in (31_000, 33_000)]
    assert statuses == [200, 413]
    with connect_from(station.url, 0) as endless, suppress(ConnectionError):
        endless.sendall(b"GET / HTTP/1.1\r\nX-Padding: " + b"x" * 100_000)
        wait_until(lambda: is_closed(endless), LONGEST_STALL / 2)


def test_a_body_of_no_stated_length_is_read_up_to_the_limit(station):
    def status(padding):
        with closing(http.client.HTTPConnection(station.url.removeprefix("http://"), timeout=30)) as connection:
            connection.request("POST", "/api/station", iter([b"{", b" " * padding, b"}"]), station.owner.headers)
            return connection.getresponse().status

    assert status(900_000) == 200
    assert status(1_100_000) in (400, 413)


def test_a_connection_that_stalls_at_any_stage_is_dropped_but_a_slow_one_and_a_stream_are_not(station):
    beginnings = [
        b"",
        b"GET /api/me HTTP/1.1\r\n",
        HALF_A_BODY,
        HALF_A_BODY.replace(b"900", b"900000000"),
        b"GET /api/me HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n",
    ]
    with ExitStack() as held:
        stream, began = open_stream(held, station), time.monotonic()
        slow, *stalled = (held.enter_context(connect_from(station.url, 1)) for _ in range(len(beginnings) + 1))
        for connection, beginning in zip(stalled, beginnings, strict=True):
            connection.sendall(beginning)
        stalled.append(never_reads := held.enter_context(connect_from(station.url, 1, stalled=True)))
        never_reads.sendall(b"GET /static/dashboard/dashboard.js HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n" * 200)
        slow.sendall(HALF_A_BODY)

        def all_are_dropped():
            slow.sendall(b" ")
            with suppress(ConnectionError):
                never_reads.sendall(b"G")  # its full buffer keeps the news from it, until it sends something
            dropped = [is_closed(connection) for connection in stalled]
            assert not any(dropped) or time.monotonic() - began > LONGEST_STALL - 1
            return all(dropped)

        wait_until(all_are_dropped)
        assert not is_closed(slow)
        station.owner.ask("/api/station", {})
        now = time.monotonic()
        assert any(line.startswith(b"id:") and float(line[3:]) > now for line in stream)


def test_half_sent_bodies_keep_nobody_from_signing_in(station):
    with ExitStack() as held:
        stalled = [held.enter_context(connect_from(station.url, 2)) for _ in range(50)]
        for connection in stalled:
            connection.sendall(HALF_A_BODY)
        assert status_from(station.url, 3, "/api/owner", {"pin": station.owner.ask("/api/station")["pin"]}) == 200
        assert select.select(stalled, [], [], 0)[0] == []


def test_strangers_who_take_every_connection_leave_the_owner_s(station):
    with ExitStack() as held:
        crowd = [held.enter_context(connect_from(station.url, 4)) for _ in range(MOST_CONNECTIONS + 5)]
        assert station.owner.status("/api/station") == 200
        assert sum(map(is_closed, crowd)) == 5
    wait_until(lambda: len(list(Path(f"/proc/{station.process.pid}/fd").iterdir())) < 30)


def test_a_watcher_gets_60_requests_and_then_10_a_second(station):
    began, statuses = time.monotonic(), []
    while 429 not in statuses:
        statuses.append(status_from(station.url, 5, "/api/me"))
        assert statuses.count(200) <= 60 + 10 * (time.monotonic() - began)
    assert statuses.count(200) >= 60
    assert (status_from(station.url, 5, "/static/server.js"), status_from(station.url, 6, "/api/me")) == (200, 200)
    time.sleep(1)
    assert [status_from(station.url, 5, "/api/me") for _ in range(10)] == [200] * 10


def test_only_twelve_watchers_wait(station):
    with ExitStack() as held:
        station.process.send_signal(signal.SIGSTOP)  # so that they all arrive at once
        try:
            phones = [held.enter_context(connect(station.url, 20 + number, "/api/table")) for number in range(30)]
        finally:
            station.process.send_signal(signal.SIGCONT)
        statuses = [int(phone.recv(12)[9:]) for phone in phones]
    assert (set(statuses), statuses.count(200) >= 12) == ({200, 429}, True)
    assert status_from(station.url, 20, "/api/table") == 200


def test_wrong_guesses_are_slowed_for_each_address_and_for_all_together(station):
    def guess(number):
        return status_from(station.url, number, "/api/seat", {"pin": "wrong"})

    assert [guess(7) for _ in range(4)] == [403, 403, 403, 429]
    assert [guess(100 + number) for number in range(8)] == [403] * 7 + [429]
    wait_until(lambda: guess(7) == 403)
    assert guess(7) == 429


def test_streams_hold_no_threads_and_those_kept_for_players_end_when_the_seats_lapse(station):
    with ExitStack() as held:
        for _ in range(MOST_STREAMS + 1):
            with closing(http.client.HTTPConnection(station.url.removeprefix("http://"), timeout=30)) as connection:
                connection.request("HEAD", "/api/stream", headers=station.owner.headers)
                assert connection.getresponse().status == 200
        streams = [open_stream(held, station.owner) for _ in range(MOST_STREAMS + KEPT_FOR_PLAYERS)]
        assert "40 screens" in json.load(station.owner.open("/api/stream"))["error"]
        assert len(list(Path(f"/proc/{station.process.pid}/task").iterdir())) < 40
        station.owner.ask("/api/station", {"station_mode": True})
        assert streams[-1].read().startswith(b"retry:")
        streams[0].close()
        wait_until(lambda: status_from(station.url, 8, "/api/stream") == 200)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_tells_systemd_that_it_is_alive_and_stops_cleanly_with_clients_connected(tmp_path, stop):
    with ExitStack() as held:
        systemd = held.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        systemd.bind(f"\0tablesight-test-{os.getpid()}")
        systemd.settimeout(30)
        environment = os.environ | {"NOTIFY_SOCKET": f"@tablesight-test-{os.getpid()}"}
        # A shell's background job ignores Ctrl+C, and its children would inherit that.
        held.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        server = held.enter_context(serving(tmp_path, env=environment, stderr=subprocess.PIPE))
        wait_until(lambda: systemd.recv(99) == b"READY=1")
        assert systemd.recv(99) == b"WATCHDOG=1"
        held.enter_context(connect(server.url, 0, "/api/stream", stalled=True))
        held.enter_context(connect_from(server.url, 0)).sendall(HALF_A_BODY)
        stream = open_stream(held, server)
        server.process.send_signal(stop)
        assert stream.read().startswith(b"retry:")  # which raises if the stream is cut short
        assert server.process.wait(LONGEST_STALL - 2) == 0
        assert "ERROR" not in (errors := server.process.stderr.read()) and "Traceback" not in errors, errors
