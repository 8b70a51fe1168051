"""Marking one question's answers: which key counts, and which answers meet it.

An answer in another form than the key's is right only while it is the one such form given. Two
forms could be two options, so then the user rules on them.
"""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from rldm.engine.arrays import Ints
from rldm.model.bank import Item, ItemBank
from rldm.model.keys import Likeness, exact, is_label, letters, likeness
from rldm.model.responses import Answer, Given, Responses
from rldm.model.text import folded


class Ruling(IntEnum):
    NOT_MARKED = 0  # the file's own mark stands, or it is a blank
    RIGHT = 1
    WRONG = 2
    LOOKALIKE = 3  # wrong, though like the key
    DOUBTFUL = 4  # for the user to rule on
    NO_KEY = 5


@dataclass(frozen=True, eq=False)
class Marker:
    """Marks the answers of `responses` by their own keys and those of `bank`."""

    bank: ItemBank
    responses: Responses

    @cached_property
    def answered(self) -> list[Item]:
        """The bank's questions whose answers the results hold."""
        return [item for name, item in self.bank.questions.items() if name in self.responses.given]

    @cached_property
    def labelled(self) -> bool:
        """Whether this is a test of options' letters, or of true and false."""
        keys = [
            next(filter(None, (self.key(item, each) for each in self.given(item).answers[:9])), "")
            for item in self.answered
        ]
        labels = sum(map(is_label, keys))
        return labels > 1 and 2 * labels > sum(map(bool, keys))

    def given(self, item: Item) -> Given:
        return self.responses.given[item.question]

    def lacks_key(self, item: Item) -> bool:
        """Whether it has answers to mark, and nobody has given any key for them."""
        given = self.given(item)
        return given.needs_key and not (item.key or item.version_keys or given.has_key)

    def is_remarked(self, item: Item) -> bool:
        """Whether the user chose the bank's key over the file's key and marks."""
        has_key = bool(item.key or item.version_keys)
        return has_key and item.question in self.responses.scoring.remark

    def key(self, item: Item, answer: Answer = Answer("")) -> str:
        """The key that counts for this answer, or else for the question."""
        given, scoring = self.responses.given.get(item.question), self.responses.scoring
        own, banks = answer.key, item.keys_by_version.get(folded(answer.version), "")
        if given is None or self._has_usual_key(item, given, answer):
            own, banks = own or (given.key if given else ""), banks or item.key
        bank_first = scoring.key_from == "bank" or self.is_remarked(item)
        return (banks or own) if bank_first else (own or banks)

    def _has_usual_key(self, item: Item, given: Given, answer: Answer) -> bool:
        """Whether the plain key is this answer's: it stands in for at most one version's."""
        if not answer.version and len(given.versions) < 2:
            return True
        if answer.key and answer.version:
            return False
        lacking = given.versions - item.keys_by_version.keys()
        is_alone = bool(answer.version) and len(lacking) < 2
        return is_alone or self.responses.scoring.same_key

    def rulings(self, item: Item) -> Ints:
        """A Ruling on each of the question's distinct answers."""
        answers, remarked = self.given(item).answers, self.is_remarked(item)
        rulings, by_key = np.zeros(len(answers), dtype=np.int8), defaultdict(list)
        for at, answer in enumerate(answers):
            if answer.kind == "blank":
                is_key = exact(answer.text) in map(exact, [self.key(item, answer), *item.accepted])
                rulings[at] = Ruling.RIGHT if is_key else Ruling.NOT_MARKED
            elif answer.kind != "marked" or remarked:
                by_key[self.key(item, answer)].append(at)
            elif item.accept and self._users(item, answer, Ruling.NOT_MARKED) == Ruling.RIGHT:
                rulings[at] = Ruling.RIGHT  # whatever mark the file gave it
        for key, positions in by_key.items():
            own = [answers[at] for at in positions]
            rulings[positions] = self.against(item, key, own) if key else Ruling.NO_KEY
        return rulings

    def against(self, item: Item, key: str, answers: list[Answer]) -> list[Ruling]:
        """Rulings on answers that share a key, each in the light of the others."""
        near = [likeness(each.text, key, self.labelled) for each in answers]
        has_key = Likeness.SAME in near
        forms = {
            exact(each.text)
            for each, found in zip(answers, near, strict=True)
            if found == Likeness.OTHER_FORM
        }
        rulings = {
            Likeness.SAME: Ruling.RIGHT,
            Likeness.OTHER_FORM: Ruling.DOUBTFUL if has_key or len(forms) > 1 else Ruling.RIGHT,
            Likeness.AMBIGUOUS: Ruling.DOUBTFUL,
            Likeness.LOOKALIKE: Ruling.LOOKALIKE if has_key else Ruling.DOUBTFUL,
            Likeness.DIFFERENT: Ruling.WRONG,
        }
        return [
            Ruling.RIGHT if found == Likeness.SAME else self._users(item, each, rulings[found])
            for each, found in zip(answers, near, strict=True)
        ]

    def _users(self, item: Item, answer: Answer, ruling: Ruling) -> Ruling:
        """A ruling, under what the user has said of this answer or of close ones."""
        if not (answer.version and letters(answer.text)):  # a letter differs between versions
            also = (likeness(answer.text, each, self.labelled) for each in item.accepted)
            if (near := max(also, default=Likeness.DIFFERENT)) == Likeness.SAME:
                return Ruling.RIGHT
            if near >= Likeness.AMBIGUOUS and ruling == Ruling.WRONG:
                ruling = Ruling.DOUBTFUL
        if exact(answer.text) in map(exact, item.rejected):
            return Ruling.WRONG
        if ruling == Ruling.DOUBTFUL and (close := self.responses.scoring.close_answers):
            return Ruling.RIGHT if close == "right" else Ruling.WRONG
        return ruling

    def texts(self, item: Item, rulings: Ints, *kinds: Ruling) -> list[str]:
        """The distinct answers with one of these rulings, the commonest first."""
        given = self.given(item)
        order = np.argsort(-given.counts(), kind="stable")
        return [*dict.fromkeys(given.answers[at].text for at in order if rulings[at] in kinds)]


def is_right(item: Item, answer: str) -> bool:
    """For one typed answer, with nobody else's to compare it with."""
    keys = item.key, *item.accepted
    meets = any(likeness(answer, key, is_label(key)) >= Likeness.OTHER_FORM for key in keys)
    return meets and exact(answer) not in map(exact, item.rejected)
