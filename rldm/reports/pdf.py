"""PDFs through Typst. Data goes in as JSON and never as markup, so text stays text."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import typst

from rldm.charts import printed as charts
from rldm.charts.over_time import drawn
from rldm.model.handouts import PageSize
from rldm.reports.cohort import CohortReport
from rldm.reports.learner import LearnerReport
from rldm.words import book, listed, say

TEMPLATES = Path(__file__).parent / "templates"
BATCH = 100  # learners in one run of Typst, which bounds memory and lets progress be shown


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def compiled(
    template: str, page_size: PageSize, standards: Sequence[Any] = (), **data: Any
) -> bytes:
    given = _plain(data) | {
        "paper": "us-letter" if page_size == "letter" else "a4",
        "fonts": charts.FONTS,
        "words": book("sentences")["report"],
    }
    compiler = typst.Compiler(TEMPLATES / f"{template}.typ", TEMPLATES, font_paths=_fonts())
    document = compiler.compile(sys_inputs={"data": json.dumps(given)}, pdf_standards=[*standards])
    assert isinstance(document, bytes)
    return document


def learners_pdf(reports: Iterator[LearnerReport], page_size: PageSize = "a4") -> bytes:
    """Each learner starts on a new page."""
    radar = cache(lambda spokes: charts.radar(spokes) if spokes else "")
    documents = []
    while pages := [
        each._asdict() | {"spokes": radar(each.spokes), "tracks": list(map(drawn, each.tracks))}
        for each in islice(reports, BATCH)
    ]:
        documents.append(compiled("learners", page_size, reports=pages))
    return documents[0] if len(documents) == 1 else _joined(documents)


def _joined(documents: list[bytes]) -> bytes:
    from pypdf import PdfWriter  # slow to load, and one class does not need it

    writer, joined = PdfWriter(), io.BytesIO()
    for document in documents:
        writer.append(io.BytesIO(document), import_outline=False)
    writer.write(joined)
    return joined.getvalue()


def cohort_pdf(report: CohortReport, rates_chart: str, page_size: PageSize = "a4") -> bytes:
    return compiled("class", page_size, report=report, rates=rates_chart)


def font_warnings(texts: Iterable[str]) -> list[str]:
    """Which texts no font on this machine can print. PDF/A refuses a missing glyph, so it tells."""
    unusual = [text for text in dict.fromkeys(texts) if not text.isascii()]

    def missing(characters: list[str]) -> set[str]:
        try:
            compiled("glyphs", "a4", ["a-2b"], characters=characters)
        except typst.TypstError:
            half = len(characters) // 2
            return (
                missing(characters[:half]) | missing(characters[half:]) if half else {*characters}
            )
        return set()

    characters = sorted(
        {each for text in unusual for each in text if each > "\u017f" and each.isprintable()}
    )
    lacking = missing(characters) if characters else set()
    affected = [f'"{text}"' for text in unusual if lacking.intersection(text)]
    return [say("report.missing_font", texts=listed(affected))] if affected else []
