"""Tables as CSV and Excel files in which text stays text."""

import io
import json
from collections.abc import Mapping

import pandas as pd

from rldm.model.bank import About, ItemBank
from rldm.model.scale import BLOOM, SHOWN
from rldm.readers.bank.columns import stands_out

EXCEL_ROWS = 1_048_575
_FORMULA = r"^(?=[=+\-@\t\r])(?![+-]?\d+(?:[.,]\d+)?$)"


def _as_text(cells: pd.Series[str] | pd.Index[str]) -> pd.Index[str]:
    """A spreadsheet would run =1+1 from a CSV. A leading apostrophe stops it; rldm drops it."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    texts = pd.Index(distinct, dtype=object).fillna("").map(str).astype(object)
    return pd.Index(texts.str.replace(_FORMULA, "'", regex=True).take(codes))


def csv_bytes(table: pd.DataFrame, for_excel: bool = False) -> bytes:
    """A table as UTF-8 CSV; `for_excel` adds the byte-order mark that Excel needs."""
    safe = table.round(dict.fromkeys(table.select_dtypes(float), 10)).set_axis(
        _as_text(table.columns), axis=1
    )
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biufM" and len(table):
            safe.isetitem(position, _as_text(table.iloc[:, position]).array)
    return safe.to_csv(index=False, lineterminator="\n").encode(
        "utf-8-sig" if for_excel else "utf-8"
    )


def bank_csv(bank: ItemBank, for_excel: bool = False) -> bytes:
    """The clean layout, under a row that names the scale where the levels alone would not.

    That row also vouches for a concept that every item needs, which the reader would else query.
    """
    table = bank.table().convert_dtypes()
    about = pd.DataFrame(map(bank.about_of, bank.concepts), bank.concepts, About._fields).T
    if len(about := about[(about != "").any(axis=1)].rename_axis("item").reset_index()):
        table = pd.concat([about, table.astype(object)])[table.columns]
    implied = SHOWN if bank.required.max(initial=0) == 1 else BLOOM
    scale = pd.DataFrame(columns=["Scale", bank.scale.key])
    above = (
        b""
        if bank.scale is implied and not stands_out(bank.required).any()
        else csv_bytes(scale, for_excel)
    )
    return above + csv_bytes(table, for_excel and not above)


def workbook_bytes(
    sheets: Mapping[str, pd.DataFrame],
    fills: Mapping[str, tuple[str, str]] | None = None,
    choices: Mapping[str, list[str]] | None = None,
) -> bytes:
    """`fills` gives the background and ink of the cells that hold each text.

    `choices` gives the drop-down list of the columns under each heading.
    """
    import xlsxwriter  # slow to load, and only workbooks need it

    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(content, options) as workbook:
        heading = workbook.add_format(
            {"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"}
        )
        styles = {
            text: workbook.add_format({"bg_color": fill, "font_color": ink})
            for text, (fill, ink) in (fills or {}).items()
        }
        for name, whole in sheets.items():
            for start in range(0, max(len(whole), 1), EXCEL_ROWS):
                sheet = workbook.add_worksheet(
                    f"{name} {start // EXCEL_ROWS + 1}" if start else name
                )
                table = whole.iloc[start : start + EXCEL_ROWS].round(4)
                sheet.freeze_panes(1, 1)
                sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
                for column, title in enumerate(table.columns):
                    cells = table.iloc[:, column].astype(object)
                    values = cells.where(cells.notna(), "").tolist()
                    width = max(len(str(value)) for value in [title[:18], *values[:200]])
                    sheet.set_column(column, column, min(max(width, 9), 70) + 3)
                    if choices and title in choices:
                        rule = {"validate": "list", "source": choices[title], "show_error": False}
                        sheet.data_validation(1, column, len(table) + 200, column, rule)
                    sheet.write_string(0, column, title, heading)
                    for row, value in enumerate(values, start=1):
                        if not isinstance(value, str):
                            sheet.write_number(row, column, value)
                        elif value:
                            sheet.write_string(row, column, value, styles.get(value))
    return content.getvalue()


def json_bytes(content: object) -> bytes:
    return json.dumps(content, indent=1, ensure_ascii=False).encode()
