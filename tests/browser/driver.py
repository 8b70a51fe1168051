"""A person at the dashboard, in a real browser."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect


def new_profile(browser, **settings):
    return browser.new_context(**{"viewport": {"width": 1366, "height": 1000}} | settings)


class Visitor:
    def __init__(self, profile, address, sign_in=None):
        self.page, self.outside_requests = profile.new_page(), []
        self.page.on("request", self._note)
        self.page.goto(address)
        if sign_in:
            sign_in(self.page)
            expect(self.page.get_by_test_id("stSidebarNav")).to_be_visible()
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        self.wait()

    def _note(self, request):
        if urlsplit(request.url).hostname not in ("localhost", "127.0.0.1", None):
            self.outside_requests.append(request.url)

    def leave(self):
        if not self.page.is_closed():
            self.page.evaluate("try { localStorage.clear() } catch {}")
        self.page.close()
        assert self.outside_requests == []

    def wait(self):
        self.page.wait_for_timeout(200)
        self.page.wait_for_selector('[data-test-script-state="notRunning"]')
        expect(self.page.locator('[data-stale="true"]')).to_have_count(0)

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def text(self):
        return self.page.locator("body").inner_text()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.wait()

    def go(self, name, tab=None):
        pages = self.page.get_by_test_id("stSidebarNav")
        if not pages.get_by_role("link", name=name).count():
            pages.get_by_role("button", name="more").click()
        pages.get_by_role("link", name=name).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(
            "What has each learner shown?" if name == "Start" else name
        )
        self.wait()
        if tab:
            self.click(tab, "tab")

    def open_sample(self, title=None):
        for button in ["More samples", title] if title else ["Open the sample class"]:
            self.click(button)
        expect(self.page.locator(".rl-grid")).to_be_visible()

    def upload(self, position, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator("input[type=file]").nth(position).set_input_files(file)
        self.page.wait_for_timeout(400)
        self.wait()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=re.compile(f"^{label}")).first.click()
        self.click(option, "option")

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label).first
        box.fill(text)
        box.blur()
        self.wait()

    def pill(self, group, name):
        self.page.locator(f'[aria-label="{group}"]').get_by_text(name, exact=True).click()
        self.wait()

    def mend(self, tool):
        self.page.get_by_text("Correct, merge, split or delete").click()
        self.pill("What to do", tool)

    def twice(self, name):
        """A double click, whose second half lands on whatever the first has put there."""
        self.page.get_by_role("button", name=name).first.hover()
        for count in 1, 2:
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.wait()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return Path(started.value.path()).read_bytes()
