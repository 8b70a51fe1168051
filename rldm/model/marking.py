"""Marking one question's answers: which key counts, and which answers meet it."""

import numpy as np

from rldm.engine.arrays import Bools
from rldm.errors import RldmError
from rldm.model.bank import Item
from rldm.model.keys import differ, is_right, is_truth, letters
from rldm.model.responses import Answer, Responses


def key_in_use(item: Item, responses: Responses, answer: Answer = Answer("")) -> str:
    """For this answer, or else for the question. The bank's one key serves no single version."""
    given = responses.given.get(item.question)
    own, banks = answer.key or (given.key if given else ""), "" if answer.version else item.key
    return (own or banks) if responses.scoring.key_from == "file" else (banks or own)


def right_answers(item: Item, responses: Responses) -> Bools:
    """For each of the distinct answers given."""
    answers = responses.given[item.question].answers
    right = [is_right(each.text, key_in_use(item, responses, each)) for each in answers]
    return np.array(right, dtype=bool)


def check_key(item: Item, responses: Responses, right: Bools) -> list[str]:
    """Refuse a key that cannot mark these answers. Returns notes on one that is only doubtful."""
    given, where, notes = responses.given[item.question], f"{responses.source}: {item.question}", []
    if unkeyed := [each for each in given.answers if not key_in_use(item, responses, each)]:
        raise RldmError(
            f'{where} holds answers, such as "{unkeyed[0].text}", and no marks. Neither the file '
            'nor the bank has its key. Give the right answer in the bank\'s "key" column, or '
            "export the marks."
        )
    if given.answers and not right.any():
        counts = given.counts()
        common = given.answers[counts.argmax()]
        key = key_in_use(item, responses, common)
        in_letters = [letters(text) is not None or text == "*" for text, *_ in given.answers]
        lettered = counts[in_letters].sum() * 2 > counts.sum()
        if (letters(key) is not None) != lettered and not (is_truth(key) and is_truth(common.text)):
            raise RldmError(
                f'{where} has the key "{key}", but answers such as "{common.text}". A letter and '
                "an answer in words cannot be compared, so all would be marked wrong. Write the "
                "key as the answers are written, or export the marks."
            )
        notes.append(f'Nobody gave the key of {item.question}, "{key}". Check the key.')
    if given.answers and differ(given.key, item.key):
        notes.append(
            f'The keys of {item.question} disagree: "{given.key}" in the file and "{item.key}" in '
            f"the bank. The {responses.scoring.key_from}'s is used."
        )
    return notes
