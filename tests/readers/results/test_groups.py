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
    assert roster().cohorts == ("Elm 4-1 (Ito)", "Elm 4-1 (Ito)", "Oak 4-1 (Kim)", "Oak 4-2 (Ray)")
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
