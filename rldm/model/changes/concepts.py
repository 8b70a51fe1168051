"""Adding, describing, renaming, merging and removing a bank's concepts."""

from dataclasses import replace

import numpy as np

from rldm.errors import RldmError
from rldm.model.bank import DETAILS, About, ItemBank
from rldm.model.course import Course
from rldm.model.keys import joined_list, split_list
from rldm.model.text import as_label, bare, folded

_RESERVED = {
    "item",
    "question",
    "concept",
    "level",
    "learner",
    "name",
    "marks",
    "answer",
    *map(bare, set(DETAILS) - {"task"}),
}


def _concept_name(name: str) -> str:
    if bare(name) in _RESERVED:
        raise RldmError(f'A bank uses "{name}" as a heading, so a concept needs another name.')
    return " ".join(name.split())


def with_concepts(bank: ItemBank, names: list[str]) -> ItemBank:
    added = tuple(_concept_name(name) for name in names if name.strip())
    required = np.pad(bank.required, ((0, 0), (0, len(added))))
    return replace(bank, concepts=bank.concepts + added, required=required)


def without_concept(bank: ItemBank, concept: str) -> ItemBank:
    kept = [at for at, name in enumerate(bank.concepts) if name != concept]
    return replace(
        bank,
        concepts=tuple(bank.concepts[at] for at in kept),
        required=bank.required[:, kept],
        about={name: own for name, own in bank.about.items() if name != concept},
    )


def with_about(bank: ItemBank, concept: str, domain: str, description: str) -> ItemBank:
    """A domain that the bank has in another letter case is that one."""
    domain, description = (" ".join(text.split()) for text in (domain, description))
    others = (own.domain for name, own in bank.about.items() if name != concept)
    domain = next((each for each in others if as_label(each) == as_label(domain)), domain)
    return replace(bank, about={**bank.about, concept: About(domain, description)})


def with_concept_renamed(course: Course, old: str, new: str) -> Course:
    new, calibration = _concept_name(new), course.calibration
    if any(folded(each) == folded(new) for each in course.bank.concepts if each != old):
        raise RldmError(f'There is a concept "{new}" already. To make the two one, merge them.')

    def renamed(bank: ItemBank) -> ItemBank:
        concepts = tuple(new if each == old else each for each in bank.concepts)
        about = {new if each == old else each: own for each, own in bank.about.items()}
        return replace(bank, concepts=concepts, about=about)

    return replace(
        _moved(replace(course, bank=renamed(course.bank)), old, new),
        calibration=calibration and replace(calibration, bank=renamed(calibration.bank)),
    )


def with_concepts_merged(course: Course, other: str, kept: str) -> Course:
    """An item that needs both needs the higher level. Of two settings, `kept`'s stands."""
    bank = course.bank
    if other == kept:
        raise RldmError("Merging takes two concepts.")
    if course.calibration:
        raise RldmError("The calibration in use has both concepts. Stop using it, and then merge.")
    required, both = bank.required.copy(), [bank.concepts.index(each) for each in (kept, other)]
    required[:, both[0]] = required[:, both].max(axis=1)
    bank = without_concept(replace(bank, required=required), other)
    for learner, concept in [*course.judgements]:
        if concept == other and (learner, kept) in course.judgements:
            course = course.judged(learner, other, None)
    return _moved(replace(course, bank=bank), other, kept)


def _moved(course: Course, old: str, new: str) -> Course:
    """With all that was said of one concept said of another."""

    def name(concept: str) -> str:
        return new if concept == old else concept

    items = (
        item._replace(awaiting=joined_list(map(name, split_list(item.awaiting))))
        for item in course.bank.items
    )
    targets = sorted(course.targets.items(), key=lambda each: each[0] != old)
    return replace(
        course,
        bank=replace(course.bank, items=tuple(items)),
        dismissed=frozenset(tag._replace(concept=name(tag.concept)) for tag in course.dismissed),
        targets={name(concept): level for concept, level in targets},
        quizzes=tuple(quiz.with_concepts({old: new}) for quiz in course.quizzes),
        ratings=course.ratings and course.ratings.renamed(concepts={old: new}),
    )
