"""What adding a file would change, by name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from rldm.errors import ChoiceNeededError
from rldm.model.changes.corrections import changes
from rldm.model.changes.joining import differing
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.recognition import Doubt, learners_of
from rldm.model.responses import Roster
from rldm.model.text import quoted
from rldm.model.timeline import FEW
from rldm.readers.reading import Reading
from rldm.readers.results.addresses import is_key
from rldm.words import counted, day, listed

MOST_NAMES = 40
_QUESTIONS = {
    "other_name": "{new} has the id of {old}",
    "other_id": "{new} has the name of {old}, but another id",
    "alike": "{new} is a name like {old}",
    "namesakes": "{new} could be {old}",
    "other_class": "{new} could be {old}, from another class",
    "unlike": "{new} cannot be matched, as one file has only names and the other only ids",
    "nameless": "{new} names nobody",
}


def in_full(course: Course, learner: str) -> str:
    """A learner, so that no namesake could be meant."""
    roster, row = course.roster, course.roster.row[learner]
    return _in_full(learner, roster.names[row], roster.cohorts[row])


def _in_full(id_: str, name: str, cohort: str) -> str:
    shown = name if name and not id_.startswith(name) else id_
    more = ", ".join(filter(None, [id_ * (shown != id_ and not is_key(id_)), cohort]))
    return f"{shown} ({more})" if more else shown


def doubt_sentence(course: Course, doubt: Doubt) -> str:
    old = " or ".join(in_full(course, each) for each in doubt.candidates[:3])
    return _QUESTIONS[doubt.kind].format(new=_in_full(*doubt.learner), old=old) + "."


def learners_in_doubt(
    course: Course, reading: Reading, doubts: Sequence[Doubt]
) -> ChoiceNeededError:
    said = " ".join(doubt_sentence(course, each) for each in doubts[:5])
    more = f" There are {len(doubts) - 5:,} more like that." * (len(doubts) > 5)
    return ChoiceNeededError(
        f"{reading.files[-1].name}: {said}{more} Say who is the same learner, and who is new.",
        "same_learner",
        or_else=["doubtful_learners"],
    )


def described(
    before: Course, after: Course, quiz: Quiz, corrects: int | None, unsure: bool
) -> list[str]:
    """`quiz` holds the file's own learners and questions, in the course's ids.

    While it is `unsure` who some learners are, nobody is called new or missing.
    """

    def line(label: str, ids: Iterable[str], most: int = MOST_NAMES) -> list[str]:
        names = sorted(after.roster.labels[after.roster.row[id_]] for id_ in ids)
        said = listed(names, most)
        return [f"{label}: {said}."] if names and not unsure else []

    if not before.quizzes:
        return [f"The first quiz{_dated(quiz)}.", *to_the_bank(before, after)]
    sat, old = _present(quiz), before.roster
    missing = MOST_NAMES if len(sat) > FEW else FEW  # beside a late sitter, nearly all are
    new = {id_ for id_ in quiz.responses.roster.ids if id_ not in old.row}
    if corrects is None:
        lines = [f"A {'follow-up' if quiz.follow_up else 'new quiz'}{_dated(quiz)}."]
        cohorts = {after.roster.cohorts[after.roster.row[id_]] for id_ in sat}
        away = (id_ for id_, own in zip(old.ids, old.cohorts, strict=True) if own in cohorts)
        away_label = "Did not sit it, and keep what they have shown"
        lines += [] if quiz.follow_up else line(away_label, set(away) - sat, missing)
        again = [each for each in quiz.responses.questions if each in before.asked]
        if again and not quiz.follow_up:
            lines.append(f"Asked before, so both answers count: {listed(again)}.")
    else:
        own = before.quizzes[corrects]
        lines = [
            f"It belongs to {quoted(own.title)}{_dated(own)}.",
            *_marks(before, after, corrects),
        ]
        lines += line("Sat it late", sat - _present(own) - new)
        lines += line("Not in this file, and keep their marks", _present(own) - sat, missing)
        lines += line("Have empty cells in it, and keep those marks", _emptied(own, quiz) & sat)
        if more := [each for each in quiz.responses.questions if each not in own.responses.column]:
            lines.append(f"Questions that it adds: {listed(more)}.")
    lines += _to_the_roster(old, after.roster)
    everyone = len(new) == len(quiz.responses.roster) > 1
    lines += line("All are new to the course" if everyone else "New to the course", new)
    return lines + to_the_bank(before, after)


def _dated(quiz: Quiz) -> str:
    return f", dated {day(quiz.date)}" if quiz.date else ""


def _to_the_roster(old: Roster, now: Roster) -> list[str]:
    pairs = [(each, now.row[each.id]) for each in learners_of(old)]
    found = {
        "Change class": [
            f"{now.labels[row]} to {now.cohorts[row]}"
            for each, row in pairs
            if each.cohort not in ("", now.cohorts[row])
        ],
        "Change name": [
            f"{each.name} to {now.names[row]}"
            for each, row in pairs
            if each.name not in ("", now.names[row])
        ],
    }
    return [f"{label}: {listed(own, MOST_NAMES)}." for label, own in found.items() if own]


def _present(quiz: Quiz) -> set[str]:
    return {quiz.responses.roster.ids[row] for row in np.flatnonzero(quiz.responses.present)}


def _emptied(old: Quiz, new: Quiz) -> set[str]:
    answered, blank = (
        pd.DataFrame(cells, list(own.roster.ids), list(own.questions))
        for own, cells in (
            (old.responses, old.responses.answered),
            (new.responses, new.responses.blank),
        )
    )
    answered, blank = answered.align(blank, join="inner")
    return set(answered.index[(answered & blank).any(axis=1)])


def _marks(before: Course, after: Course, at: int) -> list[str]:
    def mark(value: float) -> str:
        return "no mark" if np.isnan(value) else f"{round(value, 2):g}"

    found = defaultdict(list)
    for who, question, was, now in changes(after.bank, before.quizzes[at], after.quizzes[at]):
        label = after.roster.labels[after.roster.row[who]]
        found[label].append(f"{question} from {mark(was)} to {mark(now)}")
    lines = [f"{label}: {listed(own, 12)}." for label, own in sorted(found.items())]
    rest = sorted(found)[MOST_NAMES:]
    more = [f"Marks also change for {listed(rest, MOST_NAMES)}."] if rest else []
    return [*lines[:MOST_NAMES], *more] or ["No mark changes."]


def to_the_bank(before: Course, after: Course) -> list[str]:
    old, new = before.bank, after.bank
    retagged = differing(old, new, {name: name for name in old.questions})
    lines = [f"The bank changes the tags or key of {listed(retagged, 20)}."] if retagged else []
    tagged = new.tagged_questions
    if spare := [
        name for name in new.questions if name not in old.questions and name not in after.asked
    ]:
        lines += [f"New in the bank, and not asked yet: {listed(spare)}."] if before.quizzes else []
    if untagged := [name for name in new.questions if name in after.asked and name not in tagged]:
        lines.append(f"{counted(len(untagged), 'question')} to tag: {listed(untagged, 12)}.")
    return lines
