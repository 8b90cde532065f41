import pytest

from tests.support.clients import Processes
from tests.support.transit import RelayProcess


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    processes.close()


@pytest.fixture(scope="session")
def relay():
    with RelayProcess() as relay:
        yield relay
