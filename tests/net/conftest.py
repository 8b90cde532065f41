import pytest

from benchmarks.seats import separate_homes
from pitchnet_client.net.embedded import own_lobby
from tests.support.clients import Friends, Processes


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


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    processes.close()
