import pytest

from benchmarks.relay_process import RelayProcess


@pytest.fixture(scope="session")
def relay():
    with RelayProcess() as relay:
        yield relay
