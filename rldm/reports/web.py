"""HTML through Jinja2: whole self-contained reports, and the parts that the dashboard shows."""

import base64
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rldm.charts import printed as charts
from rldm.charts.over_time import drawn
from rldm.reports.cohort import CohortReport
from rldm.reports.learner import LearnerReport
from rldm.words import book


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rldm.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["words"] = book("sentences")["report"]
    environment.filters["picture"] = lambda track: _image(drawn(track))
    return environment


@cache
def style_sheet() -> str:
    return _environment().get_template("parts.css").render()


@cache
def _parts() -> object:
    """On a page, their titles stand right under its own."""
    return _environment().get_template("parts.html").make_module({"h": "h2"})


def part(name: str, *values: Any, **options: Any) -> str:
    """One macro of parts.html."""
    return str(getattr(_parts(), name)(*values, **options))


def _image(svg: str) -> str:
    """As an image, an SVG keeps its styles to itself and can run nothing."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def document(
    learners: Iterable[LearnerReport],
    title: str,
    cohort: CohortReport | None = None,
    rates_chart: str = "",
    anchors: Sequence[int] = (),
) -> bytes:
    """Learners' reports, after the class's if there is one. The grid links to their `anchors`."""
    radar = cache(lambda spokes: _image(charts.radar(spokes)) if spokes else "")
    page = (
        _environment()
        .get_template("report.html")
        .render(
            title=title or "rldm",
            cohort=cohort,
            rates=_image(rates_chart),
            learners=[(report, radar(report.spokes)) for report in learners],
            anchors=anchors,
            h="h3",
        )
    )
    return page.encode()
