"""How near an answer is to a key. `marking` decides what each degree of nearness is worth."""

import re
from collections.abc import Iterable
from enum import IntEnum

from rldm.model.numbers import grouped_number, number
from rldm.model.text import plain_width

_LETTERS = re.compile(r"\(?[a-h][.)]?(?:[\s,;|&]*[a-h]){0,7}|(?-i:[A-H](?:\s*[/+]\s*[A-H])+)", re.I)
_LABELLED = re.compile(r"\(?([a-h])[.):]\s+(\S.*)", re.I)
_TRUTH = {"t": True, "true": True, "f": False, "false": False}
_TYPOGRAPHY = str.maketrans("‘’“”−", "''\"\"-")
_POWER = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿ]+")
_NEEDLESS_SPACE = re.compile(r"(?<![^\W\d]) (?!\d)|(?<!\d) (?![^\W\d])|(?<=\W) ")
_WORD = re.compile(r"[^\W\d_]+")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.I)
_BETWEEN = " | "  # the answers of a list


class Likeness(IntEnum):
    DIFFERENT = 0
    LOOKALIKE = 1  # but for a symbol's letter case or a sequence's order: Co for CO, ABC for CAB
    AMBIGUOUS = 2  # the same under one way of reading it: 5,302 for 5302
    OTHER_FORM = 3  # the same, unless its form is what is asked: paris for Paris, .5 for 0.50
    SAME = 4


def split_list(text: str) -> list[str]:
    """The answers in "six | 6"."""
    parts = (part.strip().replace("\\|", "|") for part in text.split(_BETWEEN))
    return [part for part in parts if part]


def joined_list(answers: Iterable[str]) -> str:
    return _BETWEEN.join(each.replace("|", "\\|") for each in dict.fromkeys(answers))


def exact(text: str) -> str:
    """Without the differences that a reader cannot see."""
    return " ".join(text.split()).translate(_TYPOGRAPHY)


def letters(text: str) -> str | None:
    """The options named by "B", "ac", "C, A" or "b) seven", in order; None for other answers."""
    text = plain_width(exact(text)).removesuffix(".")
    if labelled := _LABELLED.fullmatch(text):
        return labelled[1].lower()
    if not _LETTERS.fullmatch(text):
        return None
    chosen = re.findall("[a-h]", text.lower())
    # "bad" and "face" are words: letters run together stand in order, or in capitals.
    is_word = text.isalpha() and chosen != sorted(chosen) and not text.isupper()
    return None if is_word or len(set(chosen)) < len(chosen) else "".join(chosen)


def is_truth(text: str) -> bool:
    return text.lower() in _TRUTH


def is_label(text: str) -> bool:
    """Whether `text` names options and says nothing of its own."""
    return is_truth(text) or (letters(text) is not None and not _LABELLED.fullmatch(text))


def likeness(answer: str, key: str, labelled: bool = False) -> Likeness:
    """On a `labelled` test the keys are options' letters, whose case and order say nothing."""
    answer, key = exact(answer), exact(key)
    if answer == key:
        return Likeness.SAME
    if is_truth(key) and is_truth(answer) and (labelled or len(answer + key) > 2):
        same = Likeness.SAME if labelled else Likeness.OTHER_FORM
        return same if _TRUTH[answer.lower()] == _TRUTH[key.lower()] else Likeness.DIFFERENT
    answer, key = _loose(answer), _loose(key)
    for compare in _as_numbers, _as_lists:
        if (found := compare(answer, key)) is not None:
            return found
    return _as_options(answer, key, labelled) or _as_words(answer, key)


def differ(one: str, other: str) -> bool:
    """Whether two keys surely disagree. A letter and an answer in words cannot be compared."""
    comparable = bool(one and other) and (letters(one) is None) == (letters(other) is None)
    return comparable and likeness(one, other, labelled=True) <= Likeness.LOOKALIKE


def has_parts(key: str) -> bool:
    """Whether an answer can be right in part."""
    return len(letters(key) or "") > 1 or ";" in key


def _loose(text: str) -> str:
    return plain_width(_POWER.sub(r"^\g<0>", text)).rstrip(";").removesuffix(".") or text


def _as_numbers(answer: str, key: str) -> Likeness | None:
    given, wanted = ({number(text), grouped_number(text)} - {None} for text in (answer, key))
    if not given or not wanted:
        return None
    if key.endswith(",000"):  # nobody pads a key so with decimals
        wanted = {grouped_number(key) or number(key)}
    if given.isdisjoint(wanted):
        return Likeness.DIFFERENT
    return Likeness.OTHER_FORM if len(given) == len(wanted) == 1 else Likeness.AMBIGUOUS


def _as_lists(answer: str, key: str) -> Likeness | None:
    """Several parts, all needed. In another order they may be a set, or a wrong sequence."""
    wanted = [part.strip() for part in key.split(";")]
    given = [part.strip() for part in answer.split(";" if ";" in answer else ",")]
    if len(wanted) < 2 or len(given) != len(wanted) or letters(key) is not None:
        return None
    in_order = min(map(likeness, given, wanted, strict=True))
    as_sets = min(
        map(likeness, sorted(given, key=str.lower), sorted(wanted, key=str.lower), strict=True)
    )
    return max(min(in_order, Likeness.OTHER_FORM), min(as_sets, Likeness.AMBIGUOUS))


def _as_options(answer: str, key: str, labelled: bool) -> Likeness | None:
    given, wanted = letters(answer), letters(key)
    if given is None or wanted is None or sorted(given) != sorted(wanted):
        return None
    if not (is_label(answer) and is_label(key)):  # "E. histolytica" is not the option "E. coli"
        if is_label(key) and not labelled and answer[1:3] == ". ":  # nor is "C. elegans" surely C
            return Likeness.AMBIGUOUS
        return Likeness.OTHER_FORM if is_label(answer) or is_label(key) else None
    if not labelled and {*answer} & {*"+/"} != {*key} & {*"+/"}:  # a sum is no product
        return Likeness.AMBIGUOUS
    if given != wanted:
        if list(wanted) != sorted(wanted):
            return Likeness.LOOKALIKE
        if "/" in answer + key or (len(wanted) > 2 and "abcdefgh".startswith(wanted)):
            return Likeness.AMBIGUOUS  # a quotient, or all the options put in order
    if labelled and all(text.isupper() or text.islower() for text in (answer, key)):
        return Likeness.SAME
    return None if answer.lower() == key.lower() else Likeness.OTHER_FORM


def _as_words(answer: str, key: str) -> Likeness:
    answer, key = (_NEEDLESS_SPACE.sub("", text) for text in (answer, key))
    if answer.lower() != key.lower():
        return Likeness.OTHER_FORM if answer.casefold() == key.casefold() else Likeness.DIFFERENT
    words = list(zip(_WORD.findall(answer), _WORD.findall(key), strict=True))
    changed = [pair for pair in words if pair[0] != pair[1]]
    if not changed or not all(_is_symbol(*pair) for pair in changed):
        return Likeness.OTHER_FORM
    if answer[1:] == key[1:] and not _GENOTYPE.fullmatch(key):  # as a phone capitalises
        return Likeness.OTHER_FORM if len(words) > 1 else Likeness.AMBIGUOUS
    return Likeness.LOOKALIKE


def _is_symbol(one: str, other: str) -> bool:
    """Whether two spellings are those of a unit, a formula or a genotype, and not of a word."""
    usual = (word in (word.lower(), word.upper(), word.capitalize()) for word in (one, other))
    return len(one) <= 2 or not all(usual) or bool(_GENOTYPE.fullmatch(one))
