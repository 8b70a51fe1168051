import io

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

import rldm
from rldm.model.changes.concepts import with_concept_renamed
from rldm.model.course import Course
from rldm.reports.blank_forms import rating_sheet
from tests.support import bank, text, workbook


def test_every_layout_of_ratings_reads_alike():
    sheet = (
        CalamineWorkbook.from_filelike(io.BytesIO(rating_sheet(rldm.read_bank(bank()))))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[3] for row in sheet] == ["level", "", "", ""]

    def filled(name, *levels):
        return workbook(
            f"rating sheet - {name}.xlsx",
            Ratings=[
                sheet[0],
                *([*row[:3], level] for row, level in zip(sheet[1:], levels, strict=True)),
            ],
        )

    layouts = [
        [filled("x", "Remember", 3, 2), filled("y", 2, "", "understand")],
        text(
            "Item;Concept;Rater;Level\nQ1;Fractions;x;1\nQ2;Fractions;x;3\nQ3;Decimals;x;2\n"
            "q1;fractions;y;2\nQ3;Decimals;Y;2"
        ),
        text("item,concept,x,y,notes\nQ1,Fractions,1,2,hard\nQ2,Fractions,3,NA,\nQ3,Decimals,2,2,"),
    ]
    for files in layouts:
        found = rldm.read_ratings(files)
        assert (found.raters, found.levels.tolist()) == (("x", "y"), [[1, 2], [3, -1], [2, 2]])


def test_two_ratings_by_one_rater_are_refused():
    with pytest.raises(rldm.RldmError, match=r"cell A3: x gave .* two levels"):
        rldm.read_ratings(text("item,concept,rater,level\nQ1,A,x,1\nQ1,A,x,2"))


def test_in_a_raters_bank_an_empty_cell_is_a_rating():
    banks = [
        text(f"item,A,B\nq1,2,{level}\nq2,3,\nq3,,1", f"{who}.csv")
        for who, level in [("x", 5), ("y", "")]
    ]
    ratings = rldm.read_ratings(banks)
    assert ratings.levels.tolist() == [[2, 2], [5, 0], [3, 3], [1, 1]]
    decided = ratings.decided({("q1", "B"): rldm.Decision(0)})
    into = rldm.read_bank(bank("item,a,b\nQ1,6,6"))
    assert rldm.adjudicated(decided, into).required.tolist() == [[2, 0], [3, 0], [0, 1]]


def test_columns_worked_out_from_the_raters_are_no_raters_in_any_language():
    levels = np.random.default_rng(0).integers(1, 7, (60, 1)).repeat(3, axis=1)
    levels[:10, 1] = levels[5:20, 2] = 3
    derived = np.ptp(levels, axis=1), levels.mean(axis=1).round(1), levels[:, 0]
    rows = np.column_stack([levels, *derived])
    body = "".join(
        f"Q{at},A,{','.join(f'{each:g}' for each in row)}\n" for at, row in enumerate(rows)
    )
    assert rldm.read_ratings(
        text("item,concept,x,y,z,Ero,Keskiarvo,Sovittu\n" + body)
    ).raters == tuple("xyz")


def test_one_level_among_remarks_does_not_make_a_rater():
    rows = "".join(f"Q{at},A,2,3,remark {'abcdefghijklmn'[at]}\n" for at in range(14))
    assert rldm.read_ratings(text(f"item,concept,x,y,Seen\n{rows}Q20,A,1,1,2")).raters == ("x", "y")


def test_ratings_without_a_concept_go_to_each_items_own():
    ratings = rldm.read_ratings(text("item,x,y\nQ1,4,4\nQ3,5,5"))
    assert rldm.adjudicated(ratings, rldm.read_bank(bank())).required.tolist() == [
        [4, 0],
        [3, 0],
        [0, 5],
    ]


@pytest.mark.parametrize("heading", ["Final rating", "Konsens", "Level"])
def test_the_settled_level_is_no_rater(heading):
    sheet = f"item,concept,Ann,Ben,{heading}\nQ1,A,1,1,1\nQ2,A,2,3,3\nQ3,A,4,3,3\nQ4,A,2,2,2"
    assert rldm.read_ratings(text(sheet)).raters == ("Ann", "Ben")


def sheet(name, *rows):
    return text("\n".join(["item,concept,level", *rows]), name)


def test_a_concept_that_one_rater_adds_was_not_needed_for_the_others():
    same = "Q1,A,2", "Q2,A,3"
    sheets = [
        sheet("x.csv", *same, "Q1,B,3"),
        sheet("y.csv", *same),
        sheet("z.csv", *same, "Q1,B,"),
    ]
    found = rldm.read_ratings(sheets)
    assert found.levels[found.units.index(("Q1", "B"))].tolist() == [3, 0, -1]
    assert rldm.disagreements(found)["proposal"].tolist() == [0]
    assert rldm.agreement(found)["alpha"] < 0.5


def test_an_empty_sheet_is_named_and_a_download_is_no_raters_name():
    with pytest.raises(rldm.RldmError, match=r"z\.csv has no ratings"):
        rldm.read_ratings(
            [sheet("x.csv", "Q1,A,1"), sheet("y.csv", "Q1,A,1"), sheet("z.csv", "Q1,A,")]
        )
    names = "rating sheet.csv", "rating sheet (1).csv", "Rating sheet - Ines (2).csv"
    assert rldm.read_ratings([sheet(each, "Q1,A,1") for each in names]).raters == (
        "Ines",
        "Rater 1",
        "Rater 2",
    )


@pytest.mark.parametrize("row", ["Q01,Fractions,1", "Q1,Fraction,1"])
def test_another_spelling_is_queried(row):
    with pytest.raises(rldm.RldmError, match="spell them alike"):
        rldm.read_ratings([sheet("x.csv", "Q1,Fractions,1"), sheet("y.csv", row)])
    ratings = rldm.read_ratings([sheet("x.csv", row), sheet("y.csv", row)])
    with pytest.raises(rldm.RldmError, match="spell them alike"):
        rldm.adjudicated(ratings, rldm.read_bank(bank()))


def test_ratings_and_decisions_follow_a_rename_and_outlast_a_corrected_sheet():
    ratings = rldm.read_ratings(text("item,concept,x,y\nQ1,Fractions,1,2\nQ2,Fractions,3,3"))
    ratings = ratings.decided({("Q1", "Fractions"): rldm.Decision(2, "Agreed")})
    course = Course(rldm.read_bank(bank()), ratings=ratings)
    renamed = with_concept_renamed(course, "Fractions", "Parts").ratings
    later = renamed.with_sheets({"X": {("Q1", "Parts"): 4}, "z": {("Q2", "Parts"): 1}})
    assert later.sheets["X"] == {("Q1", "Parts"): 4, ("Q2", "Parts"): -1}
    assert (later.raters, later.decisions) == (("X", "y", "z"), {("Q1", "Parts"): (2, "Agreed")})
