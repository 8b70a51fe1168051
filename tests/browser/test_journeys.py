import io
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import FIXTURES, SAMPLE, pdf_pages

AWKWARD = "![](http://127.0.0.2:9/x.png) <img src=x> :smile: www.example.org"


def test_from_an_upload_through_every_view_to_a_report(server, visit):
    teacher = visit(server.port)
    teacher.upload(
        0, "results.csv", SAMPLE[1].read_bytes().replace(b"Amir Poplar", AWKWARD.encode())
    )
    teacher.upload(1, "bank.csv", SAMPLE[0].read_bytes().replace(b"Measurement", AWKWARD.encode()))
    teacher.sees("28 learners, 36 questions.")
    teacher.click("Show the class")
    teacher.sees("Reteach Fractions first")
    teacher.click("Plan for tomorrow", "tab")
    teacher.sees("A quick check at Apply")
    teacher.click("Learners", "tab")
    teacher.click(AWKWARD)
    expect(teacher.page.locator(".js-plotly-plot .scatterlayer .trace")).to_have_count(3)
    assert "![](http://127.0.0.2:9/x.png)" in pdf_pages(teacher.download("Report (PDF)"))[0]
    teacher.go("Questions", "Slip and guess")
    teacher.page.get_by_text("As a table", exact=True).click()
    teacher.sees("Which digit is in the hundreds place")
    teacher.go("Evidence")
    teacher.sees("Told apart well")
    teacher.go("Reports")
    assert len(zipfile.ZipFile(io.BytesIO(teacher.download("A PDF for each"))).namelist()) == 27


def test_questions_are_tagged_in_the_bank_editor(server, visit):
    teacher = visit(server.port)
    teacher.upload(0, "form.csv", (FIXTURES / "layouts/google_forms.csv").read_bytes())
    teacher.click("Show the answers")
    teacher.go("Item bank")
    teacher.type("name the concepts", "Sums")
    teacher.click("Add")
    for row, left in enumerate(["2 questions", "1 question"]):
        table = teacher.page.locator(".dvn-scroller").bounding_box()  # a canvas, so by position
        teacher.page.mouse.move(table["x"] + 540, table["y"] + 52 + 35 * row, steps=4)
        for _ in range(2):
            teacher.page.wait_for_timeout(300)
            teacher.page.mouse.down()
            teacher.page.mouse.up()
        teacher.click("Apply", "option")
        teacher.sees(f"{left} still to tag")
    teacher.click("Undo")
    teacher.sees("2 questions still to tag")
    teacher.click("Show the class")
    teacher.sees("Target: Apply")


def test_partial_credit_shows_each_step(server, visit):
    teacher = visit(server.port)
    teacher.open_sample("written problems")
    teacher.go("Learner")
    teacher.sees("P1 (mark 2)")


def test_show_and_a_live_check(server, visit):
    teacher = visit(server.port)
    teacher.open_sample()
    teacher.click("Check again", "tab")
    teacher.click("Choose the questions")
    assert "A few more questions for" in pdf_pages(teacher.download("Sheets to print"))[0]
    teacher.go("Learner")
    expect(teacher.page.locator(".rl-account")).to_have_count(4)
    right = teacher.page.locator(".rl-right").count()
    teacher.click("Live check", "tab")
    teacher.click("Start the check")
    teacher.click("Wrong")
    teacher.click("Undo")
    teacher.sees("Question 1 of at most")
    teacher.click("Right")
    teacher.click("Keep these answers")
    teacher.click("What they have shown", "tab")
    expect(teacher.page.locator(".rl-right")).to_have_count(right + 1)


def test_progress_leads_with_the_class(server, visit):
    teacher = visit(server.port)
    teacher.open_sample("a term later")
    teacher.click("Progress", "tab")
    teacher.sees("The class has moved up.")
    teacher.sees("Too few questions to tell whether any one learner has moved.")
    teacher.go("Learner")
    teacher.sees("The line stays level unless the marks clearly changed.")
    assert "moved up" not in teacher.text()


def test_trying_it_merges_two_levels(server, visit):
    visitor = visit(server.port, "try-it")
    visitor.sees("Multiplication: At least Understand; could be Apply")
    visitor.page.get_by_text("Sharp, as in the paper").click()
    visitor.sees("Multiplication: Apply")
    visitor.page.get_by_text("Remove the Apply questions").click()
    visitor.sees("Multiplication: At least Understand; Apply was not tested")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(server, visit, scheme):
    teacher, faults = visit(server.port, color_scheme=scheme), []
    teacher.open_sample("half a term")
    for page in (
        "Class",
        "Learner",
        "Questions",
        "Reports",
        "Groups",
        "Evidence",
        "Try it",
        "Guide",
        "Start",
    ):
        teacher.go(page)
        teacher.page.wait_for_timeout(400)  # for what is fading in
        found = Axe().run(teacher.page, context='[data-testid="stMain"]').response["violations"]
        faults += [
            (page, each["id"], node["html"][:150])
            for each in found
            if each["impact"] in ("serious", "critical") or each["id"] == "heading-order"
            for node in each["nodes"]
        ]
    assert faults == []


def test_a_pass_mark_can_be_set_and_taken_off_again(server, visit):
    teacher = visit(server.port)
    teacher.upload(0, "marks.csv", b"learner,Q1,Q2\nx,4,5\ny,3,1\nz,2,2")
    teacher.upload(1, "bank.csv", b"item,points,Essays\nQ1,5,3\nQ2,5,3")
    teacher.click("Show the class")
    teacher.go("Questions", "Slip and guess")
    for folded in "As a table", "How the answers were marked":
        teacher.page.get_by_text(folded).click()
    box = teacher.page.get_by_role("spinbutton", name="Pass mark")
    for typed, correct in ("60", "67%"), ("", "53%"):
        box.fill(typed)
        box.press("Enter")
        teacher.wait()
        teacher.click("Mark again")
        teacher.sees(correct)


def test_close_answers_are_ticked_and_a_key_overrides_the_files(server, visit):
    teacher = visit(server.port)
    teacher.upload(0, "typed.csv", b'name,Q1,Q2\nKey,5302,Rome\nAna,5302,Paris\nBo,"5,302",Paris')
    teacher.upload(1, "bank.csv", b"item,key,Facts\nQ1,,2\nQ2,Paris,2")
    teacher.click("Next: tick the right answers")
    teacher.page.get_by_text("5,302 (1 learner)").click()
    teacher.click("Mark them so")
    teacher.sees("does not mark Q2: the file has a key of its own")
    teacher.click("Mark Q2 by this key")
    teacher.sees("Q2 is marked by the bank's key.")
    teacher.go("Learner")
    expect(teacher.page.locator(".rl-right")).to_have_count(2)
    teacher.choose("Learner", "Bo")
    expect(teacher.page.locator(".rl-right")).to_have_count(2)
