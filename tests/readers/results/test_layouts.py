import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rldm
from tests.support import FIXTURES, SHARED, bank, needs_shared, text, workbook

LAYOUTS = sorted((FIXTURES / "layouts").glob("*.csv"))
EXPECTED = {"Ana Elm": [1, 1, 0], "Bo Fern": [0, 0, -1]}
EXPORTS = SHARED / "exports"
MANIFEST = json.loads((EXPORTS / "manifest.json").read_text()) if EXPORTS.is_dir() else []


def by_name(source):
    reading = rldm.check(bank(), source)
    reading.course()
    return dict(zip(reading.responses.roster.labels, reading.scored.answers.tolist(), strict=True))


def rows_of(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return list(csv.reader(lines, delimiter=";" if "mark_book" in path.name else ","))


@pytest.mark.parametrize("path", LAYOUTS, ids=lambda path: path.stem)
def test_layout_gives_the_same_quiz(path):
    assert by_name(path) == EXPECTED
    assert by_name(workbook(Notes=[["Nothing here"]], Results=rows_of(path))) == EXPECTED


@given(
    st.sampled_from(LAYOUTS),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([[], [["Quiz 3, autumn"], []]]),
    st.sampled_from([str, str.upper, " {} ".format]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_ways_of_saving_change_nothing(path, separator, encoding, line_end, title, dress, quoting):
    first, *rest = rows_of(path)
    first = first if "side" in path.name else [*map(dress, first)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(
        [*title, first, *rest, []]
    )
    assert by_name(text(saved.getvalue(), encoding=encoding)) == EXPECTED


@pytest.mark.parametrize("path", LAYOUTS, ids=lambda path: path.stem)
def test_results_without_a_bank_list_their_questions(path):
    if "side" not in path.name:
        reading = rldm.check(None, path)
        assert (len(reading.bank), len(reading.responses.roster)) == (3, 2)


def test_an_address_is_never_kept():
    responses = rldm.check(bank(), FIXTURES / "layouts" / "google_forms.csv").responses
    other = rldm.check(bank(), FIXTURES / "layouts" / "microsoft_forms.csv").responses
    assert "example" not in repr(responses)
    assert responses.roster.ids == other.roster.ids


@needs_shared
@pytest.mark.parametrize("case", MANIFEST, ids=lambda case: f"{case['file']} {case['items']}")
def test_shared_exports(case):
    reading = rldm.check(EXPORTS / case["items"], EXPORTS / case["file"])
    if case["expected"] is None:
        with pytest.raises(rldm.RldmError, match="key"):
            _ = reading.scored
    else:
        expected = pd.read_csv(EXPORTS / case["expected"], index_col=0).fillna(-1)
        assert reading.doubt is None
        assert reading.scored.answers.tolist() == expected.to_numpy().tolist()


@needs_shared
@pytest.mark.parametrize("path", sorted(EXPORTS.glob("banks/*.*")), ids=lambda path: path.name)
def test_shared_banks(path):
    expected = path.parent / "expected" / (path.name if "q_matrix" in path.name else "levels.csv")
    assert (
        rldm.read_bank(path).required.tolist()
        == pd.read_csv(expected, index_col=0).to_numpy().tolist()
    )
