"""The one scorer: raw marks and answers to right, wrong or empty, and to shares of full marks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import EMPTY, Floats, Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.key_checks import key_notes, require_keys
from rldm.model.marking import Marker, Ruling
from rldm.model.responses import TICK, Given, Responses
from rldm.words import counted, listed

ROUNDING = 0.0051  # tools write marks to two decimals
FAR_ABOVE = 1.5  # times full marks

# The teacher's own marks, by learner and question: a share of full marks, or None for no answer.
type Corrections = Mapping[tuple[str, str], float | None]


class Scored(NamedTuple):
    bank: ItemBank  # the tagged items that the results cover, in the bank's order
    answers: Ints  # (learners, items): 1, 0 or EMPTY
    remarks: tuple[str, ...]  # on the marks and keys
    keys: Mapping[str, str]  # by item, where one is known
    # Shares of full marks, or NaN; only where some lie in between and there is no pass mark.
    credit: Floats | None

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know of `answers`, in which only full marks are right."""
        if self.credit is None:
            return self.remarks
        partial = counted(int(((self.credit > 0) & (self.answers == 0)).sum()), "mark")
        return (
            *self.remarks,
            f"Partial credit ({partial}) counts as its share of full marks under the standard "
            "method. Under the others, and in the scored matrix, it is wrong, unless a pass mark "
            "is set.",
        )

    def shares(self) -> Floats:
        return shares_of(self.answers) if self.credit is None else self.credit

    def only(self, rows: Sequence[int]) -> Scored:
        credit = None if self.credit is None else self.credit[rows]
        return self._replace(answers=self.answers[rows], credit=credit)

    def share_correct(self) -> dict[str, float]:
        """For each item that anyone answered."""
        counts = zip(
            self.bank.ids,
            np.nansum(self.shares(), axis=0, dtype=float),
            (self.answers != EMPTY).sum(axis=0),
            strict=True,
        )
        return {item: right / answered for item, right, answered in counts if answered}


class Settled(NamedTuple):
    shares: Floats  # (learners, questions) of full marks, or NaN
    full: Floats  # (questions,) NaN for one that is not marked
    keyless: int  # questions
    problem: RldmError | None  # what the user has to settle, other than a key


def shares_of(answers: Ints) -> Floats:
    return np.where(answers == EMPTY, np.float32(np.nan), answers.astype(np.float32))


def mostly_right(shares: Floats) -> Ints:
    """1, 0 or EMPTY, for the rules that ask for a right answer. Half marks serve as one."""
    return np.where(np.isnan(shares), np.int8(EMPTY), shares >= 0.5)


def score(bank: ItemBank, responses: Responses, corrections: Corrections | None = None) -> Scored:
    covered = np.array([item.question in responses.column for item in bank.items], dtype=bool)
    asked = bank if covered.all() and bank.tagged.all() else bank.only(covered & bank.tagged)
    if not len(asked):
        raise RldmError(f"{responses.source}: no question has a level in the item bank yet.")
    questions = [bank.questions[item.question] for item in asked.items]
    marker = Marker(bank, responses)
    marks, full, notes = _checked_marks(marker, questions, corrections or {})
    if untagged := np.array(bank.ids)[covered & ~bank.tagged].tolist():
        notes.append(f"Left out, as the item bank gives no level yet: {listed(untagged)}.")

    needed = full * (responses.scoring.pass_mark or 1)
    steps = [(at, item) for at, item in enumerate(asked.items) if item.step]
    for at, item in steps:
        needed[at] = _step_mark(item, questions[at], full[at], responses.source)
    passed = marks >= (needed - np.minimum(ROUNDING, needed / 50)).astype(np.float32)
    answers = passed.astype(np.int8) + np.isnan(marks).view(np.int8) * np.int8(EMPTY)
    for at, item in steps:  # a step is only attempted once those before it are passed
        for before, other in steps:
            if other.question == item.question and needed[before] < needed[at]:
                answers[~passed[:, before], at] = EMPTY
    if responses.scoring.blanks is None and not (answers == 0).any():
        _require_few_blanks(responses)
    between, credit = (marks > 0) & ~passed & [not item.step for item in asked.items], None
    if responses.scoring.pass_mark is None and between.any():
        credit = np.where(between, marks / full.astype(np.float32), shares_of(answers))
    keys = zip(asked.ids, (marker.key(item) for item in questions), strict=True)
    known = {item: key for item, key in keys if key}
    return Scored(asked, answers, tuple(dict.fromkeys(notes)), known, credit)


def _checked_marks(
    marker: Marker, questions: Sequence[Item], corrections: Corrections
) -> tuple[Floats, Floats, list[str]]:
    """(learners, questions) marks, full marks and notes. Whatever is in doubt is refused."""
    responses = marker.responses
    columns = [responses.column[item.question] for item in questions]
    marks = responses.marks.take(columns, axis=1)
    full, notes = _full_marks(questions, marks, responses.full[columns], responses)
    if responses.scoring.blanks == "wrong":
        sat = responses.present[:, None]
        marks[responses.blank.take(columns, axis=1) & sat] = 0
    rulings = _rulings(marker, questions)
    for at, item in enumerate(questions):
        if item in rulings:
            notes += key_notes(marker, item, rulings[item])
            _mark(marks[:, at], marker.given(item), rulings[item], full[at])
    for (learner, question), share in corrections.items():
        own = np.equal(columns, responses.column[question])
        marks[responses.roster.row[learner], own] = np.nan if share is None else share * full[own]
    return marks, full, notes


def settled(bank: ItemBank, responses: Responses, corrections: Corrections) -> Settled:
    """Every question, tagged or not. One without a key, or with a doubt, has no marks."""
    marker = Marker(bank, responses)
    items = [bank.questions.get(name, Item(name)) for name in responses.questions]
    keyless = {item for item in marker.answered if marker.lacks_key(item)}
    keyed = [
        at
        for at, item in enumerate(items)
        if item not in keyless and item.question in bank.questions
    ]
    shares, full = np.full(responses.marks.shape, np.nan), np.full(len(items), np.nan)

    def mark(columns: list[int]) -> RldmError | None:
        try:
            marks, own, _ = _checked_marks(marker, [items[at] for at in columns], corrections)
        except RldmError as error:
            return error.with_traceback(None)
        shares[:, columns], full[columns] = (marks / own).clip(0, 1), own
        return None

    if problem := mark(keyed):
        for at in keyed:
            mark([at])
    elif keyed and responses.scoring.blanks is None and not (shares < 1 - ROUNDING).any():
        try:
            _require_few_blanks(responses)
        except RldmError as error:
            shares[:], full[:], problem = np.nan, np.nan, error.with_traceback(None)
    return Settled(shares, full, len(keyless), problem)


def _rulings(marker: Marker, questions: Sequence[Item]) -> dict[Item, Ints]:
    """On the answers of those `questions` that have any, once every ruling is sure."""
    responses = marker.responses
    for name in set(responses.scoring.remark) - {item.question for item in marker.answered}:
        if name in responses.column or name not in marker.bank.questions:
            raise ChoiceNeededError(
                f'{responses.source} holds no answers to "{name}", so it cannot be remarked.',
                "remark",
            )
    asked = (item for item in dict.fromkeys(questions) if item.question in responses.given)
    rulings = {item: marker.rulings(item) for item in asked}
    require_keys(marker, rulings)
    return rulings


def _mark(marks: Floats, given: Given, rulings: Ints, full: float) -> None:
    """Put the ruled answers' marks into one question's `marks`."""
    own = np.append(rulings, Ruling.NOT_MARKED)[given.choice]
    marks[own > Ruling.NOT_MARKED] = 0
    marks[own == Ruling.RIGHT] = full
    marks[own == Ruling.NO_KEY] = np.nan


def _require_few_blanks(responses: Responses) -> None:
    """Ask what a blank means where many are, as a teacher may tick only what is right."""
    blank = responses.blank[responses.present]
    if len(blank) > 2 and blank.sum() > max(3, 0.1 * blank.size):
        raise ChoiceNeededError(
            f"{responses.source} has {counted(int(blank.sum()), 'blank')} and no wrong answer. Say "
            "whether a blank is wrong or unanswered.",
            "blanks",
        )


def _step_mark(step: Item, question: Item, full: float, source: str) -> float:
    """The mark in the file's own units, which a tool may have rescaled from the bank's points."""
    assert step.step is not None
    mark = step.step * full / (question.points or full)
    if mark > full + ROUNDING:
        raise RldmError(
            f"{source}: {step.question} is out of {full:g}, but the bank has a step at "
            f"{step.step:g}. Give the question's points in the bank."
        )
    return mark


def _full_marks(
    questions: Sequence[Item], marks: Floats, stated: Floats, responses: Responses
) -> tuple[Floats, list[str]]:
    """From the file, else the bank, else the user. Never from the highest mark seen."""
    fallback = responses.scoring.full_marks or np.nan
    full = np.where(np.isnan(stated), [item.points or fallback for item in questions], stated)
    highest = np.max(marks, axis=0, initial=0, where=marks < TICK)
    names = np.array([item.question for item in questions])
    unknown = np.isnan(full)
    if (above := unknown & (highest > 1)).any():
        at = int(above.argmax())
        who = responses.roster.labels[int(np.argmax(marks[:, at] == highest[at]))]
        raise ChoiceNeededError(
            f"{responses.source}: marks go above 1 in {listed([*dict.fromkeys(names[above])])} "
            f"({who} has {highest[at]:g} in {names[at]}), and neither the file nor the bank gives "
            'full marks. Mend the mark if it is a slip. Otherwise add a "points" column to the '
            "bank, or say what the questions are out of; or that the cells are answers.",
            "full_marks",
            or_else=["cells"],
        )
    notes = []
    if (assumed := unknown & ~np.isnan(marks).all(axis=0)).any() and highest.max() > 1:
        notes.append(f"No full marks are given for {listed(names[assumed].tolist())}: 1 is used.")
    full[unknown] = 1
    if (negative := (marks < 0).any(axis=0)).any():
        notes.append(
            f"Marks below 0, in {listed(names[negative].tolist())}, count as wrong. If they stand "
            "for no answer, empty those cells."
        )
    for at in np.flatnonzero(highest > FAR_ABOVE * full).tolist():
        rows = np.flatnonzero((marks[:, at] > FAR_ABOVE * full[at]) & (marks[:, at] < TICK))
        who = listed([responses.roster.labels[row] for row in rows], most=3)
        notes.append(
            f"{names[at]} is out of {full[at]:g}, but has {counted(len(rows), 'mark')} of up to "
            f"{highest[at]:g} ({who}). Such a mark counts as right: check it and the full marks."
        )
    return full, notes


def earned(bank: ItemBank, responses: Responses) -> tuple[Floats, Floats]:
    """(learners, questions) marks and (questions,) full marks, whatever is still unsettled."""
    marker = Marker(bank, responses)
    items = [bank.questions.get(each, Item(each)) for each in responses.questions]
    usual = [item.points or responses.scoring.full_marks or 1 for item in items]
    full = np.where(np.isnan(responses.full), usual, responses.full)
    marks = np.where(responses.marks == TICK, full, responses.marks)
    for item in marker.answered:
        at = responses.column[item.question]
        _mark(marks[:, at], marker.given(item), marker.rulings(item), full[at])
    return marks, full


def total_marks(bank: ItemBank, responses: Responses) -> Floats:
    """(learners,) the sum by which attempts are compared; NaN for one without any answer."""
    return np.where(responses.present, np.nansum(earned(bank, responses)[0], axis=1), np.nan)
