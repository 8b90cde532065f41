import pytest

from benchmarks.relay_process import RelayProcess
from tests.support.clients import Processes


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    processes.close()


@pytest.fixture(scope="session")
def relay():
    with RelayProcess() as relay:
        yield relay
