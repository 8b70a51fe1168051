"""Which of a course's learners a file means. Doubt is never a match: the user rules on it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Literal, NamedTuple

from rldm.model.course import Course
from rldm.model.identity import is_place, name_key, numbers_its_own
from rldm.model.responses import Roster
from rldm.model.text import bare, folded

_NUMBERED = re.compile(r" \(\d+\)$")
_ACCENT = re.compile("[\u0300-\u036f]")
ALIKE = 0.8  # of two names, for one to be perhaps a slip for the other
LONG_ID = 8  # characters, such as the id that stands for an e-mail address
STRANGERS = 3  # for each known learner, in a file that is probably of another class
MOST_COMPARISONS = 100_000  # of names that are not the same


class Learner(NamedTuple):
    id: str
    name: str
    cohort: str

    @property
    def called(self) -> str:
        """The `name_key`, without accents."""
        return name_key(_ACCENT.sub("", unicodedata.normalize("NFD", self.name or self.id)))

    @property
    def lacks_id(self) -> bool:
        """Whether a name, or a place in the file, stands in for one."""
        if self.name:  # namesakes are told apart by a class before it, or a number after
            return f" {re.sub(_NUMBERED, '', self.id)}".endswith(f" {self.name}")
        return is_place(self.id) or not re.search(r"\d", self.id)


class Doubt(NamedTuple):
    kind: Literal[
        "other_name", "other_id", "alike", "namesakes", "other_class", "nameless", "unlike"
    ]
    learner: Learner  # as the file has them
    candidates: list[str]  # the course's ids, the likeliest first

    @property
    def is_lasting(self) -> bool:
        """Whether a ruling holds for later files. The next Sam Lee could be the other one."""
        return self.kind in ("other_name", "other_id", "alike", "unlike")

    @property
    def sole(self) -> str | None:
        """The one learner whom they could be."""
        return (
            self.candidates[0]
            if len(self.candidates) == 1 and self.kind not in ("nameless", "unlike")
            else None
        )


class Recognised(NamedTuple):
    ids: dict[str, str]  # the file's id to the course's, for those who are surely known
    doubts: list[Doubt]


def learners_of(roster: Roster) -> list[Learner]:
    return list(map(Learner, roster.ids, roster.names, roster.cohorts, strict=True))


def _loosely(id_: str) -> str:
    """The same for 007, 7 and 7.0, which a spreadsheet makes of each other."""
    number = re.fullmatch(r"0*(\d+)(?:\.0)?", id_)
    return number[1] if number else folded(id_)


def _shortens(one: str, other: str) -> bool:
    """Whether one of two `name_key`s is the other with a word left out or cut short."""

    def within(short: str, whole: str) -> bool:
        words = whole.split()
        return bool(set(short.split()) & set(words)) and all(
            any(word.startswith(part) for word in words) for part in short.split()
        )

    return within(one, other) or within(other, one)


@dataclass(frozen=True, eq=False)
class _Register:
    course: Course

    @cached_property
    def learners(self) -> dict[str, Learner]:
        return {each.id: each for each in learners_of(self.course.roster)}

    @cached_property
    def ruled(self) -> dict[tuple[str, str], str]:
        return {alias: id_ for id_, own in self.course.known_as.items() for alias in own}

    @cached_property
    def by_id(self) -> Mapping[str, list[Learner]]:
        """Where classes number their own learners, the class stands before the number."""
        found = defaultdict(list)
        for each in self.learners.values():
            if not each.lacks_id:
                for form in {_loosely(each.id), _loosely(each.id.rpartition(" ")[2])}:
                    found[form].append(each)
        return found

    @cached_property
    def by_name(self) -> Mapping[str, list[Learner]]:
        found = defaultdict(list)
        for each in self.learners.values():
            found[each.called].append(each)
        return found

    def sharing_id(self, new: Learner) -> list[Learner]:
        return [] if new.lacks_id else self.by_id.get(_loosely(new.id), [])

    def sharing_name(self, new: Learner) -> list[Learner]:
        has_name = new.name or new.lacks_id
        return self.by_name.get(new.called, []) if has_name and not is_place(new.id) else []

    def sure_by_id(self, new: Learner) -> str | None:
        if (ruled := self.ruled.get((new.id, name_key(new.name)))) is not None:
            return ruled
        found = [each for each in self.sharing_id(new) if _agree(each, new)]
        if len(found) > 1:  # 007 is not 7 where the course has both
            spelt = [each for each in found if each.id.rpartition(" ")[2] == new.id]
            found = _in_class(spelt or found, new)
        exact = self.learners.get(new.id)
        if not found and exact and not new.name and not is_place(new.id) and new.lacks_id:
            return None if exact.name and len(self.sharing_name(new)) > 1 else exact.id
        return found[0].id if len(found) == 1 else None

    def sure_by_name(self, new: Learner) -> str | None:
        found = self.sharing_name(new)
        found = _in_class(found, new) if len(found) > 1 else found
        if len(found) == 1 and (new.lacks_id or found[0].lacks_id) and not _moved(found[0], new):
            return found[0].id
        return None


def _moved(old: Learner, new: Learner) -> bool:
    return bool(old.cohort and new.cohort) and bare(old.cohort) != bare(new.cohort)


def _in_class(found: list[Learner], new: Learner) -> list[Learner]:
    return [each for each in found if not _moved(each, new)] or found


def _agree(old: Learner, new: Learner) -> bool:
    """Whether two who share an id are one. Beside a long id, a name may have a slip in it."""
    if new.name and old.name and (old.name == new.name or old.called == new.called):
        return True
    if _moved(old, new) and numbers_its_own(new.id):
        return False
    if not (old.name and new.name) or _shortens(old.called, new.called):
        return True
    return len(new.id) >= LONG_ID and bool(get_close_matches(old.called, [new.called], 1, ALIKE))


def recognise(course: Course, roster: Roster, own_ids: bool = False) -> Recognised:
    """By id, and then by name. With `own_ids`, the file was made with the course's."""
    register, everyone = _Register(course), learners_of(roster)
    ids = {each.id: each.id for each in everyone if own_ids and each.id in register.learners}
    for way in register.sure_by_id, register.sure_by_name:
        by_id = way == register.sure_by_id
        taken = set(ids.values())
        found = {each.id: way(each) for each in everyone if each.id not in ids}
        claims = Counter(found.values())
        if not by_id and claims[None] > STRANGERS * (len(everyone) - claims[None]) + 1:
            break  # among strangers, a known name may well be a namesake's
        ids |= {
            id_: known
            for id_, known in found.items()
            if known and known not in taken and (claims[known] == 1 or (by_id and id_ == known))
        }
    taken = set(ids.values())
    free = [each for each in register.learners.values() if each.id not in taken]
    unknown = [each for each in everyone if each.id not in ids]
    near = free if len(free) * len(unknown) <= MOST_COMPARISONS else []
    named = 2 * sum(map(bool, roster.names)) > len(roster)
    doubts = [
        own for each in unknown if (own := _doubt(register, each, taken, near, named)).candidates
    ]
    if not ids and not doubts and free and _are_unlike(everyone, free):
        doubts = [Doubt("unlike", each, [own.id for own in near or free[:1]]) for each in everyone]
    return Recognised(ids, doubts)


def _are_unlike(new: list[Learner], old: list[Learner]) -> bool:
    """Whether one side has names alone and the other ids alone, so that none could have matched."""
    return any(
        all(each.lacks_id for each in named)
        and not any(each.name or each.lacks_id for each in unnamed)
        for named, unnamed in ((new, old), (old, new))
    )


def _doubt(
    register: _Register, new: Learner, taken: set[str], near: list[Learner], others_named: bool
) -> Doubt:
    if is_place(new.id):
        return Doubt("nameless", new, [each.id for each in near])
    same_id, same_name = (
        [each for each in own if each.id not in taken]
        for own in (register.sharing_id(new), register.sharing_name(new))
    )
    candidates = [*dict.fromkeys(each.id for each in same_name + same_id)]
    if not candidates and others_named and not new.name:
        return Doubt("nameless", new, [each.id for each in near])
    if not candidates:
        return Doubt("alike", new, _alike(new, near))
    if new.name and same_id:
        return Doubt("other_name", new, candidates)
    if not new.lacks_id and not same_id:
        return Doubt("other_id", new, candidates)
    is_moved = len(candidates) == 1 and _moved(register.learners[candidates[0]], new)
    return Doubt("other_class" if is_moved else "namesakes", new, candidates)


def _alike(new: Learner, near: list[Learner]) -> list[str]:
    """Two learners who each have an id are two, however alike their names."""
    if re.search(r"\d", called := new.called):
        return []
    names = {each.id: each.called for each in near if new.lacks_id or each.lacks_id}
    close = get_close_matches(called, set(names.values()), cutoff=ALIKE)
    found = [id_ for name in close for id_, own in names.items() if own == name]
    return found + [
        id_ for id_, own in names.items() if id_ not in found and _shortens(own, called)
    ]


def possible_twins(course: Course) -> list[list[str]]:
    """Learners of one name who never sat the same quiz, and so may be one."""
    rosters = [quiz.responses.roster.row for quiz in course.quizzes]
    named = (own for own in _Register(course).by_name.values() if len(own) > 1 and own[0].name)
    groups = ([each.id for each in own] for own in named) if len(rosters) > 1 else ()
    return [ids for ids in groups if all(sum(id_ in own for id_ in ids) < 2 for own in rosters)]
