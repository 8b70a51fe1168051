import gc

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.school import HAS_PROVIDER, providing
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosing import diagnose
from rldm.samples import SAMPLES

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
gc.set_threshold(20_000)  # with every library loaded, a search for cycles is slow


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test may touch the saved work of whoever runs it."""
    monkeypatch.setenv("RLDM_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def sample():
    course = SAMPLES["class"].open()
    return TeacherView(course, diagnose(course))


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    if not HAS_PROVIDER:
        pytest.skip("Debian's glewlwyd is not installed")
    with providing(tmp_path_factory.mktemp("provider")) as running:
        yield running
