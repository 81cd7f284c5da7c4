import time

import pytest

from pi_app.station import visitors
from tests.support.pins import wired_demo
from tests.support.players import settle


class Clock:
    """The visitors' clock, which a test can put forward."""

    ahead = 0

    def monotonic(self):
        return time.monotonic() + self.ahead

    def skip(self, minutes):
        self.ahead += 60 * minutes


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(visitors, "time", clock := Clock())
    return clock


@pytest.fixture
def station(clock):
    """The Simple Wargame's demo in station mode, with its `owner` and its paired `tv`."""
    with wired_demo("simple") as demo:
        settle(demo)
        demo.owner, demo.tv = demo.in_station_mode()
        yield demo
