import datetime

import numpy as np
import pytest

import rldm
from rldm import ChoiceNeededError
from rldm.model.bank import ItemBank
from rldm.model.course import Course
from tests.support import BANK, SHARED, added, marks, needs_shared, text

EMPTY = Course(ItemBank.empty())
NUMBERED = "item,Sums\nQ1,1\nQ2,2\nQ3,3"


def numbered(seed, learners=range(12), name="results.csv"):
    rows = np.random.default_rng(seed).integers(0, 2, (max(learners) + 1, 3))
    lines = (f"s{at:03}," + ",".join(map(str, rows[at])) for at in learners)
    return text("learner,Q1,Q2,Q3\n" + "\n".join(lines), name)


def worded(*questions, when="2026-09-07 09:40", name="results.csv"):
    head = ",".join(["Timestamp", "Name", *questions])
    rows = (f"{when},{who}" + f",{mark}" * len(questions) for mark, who in enumerate(["Ana", "Bo"]))
    return text("\n".join([head, *rows]), name)


def test_only_the_new_questions_need_tags_and_an_old_one_keeps_its_own():
    course = added(BANK, worded("Which is larger?", "What is 1/2 + 1/4?"))[0]
    week_2 = worded("What is 1/2 + 1/8?", "Which is larger?", when="2026-09-14 10:00")
    course, lines = added(course, week_2)
    assert [quiz.responses.questions for quiz in course.quizzes] == [("Q3", "Q1"), ("2-Q1", "Q3")]
    assert lines[2:5] == [
        "A new quiz, dated 14 September 2026.",
        "Asked before, so both answers count: Q3.",
        "1 question to tag: 2-Q1.",
    ]
    tagged = added(course, [], items="item,text,Fractions\nQ1,What is 1/2 + 1/8?,4")[0].bank
    assert [tagged.tags(row) for row in (0, 3)] == [{"Fractions": 1}, {"Fractions": 4}]


def test_questions_that_only_have_numbers_are_asked_about_once():
    course = added(NUMBERED, numbered(1), 7)[0]
    with pytest.raises(ChoiceNeededError, match="only numbers its questions"):
        added(course, numbered(2), 14)
    assert len(added(course, numbered(2), 14, questions="same")[0].bank) == 3
    course = added(added(course, numbered(2), 14, questions="new")[0], numbered(3), 21)[0]
    assert course.bank.ids[3:] == ("2-Q1", "2-Q2", "2-Q3", "3-Q1", "3-Q2", "3-Q3")


def test_a_weeks_own_bank_may_reuse_the_ids_of_another():
    course = added(EMPTY, numbered(1), 7, NUMBERED)[0]
    assert len(added(course, numbered(2), 14, NUMBERED)[0].bank) == 3
    course = added(course, numbered(2), 14, "item,Shapes\nQ1,2\nQ2,2\nQ3,4")[0]
    assert (course.bank.tags(0), course.bank.tags(3)) == ({"Sums": 1}, {"Shapes": 2})
    mended = added(course, "learner,Q1,Q2,Q3\ns000,1,1,1", quiz=2)[0]
    assert (marks(mended, 0), marks(mended, 1)["s000"]) == (marks(course, 0), "111")


def test_the_same_file_again_is_no_second_quiz_and_another_is_no_correction():
    course = added(NUMBERED, numbered(1), 7)[0]
    again, lines = added(course, numbered(1, name="copy (1).csv"))
    assert (len(again.quizzes), "No mark changes." in lines) == (1, True)
    with pytest.raises(ChoiceNeededError, match="new quiz, or belongs to"):
        added(course, numbered(2), 7)


def test_several_weeks_at_once_are_put_in_order_of_their_dates():
    files = [
        worded(f"Why is it {day}?", when=f"2026-09-{day} 09:00", name=f"{day}.csv")
        for day in (21, 14, 28)
    ]
    course = added(EMPTY, files)[0]
    assert [(quiz.title, quiz.date.day) for quiz in course.quizzes] == [
        ("14", 14),
        ("21", 21),
        ("28", 28),
    ]
    with pytest.raises(ChoiceNeededError, match="gives no date"):
        added(NUMBERED, [numbered(1), numbered(2)])


def test_classes_of_the_first_files_are_remembered():
    def week(seed):
        return [
            numbered(seed, range(6), f"7A week {seed}.csv"),
            numbered(seed, range(6, 12), f"7B week {seed}.csv"),
        ]

    course = added(NUMBERED, week(1), 7)[0]
    after = added(course, week(2), 14, questions="new")[0]
    assert (after.roster, len(after.quizzes), len(after.bank)) == (course.roster, 2, 6)


@pytest.mark.parametrize(
    ("when", "name", "expected"),
    [
        ("2026/09/07 9:40:10 AM GMT+1", "a.csv", "2026-09-07"),
        ("7 September 2026  9:40 AM", "a.csv", "2026-09-07"),
        ("07.09.2026 09:40", "a.csv", "2026-09-07"),
        ("9/17/26 9:40", "a.csv", "2026-09-17"),
        ("17/09/2026", "quiz 2026-01-01.csv", "2026-09-17"),
        ("12:30", "quiz_2026-02-07.csv", "2026-02-07"),
        ("12:30", "a.csv", str(datetime.date.today())),
    ],
)
def test_the_date_comes_from_the_file(when, name, expected):
    assert str(added(BANK, worded("Q1", when=when, name=name))[0].quizzes[0].date) == expected


def test_a_date_that_reads_two_ways_is_asked():
    with pytest.raises(ChoiceNeededError, match="2026-07-09 or 2026-09-07"):
        added(BANK, worded("Q1", when="07/09/2026 09:40"))


def test_how_a_tools_files_are_read_is_remembered():
    def attempts(question):
        return f"learner,{question},Mood\na,0,1\na,1,0\nb,0,1"

    course = added(BANK, attempts("Q1"), 7, attempt="last", ignore="Mood", blanks="wrong")[0]
    course = added(course, attempts("Q3"), 14)[0]
    assert (marks(course), len(course.bank)) == ({"a": "1", "b": "0"}, 3)
    assert course.quizzes[1].responses.scoring.blanks == "wrong"


def test_a_bank_on_another_scale_is_refused():
    with pytest.raises(rldm.RldmError, match="cannot be compared"):
        added(
            added(BANK, "learner,Q1\na,1", 7)[0], "learner,Z1\na,1", 14, "Scale,SOLO\nitem,A\nZ1,2"
        )


@needs_shared
def test_six_weeks_of_google_forms_make_one_course_in_any_order():
    folder = SHARED / "classes" / "weekly_physics"
    files = [text(path.read_text("utf-8"), path.name) for path in sorted(folder.glob("Y9*"))]
    course = added(EMPTY, files[::-1], items=(folder / "bank.csv").read_text("utf-8"))[0]
    assert [quiz.responses.questions[0] for quiz in course.quizzes] == [
        f"W{n}Q1" for n in range(1, 7)
    ]
    assert (course.title, len(course.roster), len(course.roster.cohort_rows)) == (
        "Y9 physics",
        108,
        4,
    )
