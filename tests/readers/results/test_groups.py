import pytest

import rldm
from rldm.errors import ChoiceNeededError
from tests.support import BANK, added, bank, text

RESULTS = """id,School,Teacher,Section,Gender,EL,Q1,Q2,Q3
1,Elm,Ito,4-1,F,N,1,2,0
2,Elm,Ito,4-1,M,Y,0,0,1
3,Oak,Kim,4-1,F,N,1,1,1
4,Oak,Ray,4-2,,N,0,2,1"""


def roster(results=RESULTS, **choices):
    return rldm.check(bank(), text(results), **choices).course().roster


def test_only_the_named_columns_are_kept():
    assert roster().groups == {}
    assert roster(group=["gender", "EL"]).groups == {"Gender": (*"FMF", ""), "EL": (*"NYNN",)}


def test_sections_of_one_name_are_different_classes_unless_the_user_says():
    assert roster().cohorts == ("Elm 4-1", "Elm 4-1", "Oak 4-1", "4-2")
    assert roster(RESULTS.replace("Oak", "Elm")).cohorts[1:3] == ("4-1 (Ito)", "4-1 (Kim)")
    assert roster(classes="same").cohorts == ("4-1", "4-1", "4-1", "4-2")
    assert roster(RESULTS.replace("Kim,4-1", "Kim,4-3")).cohorts == ("4-1", "4-1", "4-3", "4-2")


def test_a_file_from_each_school_is_read_as_one():
    heading, *rows = RESULTS.splitlines()
    parts = [
        text("\n".join([heading, *own]), f"{at}.csv") for at, own in enumerate((rows[:2], rows[2:]))
    ]
    assert rldm.check(bank(), parts, group="School").course().roster == roster(group="School")


def test_later_weeks_keep_the_classes_and_the_groups():
    course, _ = added(BANK, RESULTS, 7, group="Gender")
    later = "id,School,Teacher,Section,gender,Q1,Q2,Q3\n1,Elm,Ito,4-1,,0,0,0\n5,Elm,Ito,4-1,X,1,1,1"
    found = added(course, later, 14, quiz="new", questions="same")[0].roster
    assert set(found.cohorts) == set(course.roster.cohorts)
    assert found.groups == {"Gender": (*"FMF", "", "X")}


def test_a_class_list_gives_groups_also_to_a_saved_course(tmp_path):
    listing = text("Student ID;Meals\n4;free\n3;paid\n2;paid\n1;free")
    rldm.diagnose(bank(), text(RESULTS), group="EL").save(path := tmp_path / "a.rldm")
    found = rldm.diagnose(path, class_list=listing, group=["Meals", "EL"]).assessment.roster
    assert found.groups == {"EL": (*"NYNN",), "Meals": ("free", "paid", "paid", "free")}


def test_a_column_that_is_nowhere_is_an_error():
    with pytest.raises(ChoiceNeededError, match='column "Sex" to group by'):
        rldm.diagnose(bank(), text(RESULTS), group="Sex")


def test_a_yes_or_no_column_beside_letters_is_no_total():
    rows = "".join(f"{at},{'NY'[at % 9 == 0]},{'AB'[at % 2]},AC,D\n" for at in range(1, 40))
    reading = rldm.check(bank(), text("id,English Learner,Q1,Q2,Q3\n" + rows))
    assert (reading.doubt, reading.groups_offered) == (None, ["English Learner"])


def test_two_forms_need_no_bank():
    forms = [text("id,M1,M2\n1,1,0\n2,0,1", "a.csv"), text("id,M2,M3\n3,1,1\n4,0,0", "b.csv")]
    assert rldm.questions(forms).scores["answered"].tolist() == [2] * 4


def test_a_stray_spelling_or_a_blank_makes_no_class():
    teachers = ["Ito"] * 8 + ["Mrs Ito", ""]
    rows = "".join(f"{at},{own},4C,1,{at % 3},0\n" for at, own in enumerate(teachers))
    assert set(roster("id,Teacher,Class,Q1,Q2,Q3\n" + rows).cohorts) == {"4C"}


def test_schools_that_come_one_by_one_keep_their_classes_apart():
    heading, *rows = RESULTS.splitlines()
    course, _ = added(BANK, "\n".join([heading, *rows[:2]]), 7)
    course, _ = added(course, "\n".join([heading, *rows[2:]]), quiz="1")
    assert course.roster.cohorts == ("4-1", "4-1", "Oak 4-1", "4-2")


def test_a_file_without_the_schools_leaves_everyone_in_their_class():
    course, _ = added(BANK, RESULTS, 7, group="Gender")
    later = "id,class,Q1,Q2,Q3\n1,4-1,0,0,0\n2,4-1,1,0,0\n3,4-1,1,1,1\n9,4-1,1,1,0"
    grown, _ = added(course, later, 14, quiz="new", questions="same", doubtful_learners="same")
    assert grown.roster.cohorts == (*course.roster.cohorts, "Elm 4-1")
    assert grown.with_quizzes(grown.quizzes[1:]).roster.groups == {"Gender": (*"FMF", "")}


def test_new_results_for_a_saved_course_keep_its_groups(tmp_path):
    rldm.diagnose(bank(), text(RESULTS), group="EL").save(path := tmp_path / "a.rldm")
    again = rldm.diagnose(path, text(RESULTS + "\n5,Oak,Ray,4-2,F,Y,1,1,1"))
    assert again.assessment.roster.groups == {"EL": (*"NYNNY",)}


def test_a_kept_group_is_never_guessed_to_be_the_class_and_a_name_is_no_group():
    results = "name,Group,Q1,Q2,Q3\nAna,Free,1,0,1\nBo,Paid,0,1,1"
    assert roster(results, group="Group").cohorts == ("", "")
    with pytest.raises(ChoiceNeededError, match="names learners"):
        roster(results, group="name")


def test_without_sections_the_teachers_are_the_classes_and_a_tests_forms_are_not():
    results = "id,Teacher,Form,Q1,Q2,Q3\n1,Ito,A,1,2,0\n2,Ito,B,0,0,1\n3,Kim,A,1,1,1"
    assert roster(results).cohorts == ("Ito", "Ito", "Kim")


def test_a_newcomer_in_a_file_of_several_classes_is_put_in_none():
    course, _ = added(BANK, RESULTS, 7)
    later = "id,Q1,Q2,Q3\n1,0,0,0\n2,1,0,0\n3,1,1,1\n4,0,0,1\n9,1,1,0"
    assert added(course, later, 14, quiz="new", questions="same")[0].roster.cohorts[-1] == ""
