"""Blank files to fill in."""

import pandas as pd

from rldm.reports.sheets import csv_bytes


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
