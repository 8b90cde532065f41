import os

import pytest
from hypothesis import HealthCheck, settings

# Idle BLAS threads spin, and starve the other test workers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the files of whoever runs it."""
    folder = tmp_path / "home"
    monkeypatch.setenv("PITCHNET_HOME", str(folder))
    return folder
