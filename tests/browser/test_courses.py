import datetime

from playwright.sync_api import expect

from benchmarks.dashboard import serving
from rldm.words import day
from tests.support import BANK

WEEK = "Timestamp,id,name,class,{}\n2026-09-{day} 09:00,0071,Ana Elm,7A,1,{}\n2026-09-{day} 09:05,0072,Bo Fern,7A,0,1"  # noqa: E501
FIRST = "What is 1/2 + 1/4?,Which is larger?"


def week(date, questions, mark=0):
    return WEEK.format(questions, mark, day=date).encode()


def start_a_course(teacher):
    teacher.upload(0, "Year 7 sums week 1.csv", week("07", FIRST))
    teacher.upload(1, "bank.csv", BANK.encode())
    teacher.click("Show the class")
    teacher.go("Start")


def test_a_second_week_needs_only_its_new_questions_tagged(server, visit):
    start_a_course(teacher := visit(server.port))
    results = week("14", "Which is larger?,What is a half of 8?").replace(b"0072,Bo", b"9,Bo")
    teacher.upload(0, "Year 7 sums week 2.csv", results.replace(b"0071", b"71"))
    teacher.sees("A new quiz, dated 14 September 2026.")
    expect(teacher.page.get_by_role("button", name="Add it")).to_have_count(0)
    teacher.page.get_by_text("Bo Fern (0072, 7A)", exact=True).click()
    teacher.click("Add it, and tag the new questions")
    teacher.sees("1 question without a concept")
    teacher.click("Show the class")
    teacher.sees("Year 7 sums · as of 14 September 2026, from 2 quizzes")
    teacher.sees("1 question is not tagged yet")
    expect(teacher.page.locator(".rl-grid tbody tr")).to_have_count(2)
    teacher.page.reload()
    teacher.click("Undo adding a quiz")
    expect(teacher.page.get_by_text("from 2 quizzes")).to_have_count(0)


def test_marks_are_corrected_by_a_file_and_by_hand(server, visit):
    start_a_course(teacher := visit(server.port))
    teacher.upload(0, "Year 7 sums week 1 (1).csv", week("07", FIRST, mark=1))
    teacher.sees("Ana Elm: Q3 from 0 to 1.")
    teacher.click("and show the class")
    teacher.go("Learner")
    expect(teacher.page.locator(".rl-right")).to_have_count(2)
    teacher.mend("Correct a mark")
    teacher.page.get_by_role("spinbutton", name="Mark, out of 1").fill("0")
    teacher.click("Correct it")
    expect(teacher.page.locator(".rl-wrong")).to_have_count(1)


def test_every_page_follows_the_date_and_a_sample_reopens_as_itself(server, visit):
    teacher = visit(server.port)
    teacher.open_sample("half a term")
    teacher.sees("Place value has not been asked for weeks")
    teacher.go("Learner")
    expect(teacher.page.locator(".rl-tracks img")).to_have_count(4)
    teacher.choose("As of", day(datetime.date.today() - datetime.timedelta(weeks=5)))
    teacher.sees("answers in 2 quizzes")
    teacher.page.get_by_text("This quiz alone").click()
    teacher.sees("This is one quiz on one day")
    teacher.go("Start")
    teacher.click("Change")
    teacher.click("Remove the quiz")
    teacher.open_sample("half a term")
    teacher.sees("from 5 quizzes")
    teacher.go("Start")
    expect(teacher.page.get_by_role("button", name="Delete")).to_have_count(1)


def test_next_weeks_file_in_a_fresh_tab_is_offered_its_course(server, visit):
    start_a_course(visit(server.port))
    teacher = visit(server.port)
    teacher.upload(0, "Year 7 sums week 2.csv", week("14", "Which is larger?,What is a half of 8?"))
    teacher.twice("Add the quiz there")
    teacher.sees("A new quiz, dated 14 September 2026.")


def test_a_course_stays_open_on_a_click_after_a_restart(visit, tmp_path):
    with serving(tmp_path) as first:
        (teacher := visit(first.port)).open_sample()
        assert teacher.page.get_by_test_id("stSidebarNav").get_by_role("link").count() == 5
    with serving(tmp_path, port=first.port):
        expect(teacher.page.locator('[data-test-connection-state="CONNECTED"]')).to_be_visible()
        teacher.go("Learner")
        teacher.sees("What to work on next")
