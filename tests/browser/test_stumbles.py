"""The second click, Back, a reload, a restart, and small screens."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import rldm
from benchmarks.dashboard import serving
from rldm.samples import SAMPLES
from rldm.storage import format
from tests.support import pdf_pages, sheet_of, simulated

COMMENT = "A comment for the report"


@pytest.fixture
def teacher(server, visit):
    (visitor := visit(server.port)).open_sample()
    return visitor


def saved(home):
    (path,) = home.glob("*.rldm")
    return rldm.diagnose(path).assessment


def chosen(teacher):
    return teacher.page.get_by_role("combobox", name="Learner")


def test_a_double_click_deletes_one_learner(teacher, running):
    teacher.go("Learner")
    name = chosen(teacher).input_value()
    teacher.mend("Delete this learner")
    teacher.sees(f"This removes {name}")
    teacher.twice("Delete for good")
    teacher.sees("is deleted for good")
    expect(teacher.page.get_by_role("button", name="Delete for good")).to_have_count(0)
    names = saved(running[1]).roster.names
    assert (len(names), name in names) == (27, False)


def test_back_keeps_names_hidden(teacher):
    name = teacher.page.locator(".rl-grid tbody th").first.inner_text()
    teacher.go("Learner")
    teacher.page.get_by_text("Hide names").click()
    teacher.sees("hidden while names are")
    for _ in range(3):
        teacher.page.go_back()
        teacher.wait()
        assert name not in teacher.text()
    teacher.go("Reports")
    teacher.page.get_by_text("Other formats").click()
    teacher.sees("to open in rldm (it holds names)")


def test_a_comment_still_being_typed_is_in_the_report(teacher):
    teacher.go("Learner")
    teacher.page.get_by_role("textbox", name=COMMENT).fill("Typed just now")
    assert "Typed just now" in pdf_pages(teacher.download("Report (PDF)"))[0]


def test_a_slow_disk_is_not_taken_for_another_tab(visit, tmp_path, monkeypatch):
    slow = (
        "import os, time\nsync = os.fsync\nos.fsync = lambda own: (time.sleep(0.7), sync(own))[1]"
    )
    (tmp_path / "sitecustomize.py").write_text(slow)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with serving(tmp_path) as server:
        (teacher := visit(server.port)).open_sample()
        teacher.go("Learner")
        teacher.page.get_by_role("textbox", name=COMMENT).fill("Slowly does it")
        teacher.page.get_by_role("button", name="Keep the comment").click(delay=300)
        teacher.sees("The comment is kept.")
        assert "another tab" not in teacher.text()
        assert [*saved(tmp_path).comments.values()] == ["Slowly does it"]


def test_a_comment_in_a_tab_left_open_over_a_restart_is_kept(visit, tmp_path):
    with serving(tmp_path) as server:
        (teacher := visit(server.port)).open_sample()
        teacher.go("Learner")
        teacher.click("Next")
        name = chosen(teacher).input_value()
        teacher.page.get_by_role("textbox", name=COMMENT).fill("After the restart")
    with serving(tmp_path, port=server.port):
        expect(teacher.page.get_by_role("button", name="Keep the comment")).to_be_enabled()
        teacher.page.wait_for_timeout(3000)  # for the page to connect again
        teacher.click("Keep the comment")
        teacher.sees("The comment is kept.")
        course = saved(tmp_path)
        assert course.comments == {
            course.roster.ids[course.roster.names.index(name)]: "After the restart"
        }


def test_a_long_comment_reaches_the_workbook_and_every_page_names_its_learner(teacher):
    teacher.go("Learner")
    name, comment = chosen(teacher).input_value(), "A line of praise.\n" * 40
    teacher.type(COMMENT, comment)
    pages = pdf_pages(teacher.download("Report (PDF)"))
    assert [name in page for page in pages] == [True, True]
    teacher.go("Reports")
    assert comment.strip() in sheet_of(teacher.download("Excel workbook"), "Comments").to_numpy()


def test_a_large_web_report_follows_an_edited_comment(server, visit, running):
    result = rldm.diagnose(*simulated(learners=150))
    result.save(running[1] / "large.rldm")
    teacher = visit(server.port, "learner?test=large")
    for comment in "First try", "Other try":
        teacher.go("Learner")
        teacher.type(COMMENT, comment)
        teacher.go("Reports")
        teacher.page.get_by_text("Other formats").click()
        teacher.click("All learners as a web page")
        page = teacher.download("Ready: All learners as a web page")
        assert len(page) > 2**20
        assert comment.encode() in page


def test_a_live_check_takes_one_answer_a_click_and_waits_for_its_learner(teacher):
    teacher.go("Learner", "Live check")
    name = chosen(teacher).input_value()
    teacher.click("Start the check")
    teacher.twice("Right")
    teacher.sees("Question 2 of")
    teacher.click("Next")
    teacher.click("Start the check")
    teacher.sees(f"The answers of {name} are not kept yet.")
    teacher.click("Previous")
    teacher.page.get_by_text("The learner types the answer").click()
    teacher.page.get_by_role("textbox", name="Answer").fill("no idea")
    teacher.page.keyboard.press("Enter")
    teacher.sees('"no idea" was marked wrong. The key is')
    teacher.click("Keep these answers")
    teacher.sees(f"Kept 2 answers of {name}.")


def test_progress_downloads_the_chosen_class_by_name(server, visit, running):
    course = SAMPLES["spring"].open()
    ids = course.roster.ids
    listing = pd.DataFrame({"id": ids, "class": ["4A"] * 10 + ["4B"] * (len(ids) - 10)})
    (path := running[1] / "two.rldm").write_bytes(format.to_bytes(course))
    rldm.diagnose(path, class_list=listing.set_index("id")).save(path)
    teacher = visit(server.port, "class?test=two&tab=progress")
    teacher.choose("Class", "4A")
    table = pd.read_csv(io.BytesIO(teacher.download("(CSV)")))
    assert set(table["Learner"]) == set(course.roster.names[:10])
    assert table.select_dtypes("number").empty


def test_a_repeated_id_costs_no_other_edit(teacher, running):
    teacher.go("Item bank")
    table = teacher.page.locator(".dvn-scroller").bounding_box()  # a canvas, so by position
    for row, across, typed in (1, 70, "Q01"), (2, 250, "New words"):
        teacher.page.mouse.click(table["x"] + across, table["y"] + 52 + 35 * row)
        teacher.page.wait_for_timeout(300)
        teacher.page.keyboard.press("Enter")
        teacher.page.locator("#portal textarea").fill(typed)
        teacher.page.keyboard.press("Enter")
        teacher.wait()
    teacher.sees("twice")
    teacher.go("Class")
    items = saved(running[1]).bank.items
    assert (items[1].question, items[2].text) == ("Q02", "New words")


def test_the_address_holds_the_class_learner_and_tab(server, visit):
    (teacher := visit(server.port, viewport={"width": 1366, "height": 700})).open_sample("year")
    teacher.page.get_by_role("combobox", name="Class").click()
    cohort = teacher.page.get_by_role("option").nth(2).inner_text()
    teacher.click(cohort, "option")
    name = teacher.page.locator(".rl-grid tbody th").last.inner_text()
    teacher.click(name)
    expect(teacher.page.get_by_role("heading", level=1, name="Learner")).to_be_in_viewport()
    teacher.click("Live check", "tab")
    teacher.page.reload()
    teacher.sees("Start the check")
    expect(chosen(teacher)).to_have_value(name)
    expect(teacher.page.get_by_role("combobox", name="Class")).to_have_value(cohort)
    assert name.split()[0] not in teacher.page.url


@pytest.mark.parametrize("size", [(390, 844), (820, 1180)])
def test_a_small_screen_breaks_no_word_and_shows_the_result(teacher, visit, server, size):
    teacher.go("Learner")
    teacher.page.set_viewport_size(viewport := {"width": size[0], "height": size[1]})
    teacher.wait()
    lines_of_each_word = """cells => cells.flatMap(cell => {
      const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), found = [];
      while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\\S+/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        found.push(range.getClientRects().length);
      }
      return found;
    })"""
    assert max(teacher.page.locator(".rl-ladder th").evaluate_all(lines_of_each_word)) == 1
    visitor = visit(server.port, "try-it", viewport=viewport)
    expect(visitor.page.get_by_text("Multiplication: At least").first).to_be_in_viewport()


@pytest.mark.parametrize("leave", ["location.reload()", "history.back()"])
def test_a_comment_still_being_typed_outlasts_leaving(teacher, running, leave):
    teacher.go("Learner")
    teacher.click("Next")
    name = chosen(teacher).input_value()
    teacher.page.get_by_role("textbox", name=COMMENT).fill("Half a thought")
    teacher.page.on("dialog", lambda asked: asked.dismiss())
    teacher.page.evaluate(leave)
    teacher.page.wait_for_timeout(1000)
    teacher.wait()
    course = saved(running[1])
    assert course.comments == {course.roster.ids[course.roster.names.index(name)]: "Half a thought"}


def test_withheld_answers_stay_withheld_after_a_reload(teacher):
    teacher.go("Reports")
    teacher.page.get_by_text("Withhold the missed").click()
    teacher.choose("Their language", "Spanish")
    teacher.page.reload()
    teacher.sees("machine-made")
    pages = str(pdf_pages(teacher.download("All learners in one PDF")))
    assert ("Lo que" in pages, "para repasar" in pages) == (True, False)
