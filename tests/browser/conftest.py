import os
import shutil

import pytest

from benchmarks.dashboard import serving
from tests.browser.driver import Visitor, new_profile


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not found:
        pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it")
    with playwright.sync_playwright() as started:
        playwright.expect.set_options(timeout=30_000)
        yield started.chromium.launch(executable_path=found)


@pytest.fixture(scope="session")
def running(browser, tmp_path_factory):
    with serving(home := tmp_path_factory.mktemp("home")) as server:
        yield server, home


@pytest.fixture
def server(running):
    """A sample reopens as it was left, so each test starts with nothing saved."""
    for saved in running[1].glob("*.rldm"):
        saved.unlink()
    return running[0]


@pytest.fixture(scope="session")
def profile(browser):
    """Most visits share one, as a page loads four times as fast from its cache."""
    return new_profile(browser)


@pytest.fixture
def visit(browser, profile):
    visitors = []

    def visit(port, path="", **settings):
        own = new_profile(browser, **settings) if settings else profile
        visitors.append(Visitor(own, f"http://localhost:{port}/{path}"))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.leave()
