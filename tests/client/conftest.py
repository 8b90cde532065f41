import pytest

from pitchnet_client import bots
from tests.support.bots import easy_hint
from tests.support.relay_process import RelayProcess


@pytest.fixture
def quick_hints(monkeypatch):
    """Where the strength of a hint does not matter."""
    monkeypatch.setattr(bots, "hint", easy_hint)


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


@pytest.fixture(scope="session")
def relay():
    with RelayProcess() as relay:
        yield relay
