import datetime
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rldm
from rldm import limits
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.bank import Tag
from rldm.model.changes.corrections import with_mark
from rldm.model.changes.joining import with_earlier
from rldm.model.changes.learners import deleted
from rldm.model.changes.quizzes import with_changed
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.handouts import Handouts
from rldm.model.quiz import Judgement
from rldm.model.ratings import Decision
from rldm.model.scoring import score
from rldm.reports.writer import ReportWriter
from rldm.samples import SAMPLES
from rldm.storage import format
from rldm.storage.copies import for_cohort, with_codes
from rldm.storage.older import tag_from_sentence
from tests.support import BANK, FIXTURES, SAMPLE, added, bank, text

ITEMS = "Scale,Low,High\nitem,step,text,points,key,alias,options,category,misconceptions,task,=A,Bé\nQ1,,=1+1,1,B,501,4,Knowing,A: Adds,Count on,1,0\ndomain,,,,,,,,,,Both,Both\ndescription,,,,,,,,,,,Is B\nQ2,1,Two,3,,,,,,,1,0\nQ2,3,,,,,,,,,2,1\nQ3,,,2,,,,,,,0,2"  # noqa: E501
RESULTS = (
    "learner,name,class,Q1,Q2,Q3\n007,Ana Elm,7A,B,3,✓\n008,岑 Fern,7B,A,1.1,\nNA,,7B,,excused,0"
)
DAY = datetime.date(2026, 9, 7)


def everything():
    """A test that uses every part of the format. Its learners are invented."""
    result = rldm.diagnose(
        bank(ITEMS),
        text(RESULTS),
        pass_mark=0.5,
        seed=3,
        accept={"Q1": "b)"},
        close_answers="wrong",
        remark="Q1",
        same_key=True,
        group="class",
    )
    ratings = rldm.read_ratings(
        text("item,concept,rater,level\nQ1,=A,x,1\nQ1,=A,y,2\nQ3,Bé,x,2"), "Low, High"
    )
    test = replace(
        result.assessment,
        title="Everything (invented)",
        calibration=result.calibration,
        learn_class=True,
        left_out=frozenset({"Q3"}),
        targets={"=A": 2},
        ratings=ratings.decided({("Q1", "=A"): Decision(2, "Talked it over")}),
        dismissed=frozenset({Tag("Q1", "Bé", 1)}),
        truth={("007", "Bé"): 1},
        handouts=Handouts("family", "letter", "de", True, True),
        schools={"7A": "Elm"},
        languages={"007": "es"},
        known_as={"007": (("7", "ana"),)},
        habits={"Moodle": {"attempt": "last", "ignore": ["Mood"]}},
    )
    test = test.judged("007", "=A", Judgement(1, "Seen by Ana's teacher", DAY)).commented(
        "008", 'Line "one"\nand two'
    )
    test = with_mark(with_earlier(test, result.assessment), 1, "008", "Q1", 1)
    again = replace(test.quizzes[0], date=DAY, follow_up=True, left_out=True)
    return test.with_quizzes([*test.quizzes, again]).judged("008", "Bé", Judgement(2))


def plain(value):
    """Anything as nested lists and dicts, to be compared whole."""
    if hasattr(value, "to_json"):
        return json.loads(value.to_json(), parse_float=lambda number: round(float(number), 2))
    if hasattr(value, "__dataclass_fields__"):
        return {name: plain(getattr(value, name)) for name in value.__dataclass_fields__}
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, tuple) else value


def members(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_everything_comes_back():
    test = everything()
    assert plain(format.from_bytes(format.to_bytes(test), "test.rldm")) == plain(test)
    assert all(
        value not in (None, (), {}, "", 0)
        for name, value in plain(test).items()
        if name not in ("method", "focus")
    )


@pytest.mark.parametrize(
    "name", ["format-1.rldm", "format-2.rldm", "format-3.rldm", "format-4.rldm"]
)
def test_every_format_opens_whole(name):
    test = format.from_bytes((FIXTURES / name).read_bytes(), name)
    assert (test.title, test.seed, test.targets, test.left_out) == (
        "Everything (invented)",
        3,
        {"=A": 2},
        {"Q3"},
    )
    assert test.roster.names == ("Ana Elm", "岑 Fern", "")
    assert test.judgements["007", "=A"][:2] == (1, "Seen by Ana's teacher")
    assert test.dismissed == {("Q1", "Bé", 1)}
    assert test.comments == {"008": 'Line "one"\nand two'}
    assert test.ratings.decisions == {("Q1", "=A"): (2, "Talked it over")}
    assert (test.bank.scale.names[1:], test.bank.ids[2], len(test.counting)) == (
        ("Low", "High"),
        "Q2 (mark 3)",
        2,
    )
    last = score(test.bank, test.quizzes[1].responses).answers
    assert last.tolist() == [[1, 1, 1, 1], [0, 1, 0, -1], [-1, -1, -1, 0]]
    assert diagnose(test).calibrated


def test_format_4_keeps_dates_corrections_and_its_steps_back():
    kept = format.kept_from((FIXTURES / "format-4.rldm").read_bytes(), "")
    _, second, third = kept.course.quizzes
    assert (second.corrections, third.date, third.follow_up) == ({("008", "Q1"): 1}, DAY, True)
    assert (kept.course.known_as, kept.course.habits["Moodle"]["attempt"]) == (
        {"007": (("7", "ana"),)},
        "last",
    )
    assert kept.undone().course.title == "Before"


def test_earlier_tests_become_quizzes_in_their_order_and_nothing_is_mixed_up():
    course = format.from_bytes((FIXTURES / "format-1-three-tests.rldm").read_bytes(), "")
    assert [quiz.title.split()[0] for quiz in course.quizzes] == ["Autumn", "Winter", "Spring"]
    assert course.roster.names == ("Ana Elm", "Bo Fern", "Cy Moss", "Di Reed")
    autumn, winter, spring = (quiz.responses for quiz in course.quizzes)
    assert autumn.questions == spring.questions
    tags = [course.bank.tags(course.bank.ids.index(each)) for each in winter.questions]
    assert tags == [{"Shapes": 2}, {"Shapes": 2}, {"Sums": 4}]
    assert winter.marks.tolist() == [[1, 1, 0], [0, 0, 1]]
    assert (course.comments, course.judgements) == ({"02": "Said in spring"}, {})
    then = course.narrowed(0)
    assert (then.comments, then.judgements["02", "Sums"].note) == (
        {"01": "Said in autumn"},
        "Seen in autumn",
    )


def test_format_1_could_not_tell_a_pass_mark_of_full_marks_from_none():
    for name, pass_mark in ("format-1.rldm", None), ("format-2.rldm", 1):
        files = members((FIXTURES / name).read_bytes())
        files["responses.json"] = files["responses.json"].replace(b'mark": 0.5', b'mark": 1')
        assert (
            format.from_bytes(zipped(files), name).quizzes[-1].responses.scoring.pass_mark
            == pass_mark
        )


@pytest.mark.parametrize(
    ("sentence", "tag"),
    [
        ("Q1: does not need Speed: units", ("Q1", "Speed: units", 0)),
        ("Q1: also needs Looking at maps at Apply", ("Q1", "Looking at maps", 3)),
        ("Q2 (mark 1): needs Sums at Analyze, not Apply", ("Q2 (mark 1)", "Sums", 4)),
        ("Q1: needs Sums at Strategic thinking, not Recall", None),
    ],
)
def test_a_dismissal_kept_as_a_sentence_is_still_that_dismissal(sentence, tag):
    assert tag_from_sentence(sentence, rldm.read_bank(bank())) == tag


def test_a_bank_alone_comes_back():
    test = Course(rldm.read_bank(bank()))
    assert plain(format.from_bytes(format.to_bytes(test), "bank.rldm")) == plain(test)


def test_a_saved_test_gives_the_same_results(tmp_path):
    result = rldm.diagnose(*SAMPLE, method="paper")
    result.save(tmp_path / "test.rldm")
    pd.testing.assert_frame_equal(
        rldm.diagnose(tmp_path / "test.rldm").levels, result.levels, check_exact=True
    )


def test_codes_leave_no_name_id_or_comment():
    coded = with_codes(everything())
    content = b"".join(members(format.to_bytes(coded)).values())
    for private in b"Ana", b"Fern", b'"007"', b"Line", b"results.csv":
        assert private not in content
    assert {frozenset(quiz.responses.roster.ids) for quiz in coded.quizzes} == {
        frozenset(["L1", "L2", "L3"])
    }


def test_a_deleted_learner_is_in_no_member():
    content = b"".join(
        members(
            format.to_bytes(deleted(with_changed(everything(), 1, title="ana_elm late"), "007"))
        ).values()
    )
    assert b"ana" not in content.lower()
    assert b'"007"' not in content
    assert b'"008"' in content


def test_a_packs_file_has_one_class_at_the_levels_of_the_whole_fit():
    test = SAMPLES["year"].open()
    view = TeacherView(test, diagnose(test))
    content = ReportWriter(view).packs("csv")["4D/class.rldm"]
    own = diagnose(format.from_bytes(content, "class.rldm"))
    rows = [view.roster.row[learner] for learner in own.learners]
    assert (len(rows), own.fit.estimation.steps) == (26, 0)
    np.testing.assert_allclose(own.on_floors, view.diagnosis.on_floors[rows], atol=1e-5)
    np.testing.assert_array_equal(own.level, view.diagnosis.level[rows])
    assert b"4C" not in b"".join(members(content).values())


def test_a_courses_pack_keeps_the_levels_of_the_whole_fit():
    course = SAMPLES["weeks"].open()
    view = TeacherView(course, diagnose(course))
    own = diagnose(format.from_bytes(format.to_bytes(for_cohort(view, range(9))), "class.rldm"))
    assert (own.learners, own.fit.estimation.steps) == (view.roster.ids[:9], 0)
    np.testing.assert_allclose(own.on_floors, view.diagnosis.on_floors[:9], atol=1e-4)


def test_a_newer_file_says_so():
    newer = zipped({"about.json": json.dumps({"format": format.FORMAT + 1})})
    with pytest.raises(rldm.RldmError, match=r"new\.rldm comes from a newer rldm"):
        format.from_bytes(newer, "new.rldm")


MEMBERS = {number: members((FIXTURES / f"format-{number}.rldm").read_bytes()) for number in (1, 4)}
EVERY_MEMBER = [(number, name) for number, own in MEMBERS.items() for name in own]


@pytest.mark.parametrize(("number", "lost"), EVERY_MEMBER)
def test_a_lost_member_is_damage_and_not_an_emptier_course(number, lost):
    with pytest.raises(rldm.RldmError, match="damaged"):
        format.from_bytes(
            zipped({name: each for name, each in MEMBERS[number].items() if name != lost}), "x.rldm"
        )


@settings(max_examples=300)
@given(
    st.sampled_from(EVERY_MEMBER),
    st.integers(0, 900),
    st.integers(0, 6),
    st.sampled_from([b"", b"9", b"null", b"[]", b'"', b"-"]),
)
def test_damage_gives_a_test_or_our_own_error(member, start, lost, scrap):
    files, name = dict(MEMBERS[member[0]]), member[1]
    start %= len(files[name])
    files[name] = files[name][:start] + scrap + files[name][start + lost :]
    try:
        outcome = len(diagnose(format.from_bytes(zipped(files), "x.rldm")).learners)
    except rldm.RldmError as error:
        outcome = len(str(error))
    assert outcome > 0


def test_no_name_gets_out_through_a_files_name():
    files = [
        text(f"learner,Q1,Q2\n{at}00,1,0", name)
        for at, name in enumerate(["7B.csv", "Ana Elm late.csv"], 1)
    ]
    result = rldm.diagnose(bank(), files[::-1], earlier=[rldm.diagnose(bank(), files[::-1])])
    assert "Ana Elm" in result.assessment.title
    writer = ReportWriter(replace(result.view, hide_names=True))
    packs = writer.packs("html") | writer.files(writer.view.by_name, "csv")
    packs["codes.rldm"] = format.to_bytes(with_codes(result.assessment))
    for name, content in packs.items():
        unpacked = b"".join(members(content).values()) if name.endswith(".rldm") else content
        assert b"Elm" not in name.encode() + unpacked


def test_plain_class_names_outlast_the_codes():
    results = text("learner,class,Q1\na,Year 7 set B,1\nb,7C Maths,0")
    coded = with_codes(rldm.check(bank(), results).course())
    assert set(coded.roster.cohorts) == {"7 B", "7C"}


def test_a_copy_with_codes_opens_though_a_quiz_has_no_tag_yet():
    course = added(added(BANK, "learner,Q1\na,1\nb,0", 7)[0], "learner,New one\na,1\nb,1", 14)[0]
    assert len(diagnose(format.from_bytes(format.to_bytes(with_codes(course)), "")).learners) == 2


def test_a_comment_that_is_taken_back_is_in_no_copy():
    course = added(BANK, "learner,Q1\na,1\nb,0", 7)[0].commented("a", "Harsh")
    course = added(course, "learner,Q3\na,1\nb,1", 14)[0].commented("a", "")
    assert b"Harsh" not in b"".join(members(format.to_bytes(course)).values())


def test_old_tests_that_together_pass_a_limit_open_with_the_oldest_left_out():
    with limits.applied(limits.Limits(items=4)):
        course = format.from_bytes((FIXTURES / "format-1-three-tests.rldm").read_bytes(), "")
        assert [quiz.left_out for quiz in course.quizzes] == [True, True, False]
        assert len(diagnose(course).bank) == 3
