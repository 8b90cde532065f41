import pytest

from benchmarks.seats import separate_homes
from pitchnet.bots import easy
from pitchnet_client import bots
from pitchnet_client.net.embedded import own_lobby
from tests.support.clients import Friends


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
def quick_hints(monkeypatch):
    """Where the strength of a hint does not matter."""
    monkeypatch.setattr(bots, "hint", easy.advise)


@pytest.fixture
def named(home):
    """A player who is past the first run."""
    home.mkdir()
    (home / "settings.toml").write_text('name = "Ann"\nlevel = "easy"\npace = "instant"\n')
    return home


@pytest.fixture(params=[((80, 24), []), ((120, 40), []), ((80, 24), ["--ascii"])], ids=str)
def look(request):
    """A terminal's size, and display flags."""
    return request.param
