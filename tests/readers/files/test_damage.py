"""Damaged and oversized files give results or our own errors, and nothing else."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rldm
from rldm import limits
from rldm.readers.files.source import Source
from tests.support import BANK, FIXTURES, bank, text, workbook

BOOK = workbook(Marks=[["learner", "Q1", "Q2"], ["a", 1, 0]])
WHOLE = [path.read_bytes() for path in sorted((FIXTURES / "layouts").glob("*.csv"))]
BANKS = [
    BANK.encode(),
    b"item,concept,level\nQ1,A,2\nQ2,B,1",
    b"item,A:1,A:2\nQ1,1,0\nQ2,0,1",
    b"item,step,A\nQ2,1,1\nQ2,2,3",
]
SCRAPS = [
    b"",
    b",",
    b",,,",
    b"\n",
    b'"',
    b"\0",
    b"\xff",
    b"-1",
    b"1e999",
    b"key",
    b"Total",
    b"/",
    b"0/0",
    b"Q1",
]


@st.composite
def damaged(draw, wholes):
    content = draw(st.sampled_from(wholes))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        lost = draw(st.sampled_from([0, 1, 3, 20, 1000]))
        content = content[:start] + draw(st.sampled_from(SCRAPS)) + content[start + lost :]
    return Source("damaged.csv", content)


def outcome(items, results):
    try:
        reading = rldm.check(items, results)
        reading.summary()
        return set(reading.scored.answers.ravel().tolist())
    except rldm.RldmError:
        return set()


@settings(max_examples=400)
@given(damaged([*WHOLE, BOOK.content]), st.booleans())
def test_damaged_results(results, has_bank):
    assert outcome(bank() if has_bank else None, results) <= {-1, 0, 1}


@settings(max_examples=200)
@given(damaged(BANKS))
def test_damaged_banks(items):
    assert outcome(items, text("learner,Q1,Q2\na,1,2\nb,0,1")) <= {-1, 0, 1}


def repacked(**members):
    content, old = io.BytesIO(), zipfile.ZipFile(io.BytesIO(BOOK.content))
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new:
        for name in {*old.namelist(), *members}:
            new.writestr(
                name,
                members[name](old.read(name) if name in old.namelist() else b"")
                if name in members
                else old.read(name),
            )
    return Source("big.xlsx", content.getvalue())


def test_one_far_cell_is_refused_before_it_is_laid_out():
    far = repacked(
        **{"xl/worksheets/sheet1.xml": lambda xml: xml.replace(b'r="C2"', b'r="XFD1048576"')}
    )
    with pytest.raises(rldm.TooLargeError, match=r"big\.xlsx: 17,179,869,184 cells"):
        rldm.check(bank(), far)


def test_repeated_ods_cells_are_refused_before_they_are_laid_out():
    row = b'<table:table a=""><table:table-row table:number-rows-repeated="99999"><table:table-cell table:number-columns-repeated="999" office:value-type="float"/>'  # noqa: E501
    with pytest.raises(rldm.TooLargeError, match=r"99,899,\d{3} cells"):
        rldm.check(bank(), repacked(**{"content.xml": lambda _: row}))


def test_an_archive_is_refused_by_its_unpacked_size():
    with (
        limits.applied(limits.Limits(unpacked_megabytes=1)),
        pytest.raises(rldm.TooLargeError, match="unpacked"),
    ):
        rldm.check(bank(), repacked(padding=lambda _: bytes(3_000_000)))


@pytest.mark.parametrize("what", ["learners", "items", "concepts", "answers"])
def test_limits_are_enforced(what):
    with (
        limits.applied(limits.Limits(**{what: 1})),
        pytest.raises(rldm.TooLargeError, match=f"{what} is more than the limit of 1"),
    ):
        rldm.check(bank(), text("learner,Q1,Q2\na,1,1\nb,0,1"))


def test_a_file_far_past_a_limit_is_refused_by_its_first_rows():
    rows = "learner,Q1,Q2,Q3\n" + "".join(f"learner-{number},1,0,1\n" for number in range(250_000))
    with pytest.raises(rldm.TooLargeError, match=r"by its first rows: 2\d\d,\d{3} learners"):
        rldm.check(bank(), text(rows))
