"""Reading a bank and results together, with the account that the user checks."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np
import pandas as pd

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes.editing import with_accepted
from rldm.model.changes.merging import merge
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.responses import Responses, Scoring
from rldm.model.scoring import Scored, score
from rldm.model.text import quoted, repeated
from rldm.readers.account import FileAccount
from rldm.readers.bank.read import read_bank
from rldm.readers.choices import Choices
from rldm.readers.files.source import Input, Source, as_source
from rldm.readers.results.class_list import groups_in, with_cohorts
from rldm.readers.results.groups import settled_groups
from rldm.readers.results.layouts.long import MARKING_SHEET
from rldm.readers.results.new_questions import Growing
from rldm.readers.results.read import Part, read_results_file
from rldm.words import counted, listed


@dataclass(frozen=True, eq=False)
class Reading:
    bank: ItemBank
    responses: Responses | None
    files: Sequence[FileAccount]
    remarks: Sequence[str]  # on the files together
    doubt: ChoiceNeededError | None
    title: str
    choices: Choices
    shared_names: Sequence[str] = ()  # of classes in several schools, or under several teachers
    schools: Mapping[str, str] = field(default_factory=dict)  # by class

    @cached_property
    def scored(self) -> Scored:
        if self.responses is None:
            raise self.doubt or RldmError("No question was found in the results.")
        return score(self.bank, self.responses)

    @property
    def is_tagged(self) -> bool:
        """Whether any question of the results is."""
        return bool(self.responses and self.bank.tagged_questions & {*self.responses.questions})

    @property
    def layout(self) -> str:
        return self.files[-1].layout if self.files else ""

    @property
    def is_follow_up(self) -> bool:
        return self.layout == MARKING_SHEET

    @property
    def dates(self) -> Sequence[datetime.date]:
        """What the earliest file's date could be."""
        return min((file.dates for file in self.files if file.dates), key=min, default=())

    @property
    def date(self) -> datetime.date | None:
        return self.dates[0] if len(self.dates) == 1 else None

    @cached_property
    def headings(self) -> dict[str, str]:
        """Each matched heading that no file repeats, with its question."""
        twice = {each for file in self.files for each in repeated(c.heading for c in file.columns)}
        columns = (column for file in self.files for column in file.columns)
        return {heading: match.item for heading, match in columns if match and heading not in twice}

    @property
    def groups_offered(self) -> list[str]:
        """The headings of the results and the class list that could be kept as groups."""
        found = [heading for file in self.files for heading in file.groups]
        if self.choices.class_list is not None:
            found += groups_in(as_source(self.choices.class_list, "The class list"))
        kept = self.responses.roster.groups if self.responses else ()
        return [*dict.fromkeys([*found, *kept])]

    @property
    def other_headings(self) -> list[str]:
        """Of the columns that are no questions, any of which could say who sat."""
        unmatched = [own.heading for file in self.files for own in file.columns if not own.match]
        others = (heading for file in self.files for heading, _ in file.about_learners)
        return [*dict.fromkeys([*unmatched, *others])]

    def summary(self, names: bool = True) -> list[str]:
        """What was found, in a few lines."""
        lines = [f"{file.name}: {file.layout}." for file in self.files]
        if (responses := self.responses) is None:
            return lines
        present = responses.present
        found = (
            f"{counted(len(present), 'learner')}, {counted(len(responses.questions), 'question')}"
        )
        if len(cohorts := set(responses.roster.cohorts) - {""}) > 1:
            found += f", {counted(len(cohorts), 'class')}"
        lines.append(f"{found}.")
        if groups := [*responses.roster.groups]:
            lines.append(f"Kept for the figures on groups: {listed(groups)}.")
        if not self.bank.concepts:
            asked = (
                quoted(item.text or item.id)
                for item in self.bank.items
                if item.question in responses.column
            )
            lines.append(f"Taken for questions: {listed(list(asked), 5)}.")
        if names and not present.all():
            absent = [responses.roster.labels[row] for row in np.flatnonzero(~present)]
            lines.append(f"Absent: {listed(absent)}.")
        if not self.is_follow_up and (blanks := int(responses.blank[present].sum())):
            rule = "wrong" if responses.scoring.blanks == "wrong" else "not answered"
            lines.append(f"{counted(blanks, 'blank')}, counted as {rule}.")
        if share := responses.scoring.pass_mark:
            lines.append(f"An answer is right with {share:.0%} of full marks or more.")
        return lines

    def notes(self, whole_bank: bool = True) -> list[str]:
        """What the user should look at. One quiz of a course need not cover the `whole_bank`."""
        notes = [*(note for file in self.files for note in file.notes), *self.remarks]
        covered = self.responses.column if self.responses else self.bank.questions
        if whole_bank and (unused := [each for each in self.bank.questions if each not in covered]):
            notes.append(f"In the item bank, but not in the results: {listed(unused, 30)}.")
        return notes

    def quiz(self) -> Quiz:
        assert self.responses is not None
        how = [f"{file.name}: {file.layout}." for file in self.files]
        how += [f"Chosen: {choice}." for choice in self.choices.made()]
        return Quiz(
            self.responses, self.title, self.date, tuple(how), self.headings, self.is_follow_up
        )

    def course(self) -> Course:
        """Of this one quiz. It is refused while the user has something to settle."""
        if self.doubt:
            raise self.doubt
        quizzes = () if self.responses is None else (self.quiz(),)
        return Course(self.bank, quizzes, self.title, schools=self.schools)


def read(
    items: Input | ItemBank | None,
    results: Sequence[Input],
    choices: Choices = Choices(),
    scoring: Scoring = Scoring(),
    growing: Growing | None = None,
) -> Reading:
    """Without `items`, the bank is an untagged list of the questions found in the results."""
    sources = [as_source(each, "The responses") for each in results]
    files: list[FileAccount] = []
    bank = items if isinstance(items, ItemBank) else None
    title = (
        PurePath(sources[0].name).stem if sources and isinstance(sources[0].content, bytes) else ""
    )
    if items is not None and not isinstance(items, ItemBank):
        source = as_source(items, "The item bank")
        bank, account = bank_beside(source, sources, choices)
        files.append(account)
        title = title if sources else PurePath(source.name).stem
    bank = bank and with_accepted(bank, choices.accept)
    parts: list[Part] = []
    for source in sources:
        # Without a bank, a later form's own questions are as new as the first one's.
        more = growing or (
            Growing((), (), len(parts) + 1, has_bank=False) if items is None else None
        )
        parts += read_results_file(source, bank, choices, scoring, more)
        bank = parts[-1].bank
    if bank is None:
        raise RldmError("Give an item bank, results, or both.")
    files += [part.account for part in parts]
    doubt = next((part.doubt for part in parts if part.doubt), None)
    responses, remarks = _joined(
        parts, bank, choices, name_classes=not growing or len(sources) == 1
    )
    shared: list[str] = []
    schools: dict[str, str] = {}
    if responses is not None:
        roster, shared, schools = settled_groups(responses.roster, choices)
        responses = replace(responses, roster=roster) if roster != responses.roster else responses
        if shared and choices.classes is None:
            remarks.append(
                f"Classes in different schools or under different teachers share the names "
                f"{listed(shared, 4)}. They are kept apart, unless you say that they are the same."
            )
    return Reading(bank, responses, files, remarks, doubt, title, choices, shared, schools)


def bank_beside(
    source: Source, results: Sequence[Source], choices: Choices
) -> tuple[ItemBank, FileAccount]:
    try:
        bank, account = read_bank(source, choices)
    except RldmError as error:
        if len(results) == 1 and _are_swapped(source, results[0]):
            raise RldmError(
                f"{source.name} holds results, and {results[0].name} an item bank. The two "
                "files are swapped: give the item bank first."
            ) from error
        raise
    bank.require_within_limits()
    return bank, account


def _are_swapped(items: Input, results: Input) -> bool:
    try:
        bank, _ = read_bank(as_source(results), Choices())
        return (
            read_results_file(as_source(items), bank, Choices(), Scoring())[0].responses is not None
        )
    except RldmError:
        return False


def _joined(
    parts: list[Part], bank: ItemBank, choices: Choices, name_classes: bool
) -> tuple[Responses | None, list[str]]:
    found: list[Responses] = []
    remarks: list[str] = []
    for part in parts:
        if (responses := part.responses) is None:
            return None, []
        roster = responses.roster
        if choices.class_from_file or (name_classes and len(parts) > 1 and not any(roster.cohorts)):
            responses = replace(
                responses, roster=replace(roster, cohorts=(part.label,) * len(roster))
            )
        found.append(responses)
    if not found:
        return None, []
    responses = found[0]
    if len(found) > 1:
        labels = pd.Series([part.label for part in parts])
        numbered = labels.where(~labels.duplicated(), labels + " " + (labels.index + 1).astype(str))
        responses, remarks = merge(found, numbered.tolist(), bank, choices.attempt)
    if choices.class_list is not None:
        roster, notes = with_cohorts(
            responses.roster, as_source(choices.class_list, "The class list"), choices.group
        )
        responses, remarks = replace(responses, roster=roster), remarks + notes
    return responses, remarks
