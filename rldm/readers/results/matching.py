"""Matching a file's questions to a bank's items: by id, alias, wording or number."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property

from rldm.model.bank import Item, ItemBank
from rldm.model.text import bare, folded, plain_text, wording
from rldm.readers.account import Match
from rldm.readers.results.table import Question

_NUMBERED = re.compile(
    r"(?:q|qu|question|item|no|nr|task|frage|f|aufgabe|x|v)?[ ._#-]*(\d{1,4})\.?"
)
_NUMBER_FIRST = re.compile(r"(?:q(?:uestion)?\.? ?)?(\d{1,4})[.):] +(\S.*)", re.I | re.DOTALL)
_LOOKALIKES = str.maketrans("oil", "011")
LEAST_LIKENESS = 0.7  # of two wordings, for a match by number to be believed


def _alias(name: str) -> str:
    """A spreadsheet may dress the id 481207 as 481207.0 or 481,207."""
    dressed = re.fullmatch(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:\.0)?", folded(name))
    return re.sub(r"\D", "", dressed[1]) if dressed else folded(name)


def _as_r_writes(name: str) -> str:
    return re.sub(r"\W|_", ".", folded(name)).removeprefix("x")


def _unique(pairs: Iterable[tuple[object, str]]) -> dict[object, str]:
    """A look-up without the keys that would lead to more than one item."""
    found: dict[object, str] = {}
    for key, item in pairs:
        found[key] = "" if key in found else item
    return {key: item for key, item in found.items() if key not in ("", None) and item}


def stated_number(question: Question) -> int | None:
    if question.number is not None or question.name != question.text:
        return question.number
    found = _NUMBERED.fullmatch(folded(question.name)) or _NUMBER_FIRST.fullmatch(question.name)
    return int(found[1]) if found else None


def is_numbered(name: str, alone: bool = False) -> bool:
    """Whether a heading is such as "Question 3", or unless `alone`, starts with such a number."""
    return count_of(name) is not None or (not alone and bool(_NUMBER_FIRST.fullmatch(name)))


def count_of(name: str) -> int | None:
    """3 for "Q3", and for its parts "3b" and "Q3 (ii)"."""
    found = re.fullmatch(
        _NUMBERED.pattern + r"(?:[ ._-]?\(?(?:[a-z]|[ivx]+)\)?|\.\d)?", folded(name)
    )
    return int(found[1]) if found else None


class Matcher:
    def __init__(self, bank: ItemBank) -> None:
        self.items = bank.questions
        self._tables: dict[str, dict[object, str]] = {}
        self._ways: Sequence[tuple[str, Callable[[Question], str | None]]] = (
            ("id", lambda question: question.name if question.name in self.items else None),
            ("id", lambda question: self._look("question", folded, question.name)),
            ("alias", lambda question: self._look("alias", _alias, question.name)),
            ("wording", self._by_wording),
            ("id", lambda question: self._look("question", _as_r_writes, question.name)),
            ("number", self._by_number),
        )

    def _look(self, part: str, form: Callable[[str], str], text: str) -> str | None:
        name = f"{part} {form.__name__}"
        if name not in self._tables:
            pairs = ((form(getattr(item, part)), key) for key, item in self.items.items())
            self._tables[name] = _unique(pairs)
        return self._tables[name].get(form(text))

    def _by_wording(self, question: Question) -> str | None:
        numbered = _NUMBER_FIRST.fullmatch(question.text)
        texts = [question.text, *([numbered[2]] if numbered else [])]
        return next(filter(None, (self._look("text", wording, text) for text in texts)), None)

    @cached_property
    def _numbers(self) -> dict[object, str]:
        """Only ids such as Q01, Q02, all with one prefix, say what number a question has."""
        parts = {key: re.fullmatch(r"(\D*)(\d{1,4})", bare(key)) for key in self.items}
        found = {
            key: part for key, part in parts.items() if part and not re.search(r"\d\D+\d", key)
        }
        if len({part[1] for part in found.values()}) != 1:
            return {}
        return _unique((int(part[2]), key) for key, part in found.items())

    def _by_number(self, question: Question) -> str | None:
        item = self._numbers.get(stated_number(question))
        if item and self.items[item].text and len(question.text.split()) > 2:
            wordings = wording(question.text), wording(self.items[item].text)
            if SequenceMatcher(None, *wordings).ratio() < LEAST_LIKENESS:
                return None
        return item

    def knows(self, question: Question) -> str | None:
        return next(filter(None, (way(question) for _, way in self._ways)), None)

    def match(
        self,
        questions: Sequence[Question],
        chosen: dict[int, str],
        believes: Callable[[Question, Item, str], bool] | None = None,
    ) -> dict[int, Match]:
        """Each matched question's position, with its item. Surer ways go first."""
        matches = {at: Match(item, "your choice") for at, item in chosen.items()}
        for by, way in self._ways:
            taken = {match.item for match in matches.values()}
            for at, question in enumerate(questions):
                item = None if at in matches else way(question)
                if (
                    item
                    and item not in taken
                    and (not believes or believes(question, self.items[item], by))
                ):
                    matches[at] = Match(item, by)
        return dict(sorted(matches.items()))


def shape_of(heading: str) -> str:
    """The same for Q1 and Q12."""
    return re.sub(r"\d+", "0", bare(heading))


def nearest_item(question: Question, items: Sequence[Item]) -> str | None:
    """The item whose id or wording the question's heading could be a slip for."""
    names = {_as_it_looks(item.question): item.question for item in items}
    names |= {wording(item.text)[:200]: item.question for item in items if item.text}
    for text in _as_it_looks(question.name), wording(question.text)[:200]:
        if text and (close := get_close_matches(text, names, n=1, cutoff=LEAST_LIKENESS)):
            return names[close[0]]
    return None


def _as_it_looks(name: str) -> str:
    return bare(name).translate(_LOOKALIKES)


def draft_items(questions: Sequence[Question]) -> list[Item]:
    """Items for a bank that does not exist yet, which these questions will match."""
    short = [
        question.name if question.name == question.text and len(question.name) <= 16 else ""
        for question in questions
    ]
    numbers = [stated_number(question) for question in questions]
    if not all(short) or len(set(map(folded, short))) < len(short):
        if None in numbers or len(set(numbers)) < len(numbers):
            numbers = list(range(1, len(questions) + 1))
        short = [f"Q{number}" for number in numbers]
    return [
        Item(
            id_,
            text="" if question.text == id_ else plain_text(question.text),
            points=question.full,
            alias="" if question.name == question.text else question.name,
        )
        for id_, question in zip(short, questions, strict=True)
    ]
