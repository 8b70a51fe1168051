"""Follow-up sheets to print, and the sheet on which they are marked."""

from collections.abc import Mapping

import pandas as pd

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.bank import Item
from rldm.model.handouts import PageSize
from rldm.reports import pdf
from rldm.reports.table_files import workbook_bytes
from rldm.sentences.course import shown_title
from rldm.words import say

type Picks = Mapping[int, list[Item]]


def worksheets_pdf(
    view: TeacherView, picks: Picks, together: bool = False, page_size: PageSize = "a4"
) -> bytes:
    """Follow-up questions to print, without levels or keys. A group's sheet names nobody."""
    titles = (
        [say("follow_up.together")]
        if together
        else [say("follow_up.title", name=view.labels[row]) for row in picks]
    )
    sheets = [
        {"title": title, "questions": [(item.id, item.text) for item in items]}
        for title, items in zip(titles, picks.values(), strict=False)
    ]
    name = say("follow_up.name") if together else ""
    return pdf.compiled(
        "follow_up", page_size, sheets=sheets, subtitle=shown_title(view), name=name
    )


def marking_sheet(view: TeacherView, picks: Picks) -> bytes:
    """A row for each question asked. It is a workbook, so that an id such as 007 stays text."""
    roster = view.roster
    rows = [
        (roster.ids[row], roster.names[row], item.id, item.key, item.points or 1, "")
        for row, items in picks.items()
        for item in items
    ]
    table = pd.DataFrame(rows, columns=["learner", "name", "item", "key", "out of", "correct"])
    return workbook_bytes({"Marks": table})
