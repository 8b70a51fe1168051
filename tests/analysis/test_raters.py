import io
import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import rldm
from rldm.model.bank import Item, ItemBank
from rldm.model.ratings import Ratings
from rldm.reports.blank_forms import rating_sheet
from tests.support import SHARED, bank, needs_shared, text, workbook


def ratings_of(levels):
    levels = np.array(levels)
    return Ratings(
        tuple((f"Q{at}", "A") for at in range(len(levels))),
        tuple("xyzw"[: levels.shape[1]]),
        levels,
    )


@needs_shared
def test_agreement_matches_the_reference():
    found = rldm.agreement(rldm.read_ratings(SHARED / "data/raters/ratings.csv"))
    expected = json.loads((SHARED / "data/raters/reference.json").read_text())
    assert found["alpha"] == pytest.approx(expected["alpha_ordinal"]["value"], abs=1e-9)
    assert found["alpha_low"] < found["alpha"] < found["alpha_high"]
    assert found["exact"] == pytest.approx(expected["all_three_raters"]["exact_agreement"])
    assert found["within_one"] == pytest.approx(
        expected["all_three_raters"]["within_one_agreement"]
    )
    kappas = {"-".join(each["raters"]): each["value"] for each in found["kappa"]}
    assert kappas == pytest.approx(
        {pair: each["kappa_quadratic"] for pair, each in expected["pairs"].items()}, abs=1e-9
    )


@given(st.integers(0, 1000))
def test_alpha_and_kappa_equal_their_definitions(seed):
    rng = np.random.default_rng(seed)
    levels = rng.integers(1, 7, (12, 4))
    levels[:, 2:][rng.random((12, 2)) < 0.3] = -1
    units = [[level for level in row if level >= 0] for row in levels]
    values = np.concatenate(units)

    def distance(a, b):
        between = ((values >= min(a, b)) & (values <= max(a, b))).sum()
        return (between - ((values == a).sum() + (values == b).sum()) / 2) ** 2

    observed = sum(
        distance(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2)
    ) / len(values)
    found, (x, y) = rldm.agreement(ratings_of(levels)), levels.T[:2]
    assert found["alpha"] == pytest.approx(
        1 - observed / np.mean([distance(*pair) for pair in permutations(values, 2)])
    )
    assert found["kappa"][0]["value"] == pytest.approx(
        1 - ((x - y) ** 2).mean() / ((x[:, None] - y) ** 2).mean()
    )


@pytest.mark.parametrize(
    ("levels", "alpha", "said"),
    [([[2, 2], [4, 4], [3, 3]], 1, "agree on every"), ([[2, 2], [2, 2]], None, "same level")],
)
def test_perfect_agreement_gives_a_sentence_and_no_nan(levels, alpha, said):
    found = rldm.agreement(ratings_of(levels))
    assert found["alpha"] == alpha
    assert said in found["verdict"]
    assert "NaN" not in json.dumps(found)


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


def test_a_person_decides_every_difference_worst_first():
    ratings = ratings_of([[2, 2, 3], [4, 4, 4], [1, 5, 2]])
    assert rldm.disagreements(ratings)[["item", "proposal"]].to_numpy().tolist() == [
        ["Q2", 2],
        ["Q0", 2],
    ]
    with pytest.raises(rldm.RldmError, match="2 differences"):
        rldm.adjudicated(ratings)
    decided = ratings.decided({("Q2", "A"): rldm.Decision(5), ("Q0", "A"): rldm.Decision(3)})
    assert rldm.adjudicated(decided).required.tolist() == [[3], [4], [5]]


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["12222", "33333344444", "556"], [15.017, 5.48e-4, 0.814, 0.913, 4.79e-8]),
        (["222", "33344", ""], [5.600, 0.0180, 0.767, 0.894, 0.0027]),
        (["2222", "4", "5"], [5.000, 0.0821, 1.000, 1.000, 0]),
    ],
)
def test_table_10_of_the_paper(groups, expected):
    tags = [
        (name, int(level))
        for name, levels in zip(["Knowing", "applying", "Reasoning"], groups, strict=True)
        for level in levels
    ]
    items = tuple(Item(f"Q{at}", category=name) for at, (name, _) in enumerate(tags))
    found = rldm.validity(ItemBank(items, ("A",), np.array([[level] for _, level in tags])))
    assert found.tests.iloc[0, 1:].tolist() == pytest.approx(expected, rel=6e-3, abs=1e-12)
    assert found.categories["items"].tolist() == [len(levels) for levels in groups]
    assert found.agreeing == 1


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


def test_a_level_that_one_rater_gave_alone_needs_a_decision():
    assert rldm.disagreements(ratings_of([[2, 2], [3, -1]]))["item"].tolist() == ["Q1"]
