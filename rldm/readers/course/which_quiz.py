"""Whether a file is a new quiz, or corrects or completes one that the course has."""

import datetime
from dataclasses import replace

import numpy as np

from rldm.errors import ChoiceNeededError
from rldm.model.changes.corrections import marks_of
from rldm.model.changes.learners import NEW
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.recognition import recognise
from rldm.model.scoring import ROUNDING
from rldm.model.text import folded, quoted
from rldm.model.timeline import SOON
from rldm.readers.reading import Reading
from rldm.readers.results.matching import is_numbered

SAME_SITTING = 0.9  # of the marks agree. On a test sat twice, about 0.7 do
FEWEST_MARKS = 12  # for their agreement alone to show that


def quiz_of(
    course: Course, reading: Reading, date: datetime.date | None, is_stated: bool
) -> int | None:
    """The position of the quiz that the file belongs to. The user's date `is_stated`."""
    found = {}
    for at, quiz in enumerate(course.quizzes):
        gap = abs(date - quiz.date) if date and quiz.date else None
        if quiz.follow_up != reading.is_follow_up or (gap and (is_stated or gap > SOON)):
            continue
        if questions := _in_common(reading, quiz):
            found[at] = gap == datetime.timedelta(), _agreement(course, reading, quiz, questions)
    for at, (_, (marks, share)) in found.items():
        is_named = folded(reading.title) == folded(course.quizzes[at].title)
        if marks and share >= SAME_SITTING and (marks >= FEWEST_MARKS or is_named):
            return at
    that_day = [at for at, (same_day, _) in found.items() if same_day]
    late = [at for at, (_, (marks, _)) in found.items() if not marks and not is_stated]
    if not (among := that_day or late):
        return None
    only_numbers = all(is_numbered(each, alone=True) for each in reading.headings)
    clash = any(marks and share < 0.8 for _, (marks, share) in map(found.__getitem__, among))
    if only_numbers and (len(among) > 1 or clash):
        titles = [quoted(course.quizzes[at].title) for at in among]
        raise ChoiceNeededError(
            f"{reading.files[-1].name} only numbers its questions. Say whether it is a new quiz, "
            f"or belongs to {' or '.join(titles[-3:])}.",
            "quiz",
            [NEW, *(str(at + 1) for at in among)],
        )
    return among[-1]


def _in_common(reading: Reading, quiz: Quiz) -> dict[str, str]:
    """The file's questions that would be the quiz's, if most would."""
    own = {item: quiz.headings.get(heading, item) for heading, item in reading.headings.items()}
    common = {item: twin for item, twin in own.items() if twin in quiz.responses.column}
    return common if 2 * len(common) > len(own) else {}


def _agreement(
    course: Course, reading: Reading, quiz: Quiz, questions: dict[str, str]
) -> tuple[int, float]:
    """How many marks both hold, and the share of those that are the same."""
    assert reading.responses is not None
    ids = recognise(course, reading.responses.roster, reading.is_follow_up).ids
    new = Quiz(reading.responses).with_learners(ids)
    bank, old = course.bank, replace(quiz, corrections={})
    if all(twin not in new.responses.column or twin == item for item, twin in questions.items()):
        new = new.with_questions(questions)
    theirs, ours = marks_of(bank, new).shares.align(marks_of(bank, old).shares, join="inner")
    gaps = (theirs - ours).to_numpy().ravel()
    gaps = abs(gaps[~np.isnan(gaps)])
    return len(gaps), float((gaps <= ROUNDING).mean()) if len(gaps) else 0.0
