"""Two teachers and a member of staff, behind the manual's nginx, with a real provider."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import free_port, listening, serving
from benchmarks.school import PASSWORD, STAFF
from tests.browser.driver import Visitor, new_profile
from tests.support import ROOT, SAMPLE, pdf_pages

ANN, BEN = "ann@school.example", "ben@school.example"


@pytest.fixture
def address(provider, tmp_path):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    outer, inner = free_port(), free_port()
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/school.md").read_text("utf-8"), re.S)[1]
    for old, new in (
        ("443", f"127.0.0.1:{outer}"),
        ("8501", str(inner)),
        ("/etc/ssl", str(tmp_path)),
    ):
        block = block.replace(old, new)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    folders = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
    whole = (
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{{folders}{block}}}"
    )
    (tmp_path / "nginx.conf").write_text(whole)
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    certificate += " -keyout rldm.key -out rldm.crt"
    subprocess.run(certificate.split(), cwd=tmp_path, check=True, capture_output=True)
    settings = provider.settings(tmp_path / "school.toml", own := f"https://localhost:{outer}")
    with (
        serving(tmp_path, "--school", str(settings), port=inner),
        listening(outer, [nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]),
    ):
        yield own


@pytest.fixture
def sign_in(browser, provider, address):
    people = []

    def sign_in(person):
        def at_the_provider(page):
            page.locator("#username").fill(provider.add(person))
            page.locator("#password").fill(PASSWORD)
            page.keyboard.press("Enter")
            page.get_by_role("button", name="Continue").click()

        people.append(
            Visitor(new_profile(browser, ignore_https_errors=True), address, at_the_provider)
        )
        return people[-1]

    yield sign_in
    for each in people:
        each.leave()


def publish(lead, teachers):
    lead.go("Reports")
    for cohort, person in teachers.items():
        lead.page.get_by_role("textbox", name=cohort).fill(person)
    lead.click("Publish")


def test_staff_publish_and_each_teacher_has_their_own_class(sign_in, address):
    lead, ann, ben = map(sign_in, (STAFF, ANN, BEN))
    lead.upload(0, "Year 4.csv", (ROOT / "sample_data/maths_year_group.csv").read_bytes())
    lead.upload(1, "bank.csv", SAMPLE[0].read_bytes())
    lead.click("Show the class")
    publish(lead, {"4C": "someone@elsewhere.example"})
    lead.sees("Nothing was published")
    publish(lead, {"4C": ANN, "4D": BEN})
    lead.sees("Published to 2 teachers.")
    lead.go("Item bank")
    lead.click("Share with everyone")
    lead.click("Share it")

    names = []
    for teacher in ann, ben:
        teacher.page.reload()
        teacher.sees("from staff")
        teacher.sees("Or one that your school shares")
        teacher.page.get_by_role("button", name="Open", exact=True).first.click()
        expect(teacher.page.locator(".rl-grid")).to_be_visible()
        names.append(set(teacher.page.locator(".rl-grid tbody th").all_inner_texts()))
    assert names[0].isdisjoint(names[1])
    ann.go("Learner")
    publish(lead, {})  # while her page is open
    ann.type("A comment for the report", "Mine to keep")
    publish(lead, {})
    ann.go("Reports")
    expect(ann.page.get_by_text("Publish to teachers")).to_have_count(0)
    pages = pdf_pages(ann.download("All learners in one PDF"))
    assert "Mine to keep" in pages[0]

    ben.go("Learner", "Live check")
    for button in "Start the check", "Right", "Keep these answers":
        ben.click(button)
    ben.sees("Year 4 (my copy)")

    cookies = ann.page.context.cookies(address)
    assert {each["secure"] for each in cookies} == {True}
    (second := ann.page.context.new_page()).goto(ann.page.url)
    expect(second.get_by_role("heading", name="Reports", level=1)).to_be_visible()
    ann.page.get_by_role("button", name="Sign out").click()
    for tab in ann.page, second:
        expect(tab.get_by_role("heading", name="You are signed out")).to_be_visible()
    ann.page.context.add_cookies(cookies)
    assert ann.page.request.get(f"{address}/_stcore/health").status == 401
