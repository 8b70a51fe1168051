"""Scores as a mark book has them."""

import numpy as np
import pandas as pd

from rldm.analysis.answers.scores import by_concept, by_quiz
from rldm.analysis.teaching.course_view import Named
from rldm.engine.arrays import Ints
from rldm.readers.results.addresses import is_key
from rldm.sentences.course import quiz_name
from rldm.words import say


def mark_book(view: Named, rows: Ints) -> pd.DataFrame:
    """A row for each learner: their marks in each quiz, and their percent on each concept."""
    course = view.course
    ids = [
        "" if view.hide_names or is_key(id_) or id_ == label else id_
        for id_, label in zip(view.roster.ids, view.labels, strict=True)
    ]
    about = {"Learner": view.labels, "Id": ids, "Class": view.roster.cohorts}
    columns = [(name, np.array(own, dtype=object)) for name, own in about.items() if any(own)]
    for at, (marks, full) in by_quiz(course).items():
        name = quiz_name(course, at, view.hide_names, dated=False)
        name = name if len(course.quizzes) > 1 else say("answers.marks")
        if np.nanmin(full) == np.nanmax(full):
            columns.append((say("answers.out_of", quiz=name, full=f"{np.nanmax(full):g}"), marks))
        else:
            columns += [(name, marks), (say("answers.own_total", quiz=name), full)]
    scores = by_concept(course)
    percents = (100 * scores.marks / np.where(scores.out_of, scores.out_of, np.nan)).round()
    names = (f"{part or say('answers.overall')} %" for part in scores.parts)
    columns += zip(names, percents.T, strict=True)
    return pd.concat([pd.Series(own[rows], name=name) for name, own in columns], axis=1)
