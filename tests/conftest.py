import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="add the long counts and whole games")


def pytest_configure(config):
    examples = 1000 if config.getoption("--full") else 80
    settings.register_profile(
        "seeded", derandomize=True, deadline=None, max_examples=examples, suppress_health_check=[HealthCheck.too_slow]
    )
    settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        items[:] = [item for item in items if {"full", "slow"}.isdisjoint(mark.name for mark in item.iter_markers())]


@pytest.fixture(scope="session")
def full(request):
    return request.config.getoption("--full")
