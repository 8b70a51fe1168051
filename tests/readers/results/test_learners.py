import pytest

import rldm
from tests.support import bank, scored, text

FORM = "Timestamp,{0},{0} [Note],Which is larger?,Which is larger? [Note]\n"
TIME = "2026/01/05 9:0{}:00 AM GMT"


def roster(results, items=None):
    return rldm.check(items, text(results)).responses.roster


@pytest.mark.parametrize(
    "asked", ["Who are you?", "Wie heißt du?", "Type your name, please", "お名前"]
)
def test_a_name_question_is_found_however_it_is_worded(asked):
    names = "Ana Elm", "Bo Fern", "Cy Moss"
    rows = "".join(
        f"{TIME.format(at)},{name},-- / 0,0.5,1.00 / 1\n" for at, name in enumerate(names)
    )
    assert roster(FORM.format(f'"{asked}"').replace('" [Note]', ' [Note]"') + rows).names == names
    plain = "".join(f"{TIME.format(at)},{name},A,B,C\n" for at, name in enumerate(names))
    assert roster(f'Zeit,"{asked}",Q1,Q2,Q3\n{plain}').labels == names


def test_a_question_that_nobody_got_right_is_no_name():
    heading = (
        "Timestamp,Which is larger?,Which is larger? [Score],Name a poet,Name a poet [Score]\n"
    )
    poets = enumerate(["Ana Elm", "Bo Fern", "Cy Moss"])
    rows = "".join(f"{TIME.format(at)},0.5,1.00 / 1,{poet},0.00 / 1\n" for at, poet in poets)
    assert roster(heading + rows).names == ("", "", "")


def test_an_id_that_everyone_shares_is_no_id():
    assert list(scored("id,name,Q1\n0,Ana,1\n0,Bo,0\n0,Cy,1")) == ["Ana", "Bo", "Cy"]
    rows = "".join(f"{TIME.format(at)},anónimo,1\n" for at in range(8))
    assert len(scored("Timestamp,Email,Q1\n" + rows)) == 8


@pytest.mark.parametrize(
    "results",
    [
        "id,name,date,Q1,Q3\n7,Ana Elm,2026-01-05,1,0\n7,Bo "
        "Fern,2026-01-06,0,1\n8,Cy,2026-01-06,1,1",
        "id,name,item,score\n7,Ana Elm,Q1,1\n7,Ana Elm,Q3,0\n7,Bo Fern,Q1,0\n7,Bo "
        "Fern,Q3,1\n8,Cy,Q1,1\n8,,Q3,1",
    ],
    ids=["wide", "long"],
)
def test_one_id_under_two_names_is_two_learners(results):
    assert scored(results, attempt="best") == {"7 (Ana Elm)": "10", "7 (Bo Fern)": "01", "8": "11"}


@pytest.mark.parametrize("heading", ["Name", "Student ID", "Email"])
@pytest.mark.parametrize("cell", ["Ann Lee <ann@school.org>", "Ann Lee (mailto:Ann@school.org)"])
def test_a_name_with_an_address_keeps_no_address(heading, cell):
    found = roster(f"{heading},Q1\n{cell},1", bank())
    assert found.names == ("Ann Lee",)
    assert found.ids == roster("Email,Q1\nann@school.org,1", bank()).ids != ("ann@school.org",)


def test_canvas_lists_the_newest_attempt_first():
    results = (
        "name,id,501: x,1.0,502: y,2.0\nAna,1,a,1.0,b,2.0\nAna,1,a,0.0,b,0.0\nBo,2,a,1.0,b,0.0"
    )
    assert scored(results)["1"] == "00"


def test_attempts_are_numbered_under_any_heading():
    results = "Naam,Poging,Q1,Q2\nAnn,2,1,1\nAnn,1,0,0\nBen,1,0,1"
    assert scored(results, "item,A\nQ1,1\nQ2,2", attempt="last") == {"Ann": "11", "Ben": "01"}
