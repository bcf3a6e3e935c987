import os

import pytest
from hypothesis import HealthCheck, settings

# Two test workers share the machine, so neither should start a thread for each core.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """No test may see or touch the lessons of whoever runs it."""
    monkeypatch.setenv("TUTEE_HOME", str(tmp_path / "home"))
