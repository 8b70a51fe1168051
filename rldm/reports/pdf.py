"""PDFs through Typst. Data goes in as JSON and never as markup, so text stays text."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import typst

from rldm.charts import printed as charts
from rldm.charts.over_time import drawn
from rldm.model.handouts import PageSize
from rldm.reports.cohort import CohortReport
from rldm.reports.learner import LearnerReport
from rldm.words import book, listed, say

type Data = dict[str, Any]
TEMPLATES = Path(__file__).parent / "templates"
# What one run of Typst gets, which bounds its memory and lets progress be shown.
BATCH = 40  # learners' reports
GRID_CELLS = 2500
WORKERS = 2
REMEMBERED_RUNS = 10  # Typst keeps the work of that many, for the whole process


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def _run(template: str, page_size: PageSize, data: Data, **options: Any) -> bytes:
    given = _plain(data) | {
        "paper": "us-letter" if page_size == "letter" else "a4",
        "fonts": charts.FONTS,
        "words": book("sentences")["report"],
    }
    compiler = typst.Compiler(TEMPLATES / f"{template}.typ", TEMPLATES, font_paths=_fonts())
    try:
        document = compiler.compile(sys_inputs={"data": json.dumps(given)}, **options)
    finally:
        for _ in range(REMEMBERED_RUNS + 1):
            typst.Compiler(b"", font_paths=_fonts()).compile(format="svg")
    assert isinstance(document, bytes)
    return document


def compiled(template: str, page_size: PageSize, **data: Any) -> bytes:
    return _run(template, page_size, data)


def _side_by_side(run: Callable[[Data], bytes], parts: Iterable[Data]) -> Iterator[bytes]:
    """In order, and without making more parts than the workers can take."""
    with ThreadPoolExecutor(WORKERS) as pool:
        yield from pool.map(run, parts, buffersize=WORKERS)


def _joined(template: str, page_size: PageSize, parts: Iterator[Data]) -> bytes:
    if len(first := list(islice(parts, 2))) == 1:
        return _run(template, page_size, first[0])
    from pypdf import PdfWriter  # slow to load, and one class does not need it

    writer, joined = PdfWriter(), io.BytesIO()
    run = partial(_run, template, page_size, pdf_tags=False)  # joining would drop them
    for document in _side_by_side(run, chain(first, parts)):
        writer.append(io.BytesIO(document), import_outline=False)
        writer.reset_translation()
    writer.write(joined)
    return joined.getvalue()


def _batches(reports: Iterator[LearnerReport], size: int) -> Iterator[Data]:
    radar = lru_cache(lambda spokes: charts.radar(spokes) if spokes else "")
    while pages := [
        each._asdict() | {"spokes": radar(each.spokes), "tracks": list(map(drawn, each.tracks))}
        for each in islice(reports, size)
    ]:
        yield {"reports": pages}


def learners_pdf(reports: Iterator[LearnerReport], page_size: PageSize = "a4") -> bytes:
    """Each learner starts on a new page."""
    return _joined("learners", page_size, _batches(reports, BATCH))


def learner_pdfs(reports: Iterator[LearnerReport], page_size: PageSize = "a4") -> Iterator[bytes]:
    return _side_by_side(partial(_run, "learners", page_size), _batches(reports, 1))


def cohort_pdf(report: CohortReport, rates_chart: str, page_size: PageSize = "a4") -> bytes:
    rows, size = report.grid.rows, GRID_CELLS // len(report.grid.concepts)
    parts = (
        {
            "report": report._replace(grid=report.grid._replace(rows=rows[at : at + size])),
            "rates": rates_chart,
            "is_first": at == 0,
            "is_last": at + size >= len(rows),
        }
        for at in range(0, max(len(rows), 1), size)
    )
    return _joined("class", page_size, parts)


def font_warnings(texts: Iterable[str]) -> list[str]:
    """Which texts no font on this machine can print. PDF/A refuses a missing glyph, so it tells."""
    unusual = [text for text in dict.fromkeys(texts) if not text.isascii()]

    def missing(characters: list[str]) -> set[str]:
        try:
            _run("glyphs", "a4", {"characters": characters}, pdf_standards=["a-2b"])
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
