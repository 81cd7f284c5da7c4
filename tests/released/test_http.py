import json

import pytest

from tests.released.http_tour import RECORDED, tour


@pytest.mark.slow
def test_every_released_route_takes_its_request_and_gives_at_least_the_keys_that_it_gave(tmp_path):
    now = tour(tmp_path)
    lost = {route: sorted(set(keys) - now[route]) for route, keys in json.loads(RECORDED.read_text()).items()}
    assert not any(lost.values()), {route: keys for route, keys in lost.items() if keys}
