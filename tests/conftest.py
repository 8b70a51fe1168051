import pytest
from hypothesis import HealthCheck, settings

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosis import diagnose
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


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test may touch the saved work of whoever runs it."""
    monkeypatch.setenv("RLDM_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def sample():
    course = SAMPLES["class"].open()
    return TeacherView(course, diagnose(course))
