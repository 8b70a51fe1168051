"""Follow-up sheets to print, and the sheet on which they are marked."""

from collections.abc import Mapping

import pandas as pd

from rldm.analysis.teaching.teacher_view import Classroom
from rldm.model.bank import Item
from rldm.reports import pdf
from rldm.words import say

Picks = Mapping[int, list[Item]]


def sheets_pdf(
    room: Classroom, picks: Picks, together: bool = False, paper: pdf.Paper = "a4"
) -> bytes:
    """A sheet shows no level and no key. One for a group names nobody."""
    titles = (
        [say("follow_up.together")]
        if together
        else [say("follow_up.title", name=room.labels[row]) for row in picks]
    )
    sheets = [
        {"title": title, "questions": [(item.id, item.text) for item in items]}
        for title, items in zip(titles, picks.values(), strict=False)
    ]
    name = say("follow_up.name") if together else ""
    return pdf.compiled(
        "follow_up", paper, sheets=sheets, subtitle=room.assessment.title, name=name
    )


def marking_sheet(room: Classroom, picks: Picks) -> pd.DataFrame:
    """A row for each question asked. It reads back as results."""
    roster = room.roster
    rows = [
        (roster.ids[row], roster.names[row], item.id, item.key, "")
        for row, items in picks.items()
        for item in items
    ]
    return pd.DataFrame(rows, columns=["learner", "name", "item", "key", "correct"])
