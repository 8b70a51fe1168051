"""The item bank: which level each item needs on each concept (the paper's EKC tensor)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rldm import limits
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.errors import RldmError
from rldm.model.keys import Likeness, exact, likeness, split_list
from rldm.model.scale import BLOOM, SHOWN, Scale
from rldm.model.text import digest, folded, repeated


class Item(NamedTuple):
    question: str  # the id that the results use
    step: float | None = None  # the mark that this row stands for, where a question has several
    text: str = ""
    points: float | None = None
    key: str = ""
    alias: str = ""
    options: int | None = None
    category: str = ""  # an outside classification, for construct validity
    # Lists, as `split_list` reads them.
    accept: str = ""  # other right answers
    reject: str = ""  # answers close to the key that the user ruled wrong
    version_keys: str = ""  # each as "version: key"
    misconceptions: str = ""  # each as "wrong answer: label"
    awaiting: str = ""  # its concepts, while it has no level
    task: str = ""  # the teacher's own, or a link, for a learner whose next step is this tag

    @property
    def id(self) -> str:
        return self.question if self.step is None else f"{self.question} (mark {self.step:g})"

    @property
    def accepted(self) -> list[str]:
        return split_list(self.accept)

    @property
    def rejected(self) -> list[str]:
        return split_list(self.reject)

    @property
    def keys_by_version(self) -> dict[str, str]:
        """By the version's `folded` name."""
        pairs = (each.partition(":") for each in split_list(self.version_keys))
        return {folded(version): key.strip() for version, _, key in pairs}

    @property
    def misconception_of(self) -> dict[str, str]:
        """By the `exact` answer."""
        entries = split_list(self.misconceptions)
        pairs = (each.rpartition(": " if ": " in each else ":") for each in entries)
        return {exact(answer): label.strip() for answer, _, label in pairs}

    def labels_among(self, answers: Sequence[str]) -> dict[str, str]:
        """By answer. A label that names none of them exactly is for its other forms: a for A."""
        labels = self.misconception_of
        found = {each: labels[exact(each)] for each in answers if exact(each) in labels}
        for named in labels.keys() - set(map(exact, found)):
            near = (each for each in answers if likeness(each, named, True) >= Likeness.OTHER_FORM)
            found = dict.fromkeys(near, labels[named]) | found
        return found

    def completed_by(self, other: Item) -> Item:
        details: list[Any] = [own or theirs for own, theirs in zip(self, other, strict=True)]
        return Item(*details)


DETAILS = tuple(name for name in Item._fields[1:] if name != "awaiting")


class Tag(NamedTuple):
    """The level that an item needs on a concept."""

    item: str
    concept: str
    level: int


class About(NamedTuple):
    """What a bank says of a concept."""

    domain: str = ""
    description: str = ""


@dataclass(frozen=True, eq=False)
class ItemBank:
    """Items, concepts, and the level that each item needs on each concept.

    An item that is still being tagged has no level on any concept, and is not diagnosed.
    """

    items: tuple[Item, ...]
    concepts: tuple[str, ...]
    required: Ints  # (items, concepts)
    scale: Scale = BLOOM
    about: Mapping[str, About] = field(default_factory=dict)  # by concept

    def __post_init__(self) -> None:
        self.require_within_limits("The item bank", limits.SAVED_BANKS)
        shape = len(self.items), len(self.concepts)
        if self.required.shape != shape:
            raise RldmError(f"Expected levels of shape {shape}, but got {self.required.shape}.")
        questions = [item.question for item in self.items]
        if not all(name.strip() for name in (*questions, *self.concepts)):
            raise RldmError("Every item needs an id, and every concept a name.")
        for kind, names in ("item", self.ids), ("concept", map(folded, self.concepts)):
            if twice := repeated(names):
                raise RldmError(f'The {kind} "{twice[0]}" is there twice. Rename or remove one.')
        highest = len(self.scale.levels)
        if self.required.size and not 0 <= self.required.min() <= self.required.max() <= highest:
            raise RldmError(f"Levels on the scale {self.scale.title} run from 0 to {highest}.")
        stepped = {item.question for item in self.items if item.step is not None}
        for item in self.items:
            _check(item, item.question in stepped)
        required = self.required.astype(np.int8)
        required.flags.writeable = False
        object.__setattr__(self, "required", required)

    def require_within_limits(self, where: str = "The item bank", times: int = 1) -> None:
        limits.require_within(len(self.items), times * limits.in_force().items, "items", where)
        limits.require_within(
            len(self.concepts), times * limits.in_force().concepts, "concepts", where
        )

    @classmethod
    def empty(cls, scale: Scale = BLOOM) -> ItemBank:
        return cls((), (), np.zeros((0, 0), dtype=np.int8), scale)

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(item.id for item in self.items)

    @cached_property
    def questions(self) -> dict[str, Item]:
        """Each question's details, which any one of its steps may give."""
        questions: dict[str, Item] = {}
        for item in self.items:
            first = questions.get(item.question)
            questions[item.question] = first.completed_by(item) if first else item
        return questions

    @property
    def tagged(self) -> Bools:
        return np.asarray(self.required.any(axis=1))

    @cached_property
    def tagged_questions(self) -> frozenset[str]:
        return frozenset(self.items[row].question for row in np.flatnonzero(self.tagged))

    @cached_property
    def concepts_by_question(self) -> dict[str, list[str]]:
        """Also where it has no level yet."""
        used: dict[str, set[str]] = {name: set() for name in self.questions}
        for row, item in enumerate(self.items):
            used[item.question].update(self.tags(row) or split_list(item.awaiting))
        return {name: [each for each in self.concepts if each in own] for name, own in used.items()}

    @cached_property
    def misconceptions(self) -> list[str]:
        return [
            *dict.fromkeys(each for item in self.items for each in item.misconception_of.values())
        ]

    @cached_property
    def tasks(self) -> dict[tuple[str, int], str]:
        """By concept and level; of several, the last."""
        rows = ((row, item.task) for row, item in enumerate(self.items) if item.task)
        return {tag: task for row, task in rows for tag in self.tags(row).items()}

    @property
    def chance(self) -> Floats:
        """(items,) the chance of a blind guess being right; NaN without a number of options."""
        return np.array([1 / item.options if item.options else np.nan for item in self.items])

    @cached_property
    def digest(self) -> str:
        """A fingerprint of what scoring and fitting read, which leaves out the wording."""
        words: dict[str, Any] = dict.fromkeys(
            ["text", "alias", "category", "misconceptions", "awaiting", "task"], ""
        )
        marking = [item._replace(**words) for item in self.items]
        return digest(marking, self.concepts, self.required, self.scale.key)

    def only(self, items: Bools | Ints) -> ItemBank:
        """These items, and the concepts that they use."""
        rows = np.arange(len(self))[items]
        used = np.flatnonzero(self.required[rows].any(axis=0))
        return ItemBank(
            tuple(self.items[row] for row in rows),
            tuple(self.concepts[column] for column in used),
            self.required[rows][:, used],
            self.scale,
            self.about,
        )

    def concepts_alone(self) -> ItemBank:
        """As a plain Q-matrix, in which a question that awaits its level needs its concepts too."""
        awaited = [np.isin(self.concepts, split_list(item.awaiting)) for item in self.items]
        required = ((self.required > 0) | awaited).astype(self.required.dtype)
        return replace(self, required=required, scale=SHOWN)

    def about_of(self, concept: str) -> About:
        return self.about.get(concept, About())

    def domains_of(self, concepts: Sequence[str]) -> dict[str, list[int]]:
        """Their positions by domain. A concept without one is its own."""
        found: dict[str, list[int]] = {}
        for at, concept in enumerate(concepts):
            found.setdefault(self.about_of(concept).domain or concept, []).append(at)
        return found

    def has_domains(self, concepts: Sequence[str]) -> bool:
        """Whether any two of these share one."""
        return len(self.domains_of(concepts)) < len(concepts)

    def retagged(self, item: str, levels: Sequence[int]) -> ItemBank:
        required = self.required.copy()
        required[self.ids.index(item)] = levels
        return replace(self, required=required)

    def tags(self, row: int) -> dict[str, int]:
        """The level that an item needs on each concept that it uses."""
        levels = zip(self.concepts, self.required[row].tolist(), strict=True)
        return {concept: level for concept, level in levels if level}

    def needs(self, row: int) -> str:
        """What an item needs, in words: "Fractions: Apply; Decimals: Remember"."""
        return "; ".join(
            concept if self.scale.is_binary else f"{concept}: {self.scale.name(level)}"
            for concept, level in self.tags(row).items()
        )

    def table(self) -> pd.DataFrame:
        """The bank in its clean layout, without the details that no item has."""
        details = pd.DataFrame(self.items, columns=["item", *Item._fields[1:]])
        given = [name for name in DETAILS if any(getattr(item, name) for item in self.items)]
        levels = pd.DataFrame(self.required, columns=list(self.concepts))
        return pd.concat([details[["item", *given]], levels], axis=1)


def _check(item: Item, has_steps: bool) -> None:
    if has_steps and not (item.step and item.step > 0):
        raise RldmError(f'"{item.question}" has steps, so each of its rows needs a mark above 0.')
    if item.points is not None and not item.points > 0:
        raise RldmError(f'"{item.id}" needs points above 0, or none.')
    if item.step and item.points and item.step > item.points:
        raise RldmError(f'"{item.id}" is a step above the question\'s {item.points:g} points.')
    if not all(item.keys_by_version.values()):
        raise RldmError(f'"{item.id}" needs its versions\' keys written as "A: C | B: D".')
    if not all(answer and label for answer, label in item.misconception_of.items()):
        raise RldmError(
            f'"{item.id}" needs its misconceptions written as "B: adds the tops | C: …".'
        )
    if item.options is not None and item.options < 2:
        raise RldmError(f'"{item.id}" needs two or more options, or none if it is open.')
