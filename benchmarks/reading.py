"""How often invented mark books and short class lists are read right, stopped, or misread.

The mark books' labels are made-up words, so that only structure and arithmetic can help.
"""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import rldm
from benchmarks.common import table
from rldm.engine.arrays import Floats
from rldm.readers.files.decode import read_grids
from rldm.readers.files.source import Source

BOOKS = 1000  # of each kind
SUMMARIES: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda marks: marks.mean(axis=0).round(2),
    "percent": lambda marks: (100 * marks.mean(axis=0) / marks.max(axis=0).clip(1)).round(),
    "sum": lambda marks: marks.sum(axis=0),
    "spread": lambda marks: marks.std(axis=0, ddof=1).round(2),
    "highest": lambda marks: marks.max(axis=0),
    "lowest": lambda marks: marks.min(axis=0),
}
PLAIN = "Ann Ben Cal Dev Eve Fay Gus Hal Ivy Jon Kim Lee Mia Ned Pam Roy Sue Tom Val Wes"
TREES = "Alder Aspen Birch Cedar Elm Fern Hazel Larch Maple Moss Reed Rowan Sage Willow"
ACCENTED = {
    "cp1252": "Renée Zoë Chloé José André Siân Seán Björn Søren François Noël Inês João Müller "
    "Niño",
    "cp1250": "Łukasz Michał Paweł Małgorzata Jiří Tomáš Lukáš Kateřina Přemysl Stanisław",
    "cp1251": "Дарья Иван Мария Алексей Ольга Никита София Дмитрий Елена Артём",
    "cp1253": "Σοφία Νίκος Μαρία Γιώργος Ελένη Δημήτρης Κατερίνα Κώστας",
    "cp932": "さくら 陽菜 結衣 大翔 蓮 悠真 ひなた 美咲",
}


class Book(NamedTuple):
    bank: pd.DataFrame
    rows: list[list[Any]]
    marks: Floats  # (learners, questions)


def word(rng: np.random.Generator) -> str:
    return "".join(
        rng.choice(list("bdgklmnprstv")) + rng.choice(list("aeiou")) for _ in "123"
    ).title()


def mark_book(rng: np.random.Generator, gaps: bool, total: bool, summaries: bool) -> Book:
    """Of 6 to 32 learners and 4 to 20 questions. In half, a name is one word."""
    learners, questions = rng.integers((6, 4), (33, 21))
    points = rng.integers(1, rng.choice([2, 5]), questions)
    margin = rng.normal(rng.normal(0.5), 1.5, (learners, 1)) - rng.normal(size=questions)
    marks = rng.binomial(points, 1 / (1 + np.exp(-margin))).astype(float)
    if rng.random() < 0.2:  # in order of merit
        marks = marks[np.argsort(marks.sum(axis=1) * rng.choice([-1, 1]))]
    ids = [f"Q{number + 1}" for number in range(questions)]
    words = rng.integers(1, 3)
    rows: list[list[Any]] = [
        [
            " ".join(word(rng) for _ in range(words)),
            *(f"{mark:g}" for mark in own),
            *[f"{own.sum():g}"] * total,
        ]
        for own in marks
    ]
    for at in rng.integers(1, learners, rng.integers(1, 4)) if gaps else ():
        rows.insert(at, [])
    if summaries:
        kinds = rng.permutation(list(SUMMARIES))[: rng.integers(1, 5)]
        rows += [[]] * rng.integers(2)
        rows += [[word(rng), *(f"{each:g}" for each in SUMMARIES[kind](marks))] for kind in kinds]
    bank = pd.DataFrame({"points": points, "Sums": 2}, pd.Index(ids, name="item"))
    return Book(bank, [[word(rng), *ids, *[word(rng)] * total], *rows], marks)


def outcome(book: Book) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(book.rows)
    try:
        reading = rldm.check(book.bank, Source("book.csv", text.getvalue().encode()))
        found = reading.course().quizzes[0].responses.marks
    except rldm.RldmError:
        return "stopped"
    if np.array_equal(found, book.marks):
        return "right"
    if len(found) > len(book.marks):
        return "a summary kept, with a note" if reading.notes() else "a summary kept"
    return "a learner lost, with a note" if reading.notes() else "misread"


def mark_books(seed: int, count: int = BOOKS) -> pd.DataFrame:
    kinds = {
        "learners only": (False, False, False),
        "with empty rows": (True, False, False),
        "with a total": (False, True, False),
        "with summary rows": (False, False, True),
        "with a total and summary rows": (False, True, True),
    }
    rng = np.random.default_rng(seed)
    counts = {
        name: Counter(outcome(mark_book(rng, *kind)) for _ in range(count))
        for name, kind in kinds.items()
    }
    return pd.DataFrame(counts).fillna(0).T / count


def class_lists(rng: np.random.Generator, encoding: str, alone: bool) -> Iterator[str]:
    """With one accented name `alone` among plain ones, or with all from that encoding's names."""
    for _ in range(BOOKS // 4):
        count, questions = rng.integers((3, 3), (31, 31))
        names = rng.choice((PLAIN if alone else ACCENTED[encoding]).split(), count).tolist()
        names[rng.integers(count)] = rng.choice(ACCENTED[encoding].split())
        rows = [["Name", *(f"Q{number + 1}" for number in range(questions))]] + [
            [
                f"{name} {rng.choice(TREES.split()) * alone}".strip(),
                *rng.choice(["0", "1"], questions),
            ]
            for name in names
        ]
        yield "".join(",".join(row) + "\r\n" for row in rows)


def is_decoded(text: str, encoding: str) -> bool:
    (grid,) = read_grids(Source("class.csv", text.encode(encoding))).values()
    return text.encode(encoding).decode(grid.encoding) == text


def encodings(seed: int) -> pd.Series:
    rng = np.random.default_rng(seed)
    kinds = {"one accented name, cp1252": ("cp1252", True)} | {
        encoding: (encoding, False) for encoding in ACCENTED
    }
    return pd.Series(
        {
            name: np.mean([is_decoded(text, kind[0]) for text in class_lists(rng, *kind)])
            for name, kind in kinds.items()
        }
    )


if __name__ == "__main__":
    books, lists = mark_books(seed=100), encodings(seed=100)
    table(["mark books", *books], books.map("{:.1%}".format).itertuples())
    table(["class lists", "decoded right"], lists.map("{:.1%}".format).items())
