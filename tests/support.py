"""What several test files build their inputs from."""

import asyncio
import datetime
import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from pypdf import PdfReader

import rldm
from benchmarks.classrooms import Setting, draw
from benchmarks.common import frames
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.course import Course
from rldm.model.scoring import score
from rldm.readers.course.adding import applied, tagged
from rldm.readers.course.arguments import manner_of
from rldm.readers.course.drops import Drop
from rldm.readers.files.decode import read_grids
from rldm.readers.files.source import Source

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "sample_data" / "maths_items.csv", ROOT / "sample_data" / "maths_class.csv"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared data is not here")

BANK = """item,text,points,key,alias,Fractions,Decimals
Q1,What is 1/2 + 1/4?,1,B,501,1,0
Q2,What is 1/2 - 1/4?,2,AC,502,3,0
Q3,Which is larger?,1,D,503,0,2
"""


def text(content, name="results.csv", encoding="utf-8"):
    return Source(name, content.encode(encoding))


def bank(content=BANK):
    return text(content, "bank.csv")


def workbook(name="results.xlsx", **sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return Source(name, content.getvalue())


def sheet_of(content, name=None):
    grids = read_grids(Source("sheet.xlsx", content))
    (grid,) = [grids[name]] if name else grids.values()
    headings, *rows = grid.words[grid.codes].tolist()
    return pd.DataFrame(rows, columns=headings)


def scored(results, items=BANK, **choices):
    """Each learner's answers as text: 1, 0, and a dot for not answered."""
    reading = rldm.check(
        bank(items), text(results) if isinstance(results, str) else results, **choices
    )
    reading.course()
    rows = ("".join(".01"[answer + 1] for answer in row) for row in reading.scored.answers)
    return dict(zip(reading.responses.roster.ids, rows, strict=True))


def simulated(seed=0, **setting):
    return frames(draw(Setting(**setting), seed))


def view_of(items, responses, **options):
    result = rldm.diagnose(items, responses, **options)
    return TeacherView(result.assessment, result.diagnosis)


def probabilities(result):
    return np.asarray(result.levels.filter(regex=r"^p\d$"))


def marks(course, quiz=-1):
    """One quiz's answers as `scored` gives them, by the course's ids."""
    own = course.quizzes[quiz]
    answers = score(course.bank, own.responses, own.corrections).answers
    rows = ("".join(".01"[answer + 1] for answer in row) for row in answers)
    return dict(zip(own.responses.roster.ids, rows, strict=True))


def added(course, results, date=None, items=None, quiz=None, same_learner=None, **choices):
    """The course with one more file, and the lines that say what that changes."""
    course = Course(rldm.read_bank(bank(course))) if isinstance(course, str) else course
    files = results if isinstance(results, list) else [results]
    date = date and datetime.date(2026, 9, date)
    sources = (text(each) if isinstance(each, str) else each for each in files)
    drops = [Drop(source, date, quiz, same_learner or {}) for source in sources]
    if not drops:
        return tagged(course, bank(items), quiz, manner_of(choices))
    return applied(course, drops, items and bank(items), manner_of(choices))


def pdf_pages(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def awaited(coroutine):
    """On a thread of its own, as Playwright may have an event loop running on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()
