"""ZipGrade's formats, and other scanners' with the same shape. Questions are known by number."""

from collections import defaultdict

from rldm.model.text import bare
from rldm.readers.files.grid import Header, across
from rldm.readers.results.summary_columns import total_columns
from rldm.readers.results.table import Question, ResultsTable
from rldm.readers.results.versions import is_version_heading

# A heading's words, without its number and a leading Q.
_PARTS = {
    "answers": ("stu", "studentresponse", "studentanswer", "response", "options", "answer"),
    "keys": ("prikey", "key", "primaryanswer", "correctanswer"),
    "marks": ("points", "earnedpt", "pointsearned", "earnedpoints", "marks", "score"),
    "full": ("posspt", "pointspossible", "possiblepoints"),
}


def _table(
    layout: str, header: Header, parts: dict[str, dict[int, int]], used: set[int]
) -> ResultsTable:
    rows, marks = header.body, parts["marks"]
    cells = {part: across(header, rows, [own[n] for n in marks]) for part, own in parts.items()}
    versions = (at for at, name in enumerate(header.names) if is_version_heading(name))
    return ResultsTable(
        layout,
        header,
        rows,
        [Question(f"Q{number}", column, number=number) for number, column in marks.items()],
        cells["marks"],
        cells.get("answers"),
        cells.get("keys"),
        cells.get("full"),
        own_keys=True,
        no_id="0" * layout.startswith("ZipGrade"),
        version=next(versions, None),
        used=frozenset(used),
        totals=total_columns(header, used),
    )


def full(header: Header) -> ResultsTable | None:
    """For each question its answer, key and marks: "Stu1", "PriKey1", "#1 Points Earned"."""
    groups = defaultdict[str, dict[int, int]](dict)
    for column, match in header.matching(r"(\D{0,20}?)(\d{1,4})(\D{0,20})"):
        words = bare(match[1]).removeprefix("question").removeprefix("q") + bare(match[3])
        groups[words][int(match[2])] = column
    parts = {
        part: groups[word] for part, words in _PARTS.items() for word in words if word in groups
    }
    marks = parts.get("marks", {})
    parts = {part: own for part, own in parts.items() if own.keys() == marks.keys()}
    if not {"marks", "answers"} <= parts.keys():
        return None
    used = {at for own in groups.values() if own.keys() == marks.keys() for at in own.values()}
    is_zipgrade = "quizname" in header.names
    layout = "ZipGrade, full format" if is_zipgrade else "Answers and marks, by question number"
    return _table(layout, header, parts, used)


def standard(header: Header) -> ResultsTable | None:
    marks = {int(match[1]): column for column, match in header.matching(r"Q\s*(\d{1,4})")}
    if not marks or not {"quizname", "numquestions"} <= set(header.names):
        return None
    return _table("ZipGrade, standard format", header, {"marks": marks}, set(marks.values()))
