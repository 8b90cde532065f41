import asyncio
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from pitchnet_client.net.embedded import own_lobby
from tests.support.clients import Friends, Processes
from tests.support.seats import separate_homes
from tests.support.seeded import seed_deals

# Idle BLAS threads spin, and starve the other test workers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# No test, nor anything that one starts, may fall back on the public transit relay.
os.environ["PITCHNET_TRANSIT"] = "tcp://127.0.0.1:14001"
# A shell's background job ignores Ctrl-C, and so would every program that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

if sys.platform == "win32":  # The kind of loop that pitchnet runs there.
    asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait on sockets and timers."""
    return (os.cpu_count() or 1) + 1


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("it needs POSIX")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the files of whoever runs it."""
    folder = tmp_path / "home"
    monkeypatch.setenv("PITCHNET_HOME", str(folder))
    return folder


@pytest.fixture
def seeded(monkeypatch):
    """Every test of a practice game needs it, or a rare deal will fail the test one day."""
    seed_deals(monkeypatch.setattr)


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    processes.close()


@pytest.fixture
async def lobby():
    async with own_lobby("127.0.0.1", 0) as address:
        yield address


@pytest.fixture
async def friends(tmp_path, home):
    with separate_homes():
        friends = Friends(tmp_path)
        yield friends
        await friends.close()
