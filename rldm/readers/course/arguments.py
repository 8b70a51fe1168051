"""The arguments of the Python interface, as the readers take them."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.responses import Scoring
from rldm.readers.choices import Choices
from rldm.readers.course.drops import Manner
from rldm.readers.files.source import Input, Source, as_source

type Results = Input | Sequence[Input] | None
type Date = datetime.date | str
_SCORING = {field.name for field in fields(Scoring)}


@contextmanager
def naming_the_argument() -> Iterator[None]:
    try:
        yield
    except ChoiceNeededError as error:
        error.add_note(f"The argument `{'` or `'.join(error.choices)}` settles this.")
        raise


def manner_of(choices: Mapping[str, Any]) -> Manner:
    rule = {name: value for name, value in choices.items() if name in _SCORING}
    rest = {name: value for name, value in choices.items() if name not in _SCORING}
    doubtful = rest.pop("doubtful_learners", None)
    return Manner(Choices(**rest), rule, doubtful)


def sources_of(results: Results) -> list[Source]:
    many = isinstance(results, list | tuple) and not isinstance(results, Source)
    every: Any = results if many else [] if results is None else [results]
    return [as_source(each, "The responses") for each in every]


def as_date(given: Date) -> datetime.date:
    if isinstance(given, datetime.date):
        return datetime.date(given.year, given.month, given.day)
    try:
        return datetime.date.fromisoformat(given)
    except (TypeError, ValueError) as error:
        raise RldmError(f'A date is written as in 2026-09-07, not "{given}".') from error


def dates_of(given: Date | Sequence[Date] | None, files: int) -> list[datetime.date | None]:
    """From one for all the files, or one for each."""
    dates = [given] if isinstance(given, str | datetime.date) else given or ()
    if len(dates) not in (0, 1, files):
        raise RldmError(f"Give one date for all {files} files or one for each, not {len(dates)}.")
    return [as_date(dates[at % len(dates)]) if dates else None for at in range(files)]
