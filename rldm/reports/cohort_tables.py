"""A class's results as tables for a spreadsheet."""

import numpy as np
import pandas as pd

from rldm.analysis.change.growth import Growth
from rldm.analysis.teaching.next_steps import groups
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.progress import Progress, part_of
from rldm.reports.cohort import grid
from rldm.reports.mark_book import mark_book
from rldm.reports.table_files import workbook_bytes
from rldm.reports.tables import progress_table
from rldm.sentences.cohort import group_title
from rldm.sentences.learner import (
    quiz_sentence,
)


def cohort_tables(
    view: TeacherView, rows: Ints, progress: Progress
) -> tuple[dict[str, pd.DataFrame], dict[str, tuple[str, str]]]:
    """The tables by name, and the colours of the words in them."""
    ids = view.labels if view.hide_names else view.roster.ids
    about = {row: [view.labels[row], ids[row], view.roster.cohorts[row]] for row in rows.tolist()}
    who, tables = ["Learner", "Id", "Class"], {}
    fills: dict[str, tuple[str, str]] = {}
    for name, by_target in ("Levels", False), ("Targets", True):
        concepts, found, _ = grid(
            view, rows, by_target, part_of(progress, 0.3 * by_target, 0.3 + 0.3 * by_target)
        )
        headings = [
            f"{concept} ({target})" if by_target and target else concept
            for concept, target in concepts
        ]
        cells = [about[row.learner] + [cell.word for cell in row.cells] for row in found]
        tables[name] = pd.DataFrame(cells, columns=who + headings)
        fills |= {cell.word: (cell.fill, cell.ink) for row in found for cell in row.cells}
    details = []
    for at, concept in enumerate(view.concepts):
        right, answered = (
            each[:, at].sum(axis=1).round(1).tolist()
            for each in (view.diagnosis.won_at, view.diagnosis.answered_at)
        )
        group_of = {
            row: group_title(view.scale, each)
            for each in groups(view, rows, at)
            for row in each.learners.tolist()
        }
        for row in about:
            judgement = view.judgements.get((row, at))
            judged = [view.scale.name(judgement.level), judgement.note] if judgement else ["", ""]
            shown = quiz_sentence(view, row, at), right[row], answered[row]
            details.append([*about[row], concept, *shown, *judged, group_of.get(row, "")])
    more = [
        "Concept",
        "The quiz shows",
        "Right",
        "Answered",
        "Teacher's judgement",
        "Note",
        "Group",
    ]
    tables["Details"] = pd.DataFrame(details, columns=who + more)
    tables["Scores"] = mark_book(view, rows)
    if comments := [[*about[row], text] for row in about if (text := view.comment(row))]:
        tables["Comments"] = pd.DataFrame(comments, columns=[*who, "Comment"])
    return tables, fills


def cohort_workbook(
    view: TeacherView, rows: Ints, items: pd.DataFrame, progress: Progress
) -> bytes:
    tables, fills = cohort_tables(view, rows, progress)
    questions = items.rename(columns=lambda name: name.replace("_", " ").capitalize())
    return workbook_bytes(tables | {"Questions": questions}, fills)


def progress_sheet(growth: Growth, rows: Ints) -> pd.DataFrame:
    """`progress_table` for a teacher: these learners, with names for them and for the levels."""
    view, table = growth.view, progress_table(growth)
    order = pd.Series(range(len(rows)), [view.roster.ids[row] for row in rows])
    table = table[table["learner"].isin(order.index)]
    table = table.sort_values("learner", key=lambda ids: ids.map(order), kind="stable")
    own, names = table["learner"].map(view.roster.row).to_numpy(), np.array(view.scale.names)
    columns = {
        "Learner": np.array(view.labels)[own],
        "Class": np.array(view.roster.cohorts)[own],
        "Concept": table["concept"],
    }
    for when in "before", "now":
        level, low, high = (
            names[table[f"{part}_{when}"].clip(upper=len(names) - 1)]
            for part in ("level", "low", "high")
        )
        columns |= {f"Level {when}": level, f"At least, {when}": low, f"At most, {when}": high}
    return pd.DataFrame(columns | {"Change": table["change"]})
