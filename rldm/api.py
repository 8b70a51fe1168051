"""The Python interface: from files or DataFrames to a reading, a diagnosis or a comparison."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from rldm.analysis.adaptive.live_check import LENGTH, SURE, LiveCheck
from rldm.analysis.adaptive.selection import ItemSelector
from rldm.engine.methods import method_named
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model import diagnosis
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.changes.cells import taken_as
from rldm.model.changes.earlier import with_earlier
from rldm.model.changes.editing import with_accepted
from rldm.model.changes.results import replaced
from rldm.model.course import Course
from rldm.model.responses import Scoring
from rldm.progress import Progress, silent
from rldm.readers.choices import Choices
from rldm.readers.files.source import Input, Source, as_source, read_bytes
from rldm.readers.reading import Reading, read
from rldm.result import Folder, Result
from rldm.sentences import fit
from rldm.storage import format as saved

Results = Input | Sequence[Input] | None
_SCORING = {field.name for field in fields(Scoring)}


@contextmanager
def _naming_the_argument() -> Iterator[None]:
    try:
        yield
    except ChoiceNeededError as error:
        error.add_note(f"The argument `{'` or `'.join(error.choices)}` settles this.")
        raise


def _read(
    items: Input | ItemBank | None, responses: Results, choices: dict[str, Any]
) -> tuple[Reading, Course | None]:
    """The reading; and the saved test, where `items` is one."""
    rule = {name: value for name, value in choices.items() if name in _SCORING}
    how = Choices(**{name: value for name, value in choices.items() if name not in _SCORING})
    many = isinstance(responses, list | tuple) and not isinstance(responses, Source)
    results: Any = responses if many else [] if responses is None else [responses]
    source = (
        items if items is None or isinstance(items, ItemBank) else as_source(items, "The item bank")
    )
    if not isinstance(source, Source) or not saved.is_saved_test(source):
        return read(source, results, how, Scoring(**rule)), None
    test = saved.from_source(source)
    scoring = replace(test.responses.scoring if test.responses else Scoring(), **rule)
    if results:
        return read(test.bank, results, how, scoring), test
    if made := replace(how, accept={}, cells=None).made():
        raise RldmError(
            f"{source.name} has been read already, so this cannot be chosen: {made[0]}."
        )
    own = test.responses and replace(test.responses, scoring=scoring)
    own = taken_as(how.cells, own) if own and how.cells else own
    return Reading(with_accepted(test.bank, how.accept), own, (), (), None, test.title, how), test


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
    paths = (each for each in (items, responses) if not isinstance(each, Source))
    class_list = options.get("class_list")
    return files_read(*paths, options.get("calibration"), [class_list], earlier, *inherited)


def check(items: Input | ItemBank | None, responses: Results = None, **choices: Any) -> Reading:
    """How the files are read, without a diagnosis. docs/reference.md lists the `choices`."""
    with _naming_the_argument():
        return _read(items, responses, choices)[0]


def read_bank(items: Input, **choices: Any) -> ItemBank:
    return check(items, **choices).bank


def _calibration(given: Calibration | Folder | None) -> Calibration | None:
    if given is None or isinstance(given, Calibration):
        return given
    return Calibration.from_json(read_bytes(Path(given)), Path(given).name)


def _opened(
    items: Input | ItemBank, responses: Results = None, **choices: Any
) -> tuple[Course, Reading]:
    """New `responses` replace those of a saved test, whose other settings stay."""
    with _naming_the_argument():
        reading, test = _read(items, responses, choices)
        found = reading.course()
    if test is None:
        return found, reading
    test = replace(test, bank=found.bank)
    if reading.files:
        return replaced(test, found), reading
    return replace(test, responses=found.responses), reading


def load(
    items: Input | ItemBank,
    responses: Results = None,
    method: str | None = None,
    seed: int | None = None,
    *,
    calibration: Calibration | Folder | None = None,
    learn_class: bool = False,
    earlier: Sequence[Result | Folder] = (),
    title: str | None = None,
    **choices: Any,
) -> tuple[Course, Reading]:
    """The test that these arguments of `diagnose` describe, not yet fitted."""
    course, reading = _opened(items, responses, **choices)
    for test in earlier:
        course = with_earlier(
            course, test.assessment if isinstance(test, Result) else _opened(test)[0]
        )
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
    return replace(course, **settings), reading


def diagnose(
    items: Input | ItemBank,
    responses: Results = None,
    method: str | None = None,
    seed: int | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Result:
    """Each learner's level on each concept.

    `items` and `responses` are paths, or DataFrames with ids as the index or the first column.
    A .rldm file stands in for both. Several `responses` in a list are fitted as one test. The
    method is "standard" and the seed 0, unless given. `options` are those of `load`, and the
    choices that `check` takes.
    """
    progress(0, "Reading the files")
    course, reading = load(items, responses, method, seed, **options)
    with _naming_the_argument():
        found = diagnosis.diagnose(course, progress)
    own = next((path for path in files_read([items]) if path.suffix.lower() == saved.SUFFIX), None)
    return Result(course, found, reading, inputs_of(items, responses, options), own)


def compare(
    items: Input | ItemBank,
    responses: Results = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> fit.WordedComparison:
    """All five methods on the same answers. It takes what `diagnose` takes."""
    with _naming_the_argument():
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
