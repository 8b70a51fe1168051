import numpy as np
import pytest

import rldm
from benchmarks.reading import class_lists, is_decoded
from tests.support import bank, scored, text


@pytest.mark.parametrize("learners", [3, 8, 20, 30])
@pytest.mark.parametrize("rows_each", [1, 3, 12])
def test_one_accented_name_stays_western(learners, rows_each):
    rng = np.random.default_rng(learners)
    names = ["Renée", *(f"Sam Reed{'s' * at}" for at in range(learners))] * rows_each
    rows = (",".join([name, *rng.choice(["0", "1"], 30)]) for name in names)
    assert is_decoded(
        "\r\n".join(["Name," + ",".join(f"Q{at}" for at in range(30)), *rows]), "cp1252"
    )


@pytest.mark.parametrize("encoding", ["cp1252", "cp1251", "cp932"])
def test_short_lists_keep_their_names(encoding):
    lists = class_lists(np.random.default_rng(0), encoding, alone=encoding == "cp1252")
    assert np.mean([is_decoded(next(lists), encoding) for _ in range(60)]) >= 0.9


def test_a_quoted_cell_may_hold_lines_with_commas():
    comment = '"Good, clear, neat, tidy\nOne, two, three, four\nRed, green, blue, pink"'
    results = f"learner,Q1,Q2,Q3,Comment\na,1,2,1,{comment}\nb,0,0,1,"
    assert scored(results) == {"a": "111", "b": "001"}


@pytest.mark.parametrize(
    "results",
    [
        '"Q1" "Q2" "Q3"\n"a" 1 0 1\n"b" 0 NA 1',
        "Q1 Q2 Q3\na 1 0 1\nb 0 NA 1",
        "Q1\tQ2\tQ3\na\t1\t0\t1\nb\t0\tNA\t1",
    ],
)
def test_write_table_has_row_names_without_a_heading(results):
    assert scored(results) == {"a": "101", "b": "0.1"}


def test_a_bank_from_write_table_keeps_its_concepts_in_place():
    found = rldm.read_bank(bank('"A" "B"\n"Q1" 2 0\n"Q2" 0 3'))
    assert (found.ids, found.concepts, found.required.tolist()) == (
        ("Q1", "Q2"),
        ("A", "B"),
        [[2, 0], [0, 3]],
    )


def test_a_last_column_without_a_heading_moves_nothing():
    assert scored(text("Name,Q1,Q2,Q3\nAna,1,0,1,2\nBo,0,0,1,1")) == {"Ana": "101", "Bo": "001"}
