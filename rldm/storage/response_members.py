"""Responses as members of a .rldm file. All text is in JSON, so the CSV holds only numbers."""

import io
import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from rldm.memory import remembered
from rldm.model.responses import Answer, Given, Responses, Roster, Scoring, require_size
from rldm.storage.values import as_json, checked, texts

BLANK = "-inf"  # a question asked and left blank; "inf" is a tick, and "nan" no mark at all


def _csv(matrix: np.typing.NDArray[Any]) -> bytes:
    codes, distinct = pd.factorize(matrix.ravel(), use_na_sentinel=False)
    texts = np.array([str(value).removesuffix(".0") for value in distinct], dtype=object)
    return "".join(",".join(texts[row]) + "\n" for row in codes.reshape(matrix.shape)).encode()


def _matrix(content: bytes, shape: tuple[int, int], dtype: type) -> np.typing.NDArray[Any]:
    if not shape[1]:  # as in a copy with codes, of a quiz with no question tagged
        return np.zeros(shape, dtype)
    return np.loadtxt(
        io.BytesIO(content.strip() or b"no rows"), dtype, delimiter=",", ndmin=2
    ).reshape(shape)


@remembered  # work is saved after every edit, and most leave the responses as they were
def responses_members(responses: Responses) -> dict[str, bytes]:
    given = responses.given
    about = asdict(responses.roster) | {
        "questions": responses.questions,
        "full_marks": [None if np.isnan(full) else full for full in responses.full],
        "scoring": asdict(responses.scoring),
        "source": responses.source,
        "answers": {name: {"texts": each.answers, "key": each.key} for name, each in given.items()},
    }
    marks = np.where(responses.blank, np.float32(BLANK), responses.marks)
    members = {"responses.json": as_json(about), "marks.csv": _csv(marks)}
    if given:
        members["answers.csv"] = _csv(np.column_stack([each.choice for each in given.values()]))
    return members


def responses_from(read: Callable[[str], bytes], version: int) -> Responses:
    about = json.loads(read("responses.json"))

    groups = {name: texts(own) for name, own in about["groups"].items()} if version > 3 else {}
    roster = Roster(texts(about["ids"]), texts(about["names"]), texts(about["cohorts"]), groups)
    questions, given = texts(about["questions"]), {}
    require_size(len(roster), len(questions), "The saved quiz")
    marks = _matrix(read("marks.csv"), (len(roster), len(questions)), np.float32)
    if answers := about["answers"]:
        choices = _matrix(read("answers.csv"), (len(roster), len(answers)), np.intp)
        for (question, each), choice in zip(answers.items(), choices.T, strict=True):
            if question not in questions or not -1 <= choice.min() <= choice.max() < len(
                each["texts"]
            ):
                raise ValueError("an answer that is not listed")
            listed = each["texts"] if version > 2 else [Answer(text) for text in each["texts"]]
            distinct = tuple(Answer._make(texts(answer)) for answer in listed)
            given[question] = Given(choice, distinct, checked(each["key"], str))
    blank, full = marks == np.float32(BLANK), np.array(about["full_marks"], dtype=float)
    marks[blank] = np.nan
    if version == 1 and about["scoring"]["pass_mark"] == 1:  # which stood for "none set" too
        about["scoring"]["pass_mark"] = None
    scoring, source = Scoring(**about["scoring"]), checked(about["source"], str)
    return Responses(roster, questions, marks, full, blank, given, scoring, source)
