import io
import struct
import zipfile

import pytest
import xlsxwriter

import rldm
from rldm import limits
from rldm.readers.files.source import Source
from tests.support import bank, scored


def xlsx(fill):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Marks & more")
        sheet.write_row(0, 0, ["Class", "Name", "Q1", "Q2"])
        sheet.write_row(1, 1, ["Ana", 1, 1])
        sheet.write_row(2, 1, ["Bo", 0, 0.5])
        fill(book, sheet)
    return Source("marks.xlsx", content.getvalue())


def ods(*rows):
    def cell(value, more=""):
        kind = "percentage" if more == "%" else "string" if isinstance(value, str) else "float"
        span = ' table:number-rows-spanned="2"' * (more == "merged")
        stored = f' office:value="{value}"' * (kind != "string")
        tag = f'<table:table-cell office:value-type="{kind}"{stored}{span}>'
        return (
            f"{tag}<text:p>{value}</text:p></table:table-cell>"
            if value != ""
            else "<table:covered-table-cell/>"
        )

    cells = (
        "".join(cell(*each) if isinstance(each, tuple) else cell(each) for each in row)
        for row in rows
    )
    table = "".join(f"<table:table-row>{each}</table:table-row>" for each in cells)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr(
            "content.xml",
            "<office:spreadsheet><table:table "
            f'table:name="A">{table}</table:table></office:spreadsheet>',
        )
    return Source("marks.ods", content.getvalue())


def xls(cells, merged=b""):
    """A BIFF8 stream in a compound file. A cell is row, column, value and whether in percent."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HHHHII", 0x600, kind, 0, 1997, 0, 0))

    def cell(row, column, value, percent=False):
        place = struct.pack("<HHH", row, column, 1 + percent)
        if isinstance(value, str):
            return record(0x204, place + struct.pack("<HB", len(value), 0) + value.encode())
        return record(0x203, place + struct.pack("<d", value))

    font = record(0x31, struct.pack("<HHHHHBBBBBB", 200, 0, 8, 400, 0, 0, 0, 0, 0, 1, 0) + b"A")
    styles = b"".join(
        record(0xE0, struct.pack("<HHH14x", 0, *each)) for each in [(0, 0xFFF5), (0, 1), (9, 1)]
    )
    head = start(5) + font + styles
    head += record(0x85, struct.pack("<IHBB", len(head) + 17, 0, 1, 0) + b"A") + record(0xA)
    stream = (
        head
        + start(16)
        + b"".join(cell(*each) for each in cells)
        + record(0xE5, merged or b"\0\0")
        + record(0xA)
    )
    stream, end, free = stream.ljust(4096, b"\0"), -2, -1
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16xHHHHH6x10i", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    table = struct.pack("<10i", -3, end, *range(3, 10), end)

    def entry(name, kind, child, first, size):
        return struct.pack(
            "<64sHBB3i36xii4x",
            name.encode("utf-16-le"),
            2 * len(name) + 2,
            kind,
            1,
            free,
            free,
            child,
            first,
            size,
        )

    directory = entry("Root Entry", 5, 1, end, 0) + entry("Workbook", 2, free, 2, 4096)
    return Source(
        "marks.xls",
        header.ljust(512, b"\xff")
        + table.ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + stream,
    )


def percentages_and_a_merged_class(book, sheet):
    sheet.merge_range("A2:A3", "7B")
    sheet.write_column("D2", [1, 0.5], book.add_format({"num_format": "0.0%"}))
    sheet.write_column("C2", [1, 0], book.add_format({"num_format": '0" %"'}))


HEADINGS = ["Class", "Name", "Q1", "Q2"]
XLS_CELLS = [
    *((0, at, heading) for at, heading in enumerate(HEADINGS)),
    *[
        (1, 0, "7B"),
        (1, 1, "Ana"),
        (1, 2, 1),
        (1, 3, 1, True),
        (2, 1, "Bo"),
        (2, 2, 0),
        (2, 3, 0.5, True),
    ],
]


@pytest.mark.parametrize(
    "source",
    [
        xlsx(percentages_and_a_merged_class),
        ods(HEADINGS, [("7B", "merged"), "Ana", 1, (1, "%")], ["", "Bo", 0, (0.5, "%")]),
        xls(XLS_CELLS, struct.pack("<5H", 1, 1, 2, 0, 0)),
    ],
    ids=lambda source: source.name,
)
def test_a_sheet_reads_as_it_looks(source):
    reading = rldm.check(bank(), source)
    assert reading.responses.roster.cohorts == ("7B", "7B")
    assert reading.scored.shares().tolist() == [[1, 1], [0, 0.5]]


def test_the_size_limit_covers_xls():
    far = xls([*XLS_CELLS, (65_535, 255, 1)])
    with limits.applied(limits.SHARED), pytest.raises(rldm.TooLargeError, match="16,777,216 cells"):
        rldm.check(bank(), far)


@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [
        ("C3", "#DIV/0!", "cell C3 shows the error #DIV/0!"),
        ("B2", "#REF!", "cell B2 shows the error"),
    ],
)
def test_an_error_in_a_cell_that_counts_is_named(cell, value, said):
    with pytest.raises(rldm.RldmError, match=said):
        scored(xlsx(lambda _, sheet: sheet.write_formula(cell, "=1/0", None, value)))


def test_a_formula_without_a_value_is_no_blank_but_may_stand_in_another_column():
    def unworked(cell):
        return xlsx(
            lambda _, sheet: (sheet.write("E1", "Total"), sheet.write_formula(cell, "=1", None, ""))
        )

    with pytest.raises(rldm.RldmError, match="cell C3 is a formula with no stored value"):
        scored(unworked("C3"))
    assert scored(unworked("E3")) == {"Ana": "10", "Bo": "00"}
