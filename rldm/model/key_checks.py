"""What is wrong with a question's key: what stops the marking, and what deserves a note."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import Item
from rldm.model.keys import differ, exact, is_truth, letters
from rldm.model.marking import Marker, Ruling
from rldm.model.text import quoted
from rldm.words import counted, listed

type Obstacle = Literal["file_key", "file_marks", "no_answers", "versions"]


class UnusedKey(NamedTuple):
    """Why the bank's key does not mark a question."""

    obstacle: Obstacle
    disagrees: bool  # the file shows that it would mark someone otherwise


def require_keys(marker: Marker, rulings: dict[Item, Ints]) -> None:
    """Refuse answers that have no key, no key of their kind, or no sure ruling."""
    source, doubts = marker.responses.source, []
    for item, own in rulings.items():
        if (own == Ruling.NO_KEY).any():
            raise _no_key(marker, item, int(np.argmax(own == Ruling.NO_KEY)))
        if (own == Ruling.WRONG).any() and not np.isin(own, (Ruling.RIGHT, Ruling.DOUBTFUL)).any():
            _require_same_kind(marker, item, own)
        if texts := marker.texts(item, own, Ruling.DOUBTFUL):
            key = marker.key(item, marker.given(item).answers[np.argmax(own == Ruling.DOUBTFUL)])
            answers = listed([quoted(text) for text in texts], 4)
            doubts.append(f"{answers} for the key {quoted(key)} of {item.question}")
    if doubts:
        more = f"; and some in {counted(len(doubts) - 5, 'question')} more" * (len(doubts) > 5)
        raise ChoiceNeededError(
            f"{source} has answers that may or may not be the key: {'; '.join(doubts[:5])}{more}. "
            "Say which of them to accept, or whether all such close answers are right or wrong.",
            "close_answers",
            ["right", "wrong"],
            or_else=["accept"],
        )


def _no_key(marker: Marker, item: Item, at: int) -> RldmError:
    given, source = marker.given(item), marker.responses.source
    answer = given.answers[at]
    if len(given.versions) < 2 or not (item.key or item.version_keys or given.has_key):
        return RldmError(
            f"{source}: {item.question} holds answers, such as {quoted(answer.text)}, and no "
            "marks. Neither the file nor the bank has its key. Give the right answer in the bank's "
            '"key" column, or export the marks.'
        )
    versions = listed(given.version_names)
    return ChoiceNeededError(
        f"{source} has the versions {versions}, and {item.question} has no key of its own for "
        f"{f'version {answer.version}' if answer.version else 'a paper without a version'}. Add a "
        'row "Key" for each version to the file, or a column such as "key B" to the bank; or '
        "confirm that all versions have the same key.",
        "same_key",
    )


def _require_same_kind(marker: Marker, item: Item, rulings: Ints) -> None:
    given = marker.given(item)
    counts = given.counts() * (rulings == Ruling.WRONG)
    common = given.answers[counts.argmax()]
    key = marker.key(item, common)
    in_letters = [letters(text) is not None or text == "*" for text, *_ in given.answers]
    lettered = counts[in_letters].sum() * 2 > counts.sum()
    if (letters(key) is not None) != lettered and not (is_truth(key) and is_truth(common.text)):
        raise RldmError(
            f"{marker.responses.source}: {item.question} has the key {quoted(key)}, but answers "
            f"such as {quoted(common.text)}. A letter and an answer in words cannot be compared, "
            "so all would be marked wrong. Write the key as the answers are written, or export "
            "the marks."
        )


def key_notes(marker: Marker, item: Item, rulings: Ints) -> Iterator[str]:
    given, name = marker.given(item), item.question
    if rulings.any() and Ruling.RIGHT not in rulings:
        key = marker.key(item, given.answers[np.flatnonzero(rulings)[0]])
        yield f"Nobody gave the key of {name}, {quoted(key)}. Check the key."
    if texts := marker.texts(item, rulings, Ruling.LOOKALIKE):
        yield (
            f"In {name}, {listed([quoted(text) for text in texts], 4)}: wrong, as letter case or "
            "order sets it apart from the key. To count it, accept it."
        )
    if rulings.any() and differ(given.key, item.key):
        whose = "file" if marker.key(item) == given.key else "bank"
        yield (
            f"The keys of {name} disagree: {quoted(given.key)} in the file and {quoted(item.key)} "
            f"in the bank. The {whose}'s is used."
        )
    elif unused_key(marker, item) == ("file_marks", True):
        yield (
            f"The file gives no marks for {quoted(item.key)}, the bank's key of {name}. The file's "
            "marks count, unless you choose to remark the question."
        )


def unused_key(marker: Marker, item: Item) -> UnusedKey | None:
    """None where the bank's key marks the question, or it has none."""
    responses = marker.responses
    if not item.key or item.question not in responses.column:
        return None
    if (given := responses.given.get(item.question)) is None:
        return UnusedKey("no_answers", False)
    if any(each.key and each.version for each in given.answers):
        return UnusedKey("versions", False)
    if marker.is_remarked(item):
        return None
    if any(each.kind == "marked" for each in given.answers):
        key = exact(item.key)
        gave_it = np.array([*(exact(each.text) == key for each in given.answers), False])
        marks = responses.marks[gave_it[given.choice], responses.column[item.question]]
        return UnusedKey("file_marks", bool((marks <= 0).any()))
    if any(marker.key(item, each) != item.key for each in given.answers if not each.version):
        return UnusedKey("file_key", differ(given.key, item.key))
    return None
