"""Bringing another bank's questions, or another course's quizzes, into a course."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from rldm.errors import RldmError
from rldm.model.askings import score_course
from rldm.model.bank import About, Item, ItemBank
from rldm.model.changes.learners import course_ids
from rldm.model.course import Course
from rldm.model.keys import differ
from rldm.model.quiz import Quiz
from rldm.model.recognition import recognise
from rldm.model.text import folded, repeated, wording
from rldm.model.timeline import placed

MOSTLY = 0.8  # of the ids in two banks have the same tags and keys, where they mean the same


def free_prefix(ids: Collection[str], taken: Collection[str], number: int) -> str:
    """The first of "", "2-", "3-" and so on, from `number`, that makes all the `ids` new."""
    if not any(id_ in taken for id_ in ids):
        return ""
    prefixes = (f"{each}-" for each in count(number))
    return next(each for each in prefixes if not any(each + id_ in taken for id_ in ids))


def _needs(bank: ItemBank) -> dict[str, set[tuple[float | None, str, int]]]:
    found: dict[str, set[tuple[float | None, str, int]]] = {name: set() for name in bank.questions}
    for row, item in enumerate(bank.items):
        found[item.question] |= {(item.step, folded(c), n) for c, n in bank.tags(row).items()}
    return found


def differing(own: ItemBank, other: ItemBank, pairs: Mapping[str, str]) -> list[str]:
    """Of the `other` questions paired with `own` ones, those whose tags or keys disagree."""
    ours, theirs = _needs(own), _needs(other)
    return [
        name
        for name, twin in pairs.items()
        if (ours[twin] and theirs[name] and ours[twin] != theirs[name])
        or differ(own.questions[twin].key, other.questions[name].key)
    ]


def mostly_agree(own: ItemBank, other: ItemBank, pairs: Mapping[str, str]) -> bool:
    """In wording, tags and keys, as far as both banks give them."""
    reworded = {
        name
        for name, twin in pairs.items()
        if len({wording(own.questions[twin].text), wording(other.questions[name].text)} - {""}) > 1
    }
    return len(pairs) - len(reworded.union(differing(own, other, pairs))) >= MOSTLY * len(pairs)


def same_questions(own: ItemBank, other: ItemBank, by_id: bool | None = None) -> dict[str, str]:
    """The `other` questions that are `own` ones: by wording, and else by id.

    Many quizzes have a Q1, so unless `by_id` settles it, ids count only if they mostly agree. Many
    ask "Which is true?", so a wording counts only if the tags and the key agree.
    """
    ours, theirs = (
        {name: wording(item.text) for name, item in bank.questions.items()} for bank in (own, other)
    )
    twice = {"", *repeated(ours.values()), *repeated(theirs.values())}
    by_text = {text: name for name, text in ours.items() if text not in twice}
    same = {name: by_text[text] for name, text in theirs.items() if text in by_text}
    for name in differing(own, other, same):
        del same[name]
    shared, paired = {name: name for name in theirs if name in ours}, {*same, *same.values()}
    by_id = mostly_agree(own, other, shared) if by_id is None else by_id
    return same | {name: name for name in shared if by_id and name not in paired}


def renaming(
    own: ItemBank, other: ItemBank, same: Mapping[str, str], number: int
) -> dict[str, str]:
    """The id in `own` of each `other` question. One that clashes gets the quiz's `number`."""
    clashing = [name for name in other.questions if name in own.questions and name not in same]
    prefix = free_prefix(clashing, {*own.questions, *other.questions}, number)
    return {name: prefix + name for name in clashing} | dict(same)


def with_items(own: ItemBank, other: ItemBank, renamed: Mapping[str, str] = {}) -> ItemBank:
    """With the `other` bank's questions too. Its tags and details replace those that it gives."""
    column = {folded(concept): at for at, concept in enumerate(own.concepts)}
    concepts = own.concepts + tuple(each for each in other.concepts if folded(each) not in column)
    column = {folded(concept): at for at, concept in enumerate(concepts)}
    ours = np.pad(own.required, ((0, 0), (0, len(concepts) - len(own.concepts))))
    theirs = np.zeros((len(other), len(concepts)), dtype=np.int8)
    theirs[:, [column[folded(concept)] for concept in other.concepts]] = other.required
    old: dict[str, list[tuple[Item, list[int]]]] = {}
    new: dict[str, list[tuple[Item, list[int]]]] = {}
    for item, levels in zip(own.items, ours.tolist(), strict=True):
        old.setdefault(item.question, []).append((item, levels))
    for item, levels in zip(other.items, theirs.tolist(), strict=True):
        name = renamed.get(item.question, item.question)
        item, before = item._replace(question=name), old.get(name, [])
        if any(levels) or not before:
            known = own.questions.get(name, item)._replace(step=None, task="")
            known = next((each for each, _ in before if each.step == item.step), known)
            new.setdefault(name, []).append((item.completed_by(known), levels))
        else:
            new[name] = [
                (item._replace(step=each.step).completed_by(each), tags) for each, tags in before
            ]
    rows = [row for own_rows in (old | new).values() for row in own_rows]
    required = np.array([levels for _, levels in rows], np.int8).reshape(len(rows), len(concepts))
    scale = own.scale if own.tagged.any() or (len(own) and not other.tagged.any()) else other.scale
    about = dict(own.about)
    for name in filter(other.about.__contains__, other.concepts):
        concept = concepts[column[folded(name)]]
        pairs = zip(other.about[name], own.about_of(concept), strict=True)
        about[concept] = About(*(given or known for given, known in pairs))
    return ItemBank(tuple(item for item, _ in rows), concepts, required, scale, about)


def require_one_scale(own: ItemBank, other: ItemBank) -> None:
    if own.tagged.any() and other.tagged.any() and own.scale.key != other.scale.key:
        raise RldmError(
            f"One item bank uses {other.scale.title} and the other {own.scale.title}, so their "
            "levels cannot be compared."
        )


def with_earlier(course: Course, earlier: Course) -> Course:
    """The user says that it came first, so a date that says otherwise is dropped."""
    last = course.quizzes[-1].date if course.quizzes else None
    quizzes = (
        replace(quiz, date=None) if last and quiz.date and quiz.date >= last else quiz
        for quiz in earlier.quizzes
    )
    return with_course(course, replace(earlier, quizzes=tuple(quizzes)))


def with_course(course: Course, earlier: Course) -> Course:
    """As `joined`, but one that cannot be compared is refused."""
    course.require_quizzes()
    score_course(earlier)
    require_one_scale(course.bank, earlier.bank)
    both = joined(course, earlier)
    if len(both.roster) == len(course.roster) + len(earlier.roster):
        raise RldmError("No learner's id is in both tests, so there is nothing to compare.")
    return both


def joined(course: Course, earlier: Course) -> Course:
    """With the quizzes of `earlier` just before the last, or where their dates put them.

    Learners and questions that are not surely the same stay apart. A quiz that the course has
    never counts twice, and one on another scale is kept but left out.
    """
    own, bank = course.bank, earlier.bank
    other_scale = bank.scale.key != own.scale.key
    bank = replace(bank, required=bank.required.clip(0, len(own.scale.levels)), scale=own.scale)
    same = {} if other_scale else same_questions(own, bank)
    apart = {*differing(own, bank, same)}
    apart |= {n for n, twin in same.items() if (n in earlier.left_out) != (twin in course.left_out)}
    same = {name: twin for name, twin in same.items() if name not in apart}
    renamed = renaming(own, bank, same, len(course.quizzes))
    ids = course_ids(course, earlier.roster, recognise(course, earlier.roster))
    spelt = {folded(concept): concept for concept in own.concepts}
    concepts = {concept: spelt.get(folded(concept), concept) for concept in bank.concepts}
    quizzes = list(course.quizzes)
    for quiz in earlier.quizzes:
        quiz = replace(quiz, responses=earlier.marked(quiz), left_out=quiz.left_out or other_scale)
        quiz = quiz.with_learners(ids).with_questions(renamed).with_concepts(concepts)
        twins = [
            each
            for each in course.quizzes
            if (each.responses.digest, each.title) == (quiz.responses.digest, quiz.title)
        ]
        if not twins or (twins == quizzes[-1:] and not quiz.date):
            quiz = replace(quiz, left_out=True) if twins else quiz
            quizzes = placed(quizzes, quiz, max(len(quizzes) - 1, 0))
    left_out = (
        item._replace(question=renamed.get(item.question, item.question)).id
        for item in bank.items
        if item.id in earlier.left_out
    )
    grown = with_items(with_items(own, bank, renamed), own)  # the course's own details stand
    languages = {ids[who]: code for who, code in earlier.languages.items()}
    return replace(
        course,
        bank=grown,
        left_out=course.left_out.union(left_out),
        languages={**languages, **course.languages},
    ).with_quizzes(quizzes)


def with_last_replaced(course: Course, quiz: Quiz) -> Course:
    """With other results for the last quiz. What was written of those who surely stay, stays."""
    if len(course.quizzes) > 1 and course.quizzes[-1].responses.column.keys().isdisjoint(
        quiz.responses.questions
    ):
        raise RldmError(
            f"{quiz.responses.source} shares no question with the course's last quiz, so it cannot "
            "take its place. Add it with `rldm add`, or CourseFile.add."
        )
    roster = quiz.responses.roster
    quiz = quiz.with_learners(course_ids(course, roster, recognise(course, roster)))
    if course.quizzes:
        quiz = replace(quiz, title=course.quizzes[-1].title, date=course.quizzes[-1].date)
    return course.with_quizzes([*course.quizzes[:-1], quiz])
