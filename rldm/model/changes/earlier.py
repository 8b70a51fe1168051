"""Adding, reordering and removing a test's earlier tests."""

from dataclasses import replace

from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.identity import match_learners
from rldm.model.scoring import score


def with_earlier(test: Course, earlier: Course) -> Course:
    """With one more, as the latest of them. One that cannot be compared is refused."""
    responses = earlier.marked()
    score(earlier.bank, responses)
    if earlier.bank.scale.key != test.bank.scale.key:
        raise RldmError(
            f"One test uses {earlier.bank.scale.title} and the other {test.bank.scale.title}, so "
            "their levels cannot be compared."
        )
    rows, doubts = match_learners(responses.roster, test.require_responses().roster, False)
    if not (rows >= 0).any():
        why = "".join(f" {each.sentence()}" for each in doubts[:2])
        raise RldmError(f"No learner's id is in both tests, so there is nothing to compare.{why}")
    return replace(test, earlier=(*test.earlier, replace(earlier, earlier=(), ratings=None)))


def without_earlier(test: Course, at: int) -> Course:
    return replace(test, earlier=test.earlier[:at] + test.earlier[at + 1 :])


def moved_earlier(test: Course, at: int) -> Course:
    """With the earlier test `at` before the one that it followed."""
    tests = list(test.earlier)
    tests.insert(at - 1, tests.pop(at))
    return replace(test, earlier=tuple(tests))
