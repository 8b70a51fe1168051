"""One learner on one concept over a course, as a small SVG that stands alone."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from rldm.analysis.change.lines import lines_of
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import palette
from rldm.charts.printed import FONTS, shortened
from rldm.engine.arrays import Ints
from rldm.memory import remembered
from rldm.sentences.course import occasion_name
from rldm.sentences.learner import level_name

WIDTH, HEIGHT = 250, 160
LEFT, RIGHT, TOP, BOTTOM = 94, 244, 26, 138  # of the plot


class Point(NamedTuple):
    time: float  # from 0 to 1
    level: int
    low: int
    high: int
    answered: bool


class Track(NamedTuple):
    concept: str
    points: tuple[Point, ...]
    judged: tuple[float, int] | None  # when the teacher set a level, and which
    levels: tuple[str, ...]
    ends: tuple[str, str]


@remembered
def _ranges(view: TeacherView) -> Ints:
    """(learners, concepts, occasions, 3): level, low and high, up to the hardest question."""
    diagnosis, lines, every = view.diagnosis, lines_of(view), []
    for occasion in range(len(view.occasions)):
        level, low, high, _ = lines.on(occasion)
        floor = diagnosis.bands.floor_of[np.arange(len(view.concepts)), level]
        every.append(np.array([np.where(level < 0, level, floor), low, high], dtype=np.int8))
    return np.minimum(every, diagnosis.hardest.astype(np.int8)).transpose(2, 3, 0, 1)


def tracks(view: TeacherView, learner: int) -> list[Track]:
    """One for each concept that the learner has answered on; none on a single date."""
    diagnosis, last = view.diagnosis, len(view.occasions) - 1
    if not last:
        return []
    times, found = (diagnosis.askings.weeks / view.occasions[-1].week).tolist(), []
    ends = occasion_name(view, 0, "short"), occasion_name(view, last, "short")
    judged = view.level[learner, view.judged[learner]]
    top = max(diagnosis.required.max(), judged.max(initial=0))
    names = tuple(level_name(view.scale, level) for level in range(top + 1))
    for concept in np.flatnonzero(diagnosis.assessed[learner]).tolist():
        ranges = _ranges(view)[learner, concept].tolist()
        answered = diagnosis.answered_on[:, learner, concept].tolist()
        own = zip(times, ranges, answered, strict=True)
        points = tuple(
            Point(time, mid, low, high, dot) for time, (mid, low, high), dot in own if mid >= 0
        )
        star = None
        if judgement := view.judgements.get((learner, concept)):
            dates = [
                each.date and judgement.date and each.date > judgement.date
                for each in view.occasions
            ]
            star = times[max(dates.index(True) - 1, 0) if True in dates else last], judgement.level
        found.append(Track(view.concepts[concept], points, star, names, ends))
    return found


def drawn(track: Track) -> str:
    """The band of possible levels, a line through the likeliest, and a dot for each quiz."""
    step = (BOTTOM - TOP) / len(track.levels)

    def place(time: float, level: float) -> tuple[float, float]:
        return round(LEFT + 8 + time * (RIGHT - LEFT - 16), 1), round(
            BOTTOM - (level + 0.5) * step, 1
        )

    def add(tag: str, text: str | None = None, **own: object) -> None:
        SubElement(svg, tag, {k.replace("_", "-"): str(v) for k, v in own.items()}).text = text

    def joined(corners: list[tuple[float, float]]) -> str:
        return " ".join("{},{}".format(*place(*each)) for each in corners)

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {HEIGHT}")
    svg.attrib |= {"font-family": ",".join([*FONTS, "sans-serif"]), "font-size": "12.5"}
    add("rect", width=WIDTH, height=HEIGHT, rx=6, fill="#fff")
    add("text", "".join(shortened(track.concept, 30)), x=6, y=16, font_size=14, font_weight="bold")
    for level, name in enumerate(track.levels):
        y = place(0, level)[1]
        add("line", x1=LEFT, x2=RIGHT, y1=y, y2=y, stroke="#dde1e6")
        add(
            "text",
            "".join(shortened(name, 14)),
            x=LEFT - 4,
            y=y + 4,
            text_anchor="end",
            fill="#47515c",
        )
    first, *_, last = (*track.points, track.points[-1])
    edged = (
        first._replace(time=first.time - 0.05),
        *track.points,
        last._replace(time=last.time + 0.05),
    )
    upper, lower = [(p.time, p.high + 0.4) for p in edged], [(p.time, p.low - 0.4) for p in edged]
    add("polygon", points=joined(upper + lower[::-1]), fill=palette.BAND, fill_opacity=0.35)
    line = joined([(each.time, each.level) for each in track.points])
    add("polyline", points=line, fill="none", stroke=palette.ACCENT, stroke_width=2)
    for each in track.points:
        if each.answered:
            x, y = place(each.time, each.level)
            add("circle", cx=x, cy=y, r=3 if len(track.points) < 16 else 2, fill=palette.ACCENT)
    if track.judged:
        x, y = place(*track.judged)
        add("text", "★", x=x, y=y + 5, font_size=15, text_anchor="middle")
    for name, x, anchor in zip(track.ends, (LEFT, RIGHT), ("start", "end"), strict=True):
        add(
            "text",
            "".join(shortened(name, 14)),
            x=x,
            y=BOTTOM + 15,
            text_anchor=anchor,
            fill="#47515c",
        )
    return tostring(svg, encoding="unicode")
