"""The invented samples: what they are, and the seeded simulation that makes their results."""

import datetime
from collections.abc import Callable
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm import folders
from rldm.model.bank import ItemBank
from rldm.model.course import Course
from rldm.output import write_file
from rldm.readers.course.adding import applied
from rldm.readers.course.drops import Drop, Manner
from rldm.readers.files.source import as_source
from rldm.readers.reading import read
from rldm.reports.table_files import csv_bytes
from rldm.simulation import worlds
from rldm.simulation.courses import Term, draw_course

_FIRST_NAMES = """Ada Amir Anika Ben Carmen Chidi Dara Diego Elif Emre Esme Farah Finn Grace Hana
Hugo Idris Imani Ines Jonas Kai Keiko Lars Leila Luca Maya Mei Milo Nadia Nia Noor Omar Oscar Pia
Quinn Rafa Rosa Sami Sofia Tariq Tess Theo Uma Vera Wen Yara Yusuf Zoë"""
_LAST_NAMES = """Alder Aspen Birch Bramble Cedar Clover Elm Fennel Fern Hazel Heather Holly Juniper
Larch Laurel Linden Maple Moss Myrtle Olive Poplar Reed Rowan Sage Sorrel Tansy Thyme Willow"""
HALF_TERM = Term(questions=9, concepts=4, again=5)


class Sample(NamedTuple):
    title: str
    about: str
    bank: str
    results: dict[str, Callable[[ItemBank], pd.DataFrame]]  # each quiz's file, and what makes it
    weeks_apart: int = 1

    def open(self) -> Course:
        """The last quiz is dated last week."""
        course = Course(
            read(folders.SAMPLES / self.bank, []).bank, title=f"{self.title} (invented)"
        )
        for at, name in enumerate(self.results, 1 - len(self.results)):
            date = datetime.date.today() + datetime.timedelta(weeks=at * self.weeks_apart - 1)
            drop = Drop(
                as_source(folders.SAMPLES / name), date, title=f"Quiz {len(course.quizzes) + 1}"
            )
            course = applied(course, [drop], course.bank, Manner())[0]
        return course


def _learners(rng: np.random.Generator, cohort: str, count: int) -> pd.DataFrame:
    first = sorted(rng.choice(_FIRST_NAMES.split(), count, replace=False))
    names = [f"{name} {rng.choice(_LAST_NAMES.split())}" for name in first]
    ids = [f"invented-{cohort}-{number:02}" for number in range(1, count + 1)]
    return pd.DataFrame({"learner": ids, "name": names, "class": cohort})


def _answers(
    bank: ItemBank, count: int, means: list[float], seed: int, sitting: int = 0, guess: float = 0.1
) -> pd.DataFrame:
    """One `seed` gives the same learners and questions at every `sitting`."""
    rng = np.random.default_rng(seed)
    slip, guesses = (
        np.random.default_rng(0)
        .uniform((0.05, guess - 0.04), (0.17, guess + 0.04), (len(bank), 2))
        .T
    )
    standing = worlds.correlated_standing(rng, count, len(means), correlation=0.5)
    levels = worlds.to_levels(standing, worlds.normal_thresholds(np.array(means), 1.2))
    answers = worlds.draw_answers(
        np.random.default_rng([seed, sitting]), levels, bank.required, slip, guesses
    )
    return pd.DataFrame(answers, columns=list(bank.ids), dtype="Int8")


def _maths(
    bank: ItemBank, cohort: str, count: int, means: list[float], sitting: int = 0
) -> pd.DataFrame:
    seed = ord(cohort[-1])
    quiz = bank.only(np.array([not item.startswith("X") for item in bank.ids]))
    answers = _answers(quiz, count, means, seed, sitting)
    answers = answers.mask(np.random.default_rng([seed, sitting, 1]).random(answers.shape) < 0.03)
    return pd.concat([_learners(np.random.default_rng(seed), cohort, count), answers], axis=1)


def _autumn(bank: ItemBank) -> pd.DataFrame:
    table = _maths(bank, "4B", 28, [3.4, 2.9, 1.8, 2.6])
    table.iloc[17, 3:] = None  # someone is always absent
    return table


def _spring(bank: ItemBank) -> pd.DataFrame:
    return _maths(bank, "4B", 28, [3.5, 3.2, 3.2, 2.7], sitting=1)


def _week(week: int, bank: ItemBank) -> pd.DataFrame:
    """The first concept is taught for three weeks only. The last quiz repeats some of the first."""
    rng, concept = np.random.default_rng(4), (bank.required > 0).argmax(axis=1)
    first, *rest = (
        rng.permutation(np.flatnonzero(concept == at)) for at in range(len(bank.concepts))
    )
    others = np.array([row for turn in zip_longest(*rest) for row in turn if row is not None])
    early = np.column_stack([others[:15].reshape(3, -1), first[:12].reshape(3, -1)]).ravel()
    rows = np.append(early, others[15:42])
    taught = draw_course(HALF_TERM, 4, bank.required[rows])
    answers = pd.DataFrame(
        taught.answers[week], columns=np.array(bank.ids)[rows[taught.asked[week]]], dtype="Int8"
    )
    return pd.concat([_learners(rng, "4A", HALF_TERM.learners), answers.mask(answers < 0)], axis=1)


def _year_group(bank: ItemBank) -> pd.DataFrame:
    cohorts = {
        "4C": [3.3, 3.0, 2.0, 2.6],
        "4D": [3.0, 2.2, 2.1, 2.4],
        "4E": [3.6, 3.3, 3.0, 3.0],
        "4F": [2.9, 2.8, 1.5, 2.7],
        "4G": [3.2, 2.9, 2.2, 1.8],
    }
    return pd.concat(
        _maths(bank, name, 25 + at, means) for at, (name, means) in enumerate(cohorts.items())
    )


def _science(bank: ItemBank) -> pd.DataFrame:
    """The bank's faults: S14's key, S07's tag, and no Apply question on Matter."""
    rng = np.random.default_rng(6)
    truth = bank.retagged("S07", [3, 0, 4])
    right = _answers(truth, 150, [2.8, 2.5, 2.8], seed=6, guess=0.25).to_numpy(dtype=bool)
    keys = np.array(["ABCD".index("D" if item.id == "S14" else item.key) for item in bank.items])
    chosen = (keys + np.where(right, 0, rng.integers(1, 4, right.shape))) % 4
    learners = pd.concat(
        [_learners(rng, f"6{letter}", 30) for letter in "ABCDE"], ignore_index=True
    )
    letters = pd.DataFrame(np.array(list("ABCD"))[chosen], columns=list(bank.ids))
    return pd.concat([learners, letters], axis=1)


def _problems(bank: ItemBank) -> pd.DataFrame:
    """A question's mark is the number of its steps passed before the first that is not."""
    passed = _answers(bank, 26, [2.9, 2.4, 2.0], seed=8).T
    question = [item.question for item in bank.items]
    marks = passed.groupby(question).cumprod().groupby(question).sum().T
    return pd.concat([_learners(np.random.default_rng(8), "8A", 26), marks], axis=1)


SAMPLES = {
    "class": Sample(
        "Grade 4 mathematics",
        "One class of 28, and a quiz of 36 questions on four concepts.",
        "maths_items.csv",
        {"maths_class.csv": _autumn},
    ),
    "weeks": Sample(
        "Grade 4, half a term",
        "Six weekly quizzes of about ten questions, as one course.",
        "maths_items.csv",
        {f"maths_week_{week + 1}.csv": partial(_week, week) for week in range(HALF_TERM.quizzes)},
    ),
    "year": Sample(
        "Grade 4 year group",
        "Five classes on the same quiz, side by side.",
        "maths_items.csv",
        {"maths_year_group.csv": _year_group},
    ),
    "science": Sample(
        "Grade 6 science",
        "A test with three faults planted in it, to find in a workshop.",
        "science_items.csv",
        {"science_class.csv": _science},
    ),
    "problems": Sample(
        "Grade 8 written problems",
        "Nine questions of three marks each, with partial credit.",
        "problems_items.csv",
        {"problems_class.csv": _problems},
    ),
    "spring": Sample(
        "Grade 4 mathematics, a term later",
        "The first class again, to show progress.",
        "maths_items.csv",
        {"maths_class.csv": _autumn, "maths_class_spring.csv": _spring},
        weeks_apart=14,
    ),
}


@cache
def short_quiz() -> ItemBank:
    """Two questions at each of four levels on three concepts, from the mathematics bank."""
    bank = read(folders.SAMPLES / SAMPLES["class"].bank, []).bank
    alone = bank.required * (np.count_nonzero(bank.required, axis=1) == 1)[:, None]
    rows = [
        np.flatnonzero(alone[:, concept] == level)[:2]
        for concept in range(3)
        for level in range(1, 5)
    ]
    return bank.only(np.concatenate(rows))


def _ratings(bank: ItemBank) -> pd.DataFrame:
    """Three invented raters, who each miss the bank's level by one now and then."""
    rng, cells = np.random.default_rng(3), np.argwhere(bank.required[:36])
    rows = [
        (
            f"invented-{rater}",
            bank.ids[item],
            bank.concepts[concept],
            max(1, bank.required[item, concept] + slip),
        )
        for rater in "ABC"
        for (item, concept), slip in zip(
            cells, rng.choice([-1, 0, 1], len(cells), p=[0.08, 0.84, 0.08]), strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["rater", "item", "concept", "level"])


def simulated_files() -> dict[str, bytes]:
    makers = {
        name: (own.bank, make) for own in SAMPLES.values() for name, make in own.results.items()
    }
    makers["maths_ratings.csv"] = SAMPLES["class"].bank, _ratings
    return {
        name: csv_bytes(make(read(folders.SAMPLES / bank, []).bank))
        for name, (bank, make) in makers.items()
    }


if __name__ == "__main__":
    for name, content in simulated_files().items():
        write_file(folders.SAMPLES / name, content)
