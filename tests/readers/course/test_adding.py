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
    with pytest.raises(ChoiceNeededError, match="new quiz, or belong to"):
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
        ("46272.4", "a.csv", "2026-09-07"),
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


def scores(seed, right, heading="Q", ids=range(100, 124), name="results.csv"):
    rows = np.random.default_rng(seed).random((len(ids), 10)) < right
    lines = (f"{id_}," + ",".join(map(str, row * 1)) for id_, row in zip(ids, rows, strict=True))
    head = ",".join(f"{heading}{number}" for number in range(1, 11))
    return text("\n".join([f"learner,{head}", *lines]), name)


def tags(concept, heading="Q"):
    return f"item,{concept}\n" + "".join(f"{heading}{n},{1 + n % 3}\n" for n in range(1, 11))


@pytest.mark.parametrize("date", [None, 7])
@pytest.mark.parametrize("said", [{"questions": "new"}, {"items": tags("Shapes")}])
def test_an_easy_new_quiz_never_replaces_the_marks_of_an_easy_old_one(date, said):
    course = added(tags("Sums"), scores(1, 0.96), 7)[0]
    try:
        after = added(course, scores(2, 0.96), date, **said)[0]
    except ChoiceNeededError:
        after = added(course, scores(2, 0.96), date, quiz="new", **said)[0]
    assert (marks(after, 0), len(after.quizzes), after.bank.tags(0)) == (
        marks(course),
        2,
        {"Sums": 2},
    )


def test_a_second_sitting_on_one_day_is_asked_about():
    course = added(tags("Sums", "sum"), scores(1, 0.4, "sum"), 7)[0]
    with pytest.raises(ChoiceNeededError, match="could be a new quiz"):
        added(course, scores(2, 0.8, "sum"), 7)


def test_classes_that_both_count_from_one_stay_apart_week_after_week():
    def week(heading, number):
        return [
            scores(at, 0.5, heading, range(1, 21), f"7{own} week {number}.csv")
            for at, own in enumerate("AB")
        ]

    course = added(EMPTY, week("sum", 1), 7, tags("Sums", "sum"))[0]
    after = added(course, week("shape", 2), 14)[0]
    assert (after.roster, len(after.quizzes[1].responses.roster)) == (course.roster, 40)


def test_one_stem_with_another_key_is_another_question():
    head = "item,text,key,{}\n{},Which of these is true?,{},2"
    course = added(EMPTY, "learner,F1\na,A\nb,C", 7, head.format("Sums", "F1", "A"))[0]
    after = added(course, "learner,D1\na,A\nb,C", 14, head.format("Shapes", "D1", "C"))[0]
    assert [marks(after, 0), marks(after, 1)] == [{"a": "1", "b": "0"}, {"a": "0", "b": "1"}]


def test_a_bank_that_could_be_either_weeks_is_asked_about():
    course = added(EMPTY, numbered(1), 7)[0]
    course = added(course, numbered(2), 14, questions="new")[0]
    with pytest.raises(ChoiceNeededError, match="could be that of"):
        added(course, [], items=NUMBERED)
    assert added(course, [], items=NUMBERED, quiz=1)[0].untagged == [1]


def test_a_form_that_was_given_again_holds_a_quiz_for_each_time():
    rows = [
        f"2026-09-{day} 09:00,Child {who},{mark}"
        for mark, day in enumerate(["07", "14"])
        for who in "ABCDEF"
    ]
    first, both = ("\n".join(["Timestamp,Name,Which is larger?", *own]) for own in (rows[:6], rows))
    both = both.replace("Name,", "Username,")
    course = added(added(BANK, first.replace("Name,", "Username,"))[0], both)[0]
    assert [(quiz.date.day, quiz.responses.marks.sum()) for quiz in course.quizzes] == [
        (7, 0),
        (14, 6),
    ]


def test_a_late_sitter_dropped_with_the_first_quiz_is_no_second_learner():
    rows = "".join(
        f"10{at},Child {who},{'' if who == 'F' else at % 2}\n" for at, who in enumerate("ABCDEF")
    )
    course = added(BANK, [text("name,Q1\nChild F,1", "late.csv"), "id,name,Q1\n" + rows], 7)[0]
    assert (len(course.roster), marks(course)["105"]) == (6, "1")
