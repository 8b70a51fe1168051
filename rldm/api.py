"""The Python interface: from files or DataFrames to a reading, a diagnosis or a comparison."""

import datetime
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from rldm.analysis.adaptive.live_check import LENGTH, SURE, LiveCheck
from rldm.analysis.adaptive.selection import ItemSelector
from rldm.analysis.answers.chosen import unsettled
from rldm.answers_result import Questions
from rldm.engine.methods import method_named
from rldm.errors import RldmError
from rldm.model import diagnosing
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.changes.cells import taken_as
from rldm.model.changes.editing import with_accepted
from rldm.model.changes.joining import with_earlier, with_last_replaced
from rldm.model.changes.quizzes import position_of, with_changed, with_responses
from rldm.model.course import Course
from rldm.model.responses import Scoring
from rldm.progress import Progress, silent
from rldm.readers.choices import Choices
from rldm.readers.course.adding import plan
from rldm.readers.course.arguments import (
    Date,
    Results,
    as_date,
    manner_of,
    naming_the_argument,
    sources_of,
)
from rldm.readers.course.banks import with_tags
from rldm.readers.course.drops import Drop, Manner
from rldm.readers.files.source import Input, Source, as_source, read_bytes
from rldm.readers.misconceptions import with_misconceptions
from rldm.readers.reading import Reading, read
from rldm.readers.results.class_list import with_class_list, with_languages
from rldm.readers.results.groups import require_groups
from rldm.result import Folder, Result
from rldm.sentences import fit
from rldm.storage import format as saved

type Dated = Mapping[datetime.date, Results] | Mapping[str, Results]


def _saved(items: Input | ItemBank | None) -> tuple[Source | ItemBank | None, Course | None]:
    """The file; and the course in it, if it is a .rldm."""
    if items is None or isinstance(items, ItemBank):
        return items, None
    source = as_source(items, "The item bank")
    return source, saved.from_source(source) if saved.is_saved_course(source) else None


def _read(
    items: Input | ItemBank | None, responses: Results, manner: Manner
) -> tuple[Reading, Course | None]:
    """The reading; and the saved course, where `items` is one, under the choices made."""
    (source, course), results, how = _saved(items), sources_of(responses), manner.choices
    if course is None:
        return read(source, results, how, Scoring(**manner.rule)), None
    if results:
        usual = course.quizzes[-1].responses.scoring if course.quizzes else Scoring()
        how = replace(how, group=[*course.roster.groups, *how.group])
        return read(course.bank, results, how, replace(usual, **manner.rule)), course
    if made := replace(how, accept={}, cells=None, class_list=None, classes=None, group=()).made():
        assert isinstance(source, Source)
        raise RldmError(
            f"{source.name} has been read already, so this cannot be chosen: {made[0]}."
        )
    notes: list[str] = []
    if how.class_list is not None:
        course, notes = with_class_list(course, as_source(how.class_list, "The class list"), how)
    for at, quiz in enumerate(course.quizzes):
        own = replace(quiz.responses, scoring=replace(quiz.responses.scoring, **manner.rule))
        course = with_responses(course, at, taken_as(how.cells, own) if how.cells else own)
    last = course.quizzes[-1].responses if course.quizzes else None
    bank = with_accepted(course.bank, how.accept)
    return Reading(bank, last, (), notes, None, course.title, how), course


def files_read(*arguments: object) -> tuple[Path, ...]:
    """The files among these arguments, and among the lists of them."""
    every = (
        one for each in arguments for one in (each if isinstance(each, list | tuple) else [each])
    )
    return tuple(Path(each).resolve() for each in every if isinstance(each, str | os.PathLike))


def inputs_of(items: object, responses: object, options: Mapping[str, Any]) -> tuple[Path, ...]:
    """Every file that a call with these arguments reads, and that its earlier results did."""
    earlier = options.get("earlier", ())
    inherited = (each.inputs for each in earlier if isinstance(each, Result))
    results = responses.values() if isinstance(responses, Mapping) else [responses]
    paths = (each for each in (items, *results) if not isinstance(each, Source))
    class_list = options.get("class_list")
    return files_read(
        *paths,
        options.get("calibration"),
        [class_list, options.get("misconceptions")],
        earlier,
        *inherited,
    )


def check(items: Input | ItemBank | None, responses: Results = None, **choices: Any) -> Reading:
    """How the files are read, without a diagnosis. docs/reference.md lists the `choices`."""
    with naming_the_argument():
        return _read(items, responses, manner_of(choices))[0]


def read_bank(items: Input, **choices: Any) -> ItemBank:
    return check(items, **choices).bank


def _calibration(given: Calibration | Folder | None) -> Calibration | None:
    if given is None or isinstance(given, Calibration):
        return given
    return Calibration.from_json(read_bytes(Path(given)), Path(given).name)


class Loaded(NamedTuple):
    course: Course
    reading: Reading | None  # where it is of the whole course
    remarks: tuple[str, ...] = ()


def _opened(
    items: Input | ItemBank | None, responses: Results | Dated = None, **choices: Any
) -> Loaded:
    """New `responses` replace a saved course's last quiz. Its other settings stay."""
    with naming_the_argument():
        if isinstance(responses, Mapping):
            return _by_date(items, responses, choices)
        reading, course = _read(items, responses, manner_of(choices))
        found = reading.course()
    if course is None:
        return Loaded(found, reading)
    course = replace(course, bank=found.bank)
    course = with_last_replaced(course, reading.quiz()) if reading.files else course
    return Loaded(course, reading if len(course.quizzes) < 2 else None)


def _by_date(items: Input | ItemBank | None, responses: Dated, choices: dict[str, Any]) -> Loaded:
    same_learner, manner = choices.pop("same_learner", {}), manner_of(choices)
    source, course = _saved(items)
    first = None if course or source is None else read(source, [], manner.choices)
    course, remarks = course or Course(ItemBank.empty()), first.notes() if first else []
    dated = sorted(((as_date(date), own) for date, own in responses.items()), key=itemgetter(0))
    for date, results in dated:
        named = (
            own if isinstance(own.content, bytes) else own._replace(name=f"The responses of {date}")
            for own in sources_of(results)
        )
        drops = [Drop(each, date, None, same_learner) for each in named]
        for each in plan(course, drops, first.bank if first else None, manner) if drops else ():
            if each.doubt:
                raise each.doubt
            course, remarks = each.course, remarks + each.reading.notes(whole_bank=False)
    return Loaded(course, None, tuple(remarks))


def load(
    items: Input | ItemBank | None,
    responses: Results | Dated = None,
    method: str | None = None,
    seed: int | None = None,
    *,
    calibration: Calibration | Folder | None = None,
    learn_class: bool = False,
    earlier: Sequence[Result | Folder] = (),
    title: str | None = None,
    as_of: Date | None = None,
    quiz: int | str | None = None,
    misconceptions: Input | None = None,
    **choices: Any,
) -> Loaded:
    """The course that these arguments of `diagnose` describe, not yet fitted."""
    course = (loaded := _opened(items, responses, **choices)).course
    if title and len(course.quizzes) == 1:
        course = with_changed(course, 0, title=title)
    for test in earlier:
        course = with_earlier(
            course, test.assessment if isinstance(test, Result) else _opened(test).course
        )
    if (listing := choices.get("class_list")) is not None:
        course, notes = with_languages(course, as_source(listing, "The class list"))
        loaded = loaded._replace(remarks=(*loaded.remarks, *notes))
    if group := Choices(group=choices.get("group", ())).group:
        with naming_the_argument():
            require_groups(
                course.roster, group, loaded.reading.groups_offered if loaded.reading else ()
            )
        course = course.with_groups(group)
    if misconceptions is not None:
        labels = as_source(misconceptions, "The misconceptions")
        course = replace(course, bank=with_misconceptions(course.bank, labels))
    course = course if as_of is None else course.as_of(as_date(as_of))
    course = course if quiz is None else course.narrowed(position_of(course, quiz))
    calibration = _calibration(calibration) or course.calibration
    name = method_named(method or (calibration.method.name if calibration else course.method)).name
    if calibration and name != calibration.method.name:
        raise RldmError(
            f"The calibration was made with the {calibration.method.name} method, so it cannot "
            f"serve {name}. Leave the method out, or the calibration."
        )
    if learn_class and not calibration:
        raise RldmError(
            "Learning only the class's level needs a calibration to take the items from."
        )
    if seed is not None and seed < 0:
        raise RldmError(f"The seed is a whole number from 0 up, not {seed}.")
    settings: dict[str, Any] = {
        "title": title or course.title,
        "method": name,
        "seed": course.seed if seed is None else seed,
        "calibration": calibration,
        "learn_class": learn_class or course.learn_class,
    }
    return loaded._replace(course=replace(course, **settings))


def diagnose(
    items: Input | ItemBank,
    responses: Results | Dated = None,
    method: str | None = None,
    seed: int | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Result:
    """Each learner's level on each concept.

    `items` and `responses` are paths, or DataFrames with ids as the index or the first column.
    A .rldm file stands in for both. Several `responses` in a list are fitted as one test, and
    a dict of them by date as a course. The method is "standard" and the seed 0, unless given.
    `options` are those of `load`, and the choices that `check` takes.
    """
    progress(0, "Reading the files")
    course, reading, remarks = load(items, responses, method, seed, **options)
    with naming_the_argument():
        found = diagnosing.diagnose(course, progress)
    own = next((path for path in files_read([items]) if path.suffix.lower() == saved.SUFFIX), None)
    return Result(course, found, reading, inputs_of(items, responses, options), own, remarks)


def questions(
    responses: Results | Dated, bank: Input | ItemBank | None = None, **options: Any
) -> Questions:
    """Scores and the answers chosen. It needs no tags; `responses` may be a .rldm file."""
    sources = [] if isinstance(responses, Mapping) else sources_of(responses)
    is_saved = len(sources) == 1 and saved.is_saved_course(sources[0])
    course, reading, remarks = (
        load(sources[0], **options) if is_saved else load(bank, sources or responses, **options)
    )
    course.require_quizzes()
    with naming_the_argument():
        if is_saved and bank is not None:
            course = with_tags(course, read(bank, []).bank)
        if problem := unsettled(course):
            raise problem
    notes = (*(reading.notes(whole_bank=False) if reading else ()), *remarks)
    return Questions(course, inputs_of(bank, responses, options), notes)


def compare(
    items: Input | ItemBank,
    responses: Results | Dated = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> fit.WordedComparison:
    """All five methods on the same answers. It takes what `diagnose` takes."""
    with naming_the_argument():
        return fit.compare(load(items, responses, **options)[0], progress)


def live_check(
    items: Input | ItemBank,
    calibration: Calibration | Folder | None = None,
    sure: float = SURE,
    length: int = LENGTH,
) -> LiveCheck:
    """An adaptive check of a new learner. Items that the calibration lacks are taken as typical."""
    test = _opened(items)[0]
    if known := _calibration(calibration) or test.calibration:
        known.require_keys({item.id: item.key for item in test.bank.items})
    return LiveCheck.begin(ItemSelector.of(test.bank, known), None, sure, length)
