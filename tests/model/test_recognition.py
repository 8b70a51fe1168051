import pytest

from rldm import ChoiceNeededError
from rldm.model.recognition import recognise
from rldm.model.responses import Roster
from tests.support import BANK, added, marks

CLASS = """id,name,class,Q1
0071,Ana Elm,7A,1
0072,Sam Lee,7A,0
0073,Sam Lee,7B,1
0074,Cyrus Moss,7B,0"""


@pytest.fixture(scope="module")
def course():
    return added(BANK, CLASS, 7)[0]


@pytest.mark.parametrize(
    ("results", "who"),
    [
        ("name,Q3\nana ELM,1", "0071"),
        ('name,Q3\n"Elm, Ana",1', "0071"),
        ("learner,Q3\nAna Elm,1", "0071"),
        ("name,Q3\nÁna Élm,1", "0071"),
        ("id,Q3\n71,1", "0071"),
        ("id,name,Q3\n73.0,Sam Lee,1", "0073"),
        ("id,name,Q3\n0074,Cy Moss,1", "0074"),
        ("name,class,Q3\nSam Lee,7b,1", "0073"),
    ],
)
def test_one_learner_however_the_file_gives_them(course, results, who):
    after = added(course, results, 14)[0]
    assert (after.roster, list(marks(after))) == (course.roster, [who])


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ("name,Q3\nSam Lee,1", r"could be Sam Lee \(0072, 7A\) or Sam Lee \(0073, 7B\)"),
        ("id,name,Q3\n0071,Amy Oak,1", "has the id of Ana Elm"),
        ("id,name,Q3\n9999,Ana Elm,1", "but another id"),
        ("name,class,Q3\nAna Elm,7B,1", "from another class"),
        ("name,Q3\nAnna Elm,1", "is a name like Ana Elm"),
        ("name,Q3\nCyrus,1", "is a name like Cyrus Moss"),
        ("email,name,Q3\nana@school.example,Ana Elm,1", "but another id"),
        ("Q3,Q2\n1,0\n0,2\n1,2", "does not say who sat"),
    ],
)
def test_a_doubt_is_asked_and_never_guessed(course, results, message):
    with pytest.raises(ChoiceNeededError, match=message):
        added(course, results, 14)


@pytest.mark.parametrize(("ruling", "learners"), [("0071", 4), ("new", 5)])
def test_a_ruling_is_remembered(course, ruling, learners):
    after = added(course, "id,name,Q3\n0071,Amy Oak,1", 14, same_learner={"0071": ruling})[0]
    later = added(after, "id,name,Q2\n0071,Amy Oak,2", 21)[0]
    assert (len(later.roster), list(marks(later))) == (learners, list(marks(after)))


def test_which_namesake_it_was_is_asked_each_time(course):
    after = added(course, "name,Q3\nSam Lee,1", 14, same_learner={"Sam Lee": "0073"})[0]
    with pytest.raises(ChoiceNeededError, match="could be"):
        added(after, "name,Q2\nSam Lee,2", 21)


def test_ids_that_differ_only_in_zeros_stay_two():
    course = added(BANK, "id,Q1\n007,1\n7,0", 7)[0]
    assert marks(added(course, "id,Q3\n7,1\n007,0", 14)[0]) == {"7": "1", "007": "0"}


def test_classes_that_number_their_own_learners_stay_apart():
    rows = "id,name,class,{}\n1,Ana Elm,7A,1\n2,Bo Fern,7A,0\n1,Cy Moss,7B,1\n2,Di Reed,7B,0"
    course = added(BANK, rows.format("Q1"), 7)[0]
    after = added(course, "id,name,Q3\n1,Cy Moss,0\n2,Di Reed,1", 14)[0]
    assert (after.roster, marks(after)) == (course.roster, {"7B 1": "0", "7B 2": "1"})


def test_a_reworded_name_question_finds_the_same_learners():
    def form(name, question):
        head = f"Timestamp,Total score,{name},{name} [Score],{name} [Feedback],"
        head += f"{question},{question} [Score],{question} [Feedback]\n"
        row = "2026/09/07 9:40:10 AM GMT+1,1.00 / 1,{},-- / 0,,B,1.00 / 1,\n"
        return head + row.format("Ana Elm") + row.format("Bo Fern")

    course = added(BANK, form("Name", "Which is larger?"), 7)[0]
    after = added(course, form("Who is typing this?", "What is 1/2 + 1/4?"), 14)[0]
    assert (len(after.quizzes), after.roster) == (2, course.roster)


def test_names_alone_after_ids_alone_are_asked_about():
    course = added(BANK, "id,Q1\n101,1\n102,0", 7)[0]
    with pytest.raises(ChoiceNeededError, match="only names and the other only ids"):
        added(course, "name,Q3\nAna Elm,1\nBo Fern,0", 14)


@pytest.mark.parametrize(
    ("known", "new"),
    [
        ("id,class,Q1\n1,7A,1\n2,7A,0", [("1", "", "7B")]),
        (
            "id,name,Q1\n501,Sam Lee,1\n502,Bo Fern,0",
            [(f"Sam Lee{n}", "Sam Lee", "") for n in ("", " (2)")],
        ),
        (
            "id,name,Q1\n501,Sam Lee,1\n502,Bo Fern,0",
            [
                (name, name, "")
                for name in ("Sam Lee", "Cy Oak", "Di Yew", "Ed Ash", "Flo Elm", "Gus Bay")
            ],
        ),
    ],
    ids=["another class's number 1", "two of one name", "a name among strangers"],
)
def test_nobody_is_taken_for_a_known_learner_on_a_coincidence(known, new):
    found = recognise(added(BANK, known)[0], Roster(*zip(*new, strict=True)))
    assert (found.ids, found.doubts[0].learner.id) == ({}, new[0][0])
