import os
import shutil

import pytest

from benchmarks.dashboard import serving
from tests.browser.driver import Visitor


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    found = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not found:
        pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it")
    with playwright.sync_playwright() as started:
        playwright.expect.set_options(timeout=30_000)
        yield started.chromium.launch(executable_path=found)


@pytest.fixture(scope="module")
def running(browser, tmp_path_factory):
    with serving(home := tmp_path_factory.mktemp("home")) as server:
        yield server, home


@pytest.fixture
def server(running):
    """A sample reopens as it was left, so each test starts with nothing saved."""
    for saved in running[1].glob("*.rldm"):
        saved.unlink()
    return running[0]


@pytest.fixture
def visit(browser):
    visitors = []

    def visit(port, path="", **settings):
        visitors.append(Visitor(browser, f"http://localhost:{port}/{path}", **settings))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.outside_requests == []
