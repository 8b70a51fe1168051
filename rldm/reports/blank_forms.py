"""Blank files to fill in."""

import pandas as pd

from rldm.model.bank import ItemBank
from rldm.model.scale import BLOOM
from rldm.reports.table_files import csv_bytes, workbook_bytes


def bank_template() -> bytes:
    rows = [
        ["Q1", "What is the bottom number of a fraction called?", 1, "B", 4, "Remember", ""],
        ["Q2", "Which decimal equals 3/4?", 1, "C", 4, "Understand", "Understand"],
        ["Q3", "A pen costs 0.65. What do four cost?", 2, "", "", "", "Apply"],
    ]
    headings = ["item", "text", "points", "key", "options", "Fractions", "Decimals"]
    return csv_bytes(pd.DataFrame(rows, columns=headings), for_excel=True)


def results_template() -> bytes:
    rows = [
        ["001", "Invented learner A", "4B", 1, 1, 2],
        ["002", "Invented learner B", "4B", 1, 0, ""],
    ]
    headings = ["learner", "name", "class", "Q1", "Q2", "Q3"]
    return csv_bytes(pd.DataFrame(rows, columns=headings), for_excel=True)


def rating_sheet(bank: ItemBank | None) -> bytes:
    """A row for each item and each concept that it uses, or every concept while it has no tag."""
    scale = bank.scale if bank is not None and not bank.scale.is_binary else BLOOM
    rows = [
        (item.id, item.text, concept, "")
        for item, levels in (zip(bank.items, bank.required, strict=True) if bank else ())
        for concept, level in zip(bank.concepts if bank else (), levels, strict=True)
        if level or not levels.any()
    ]
    guide = [
        (f"{number} {level.name}", level.guide, level.example)
        for number, level in enumerate(scale.levels, 1)
    ]
    guide += [
        ("0", "The item does not need this concept.", ""),
        (
            "",
            (
                "Add a row for any other concept that an item needs. Work alone, and save the "
                "file under your own name."
            ),
            "",
        ),
    ]
    sheets = {
        "Ratings": pd.DataFrame(rows, columns=["item", "text", "concept", "level"]),
        "Guide": pd.DataFrame(
            guide, columns=["Choose", "When the item asks learners to", "Example"]
        ),
    }
    return workbook_bytes(sheets, choices={"level": [*scale.names[1:], "0"]})
