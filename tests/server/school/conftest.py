import httpx2
import pytest

from benchmarks.dashboard import Client, free_port, serving


class Site:
    """A running school server, and its users."""

    def __init__(self, provider, folder):
        self.provider, self.folder, self.port = provider, folder, free_port()
        self.address = f"http://localhost:{self.port}"
        self.settings = provider.settings(folder / "school.toml", self.address)

    def serving(self):
        return serving(self.folder, "--school", str(self.settings), port=self.port)

    def web(self, **more):
        return httpx2.Client(base_url=self.address, trust_env=False, **more)

    def signed_in(self, person):
        web = self.web()
        assert self.provider.sign_in(web, person).status_code == 303
        return web

    def tab(self, web, query="", **headers):
        return Client(self.port, query, {"Cookie": f"rldm={web.cookies['rldm']}", **headers})


@pytest.fixture
def stopped(provider, tmp_path):
    return Site(provider, tmp_path)


@pytest.fixture(scope="module")
def site(provider, tmp_path_factory):
    with (own := Site(provider, tmp_path_factory.mktemp("school"))).serving():
        yield own
