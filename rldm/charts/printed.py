"""The reports' pygal figures, as SVG that stands alone."""

import math
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pygal
from pygal.etree import etree
from pygal.style import Style

from rldm.charts import palette
from rldm.charts.names import told_apart
from rldm.charts.profile import Spoke, outermost
from rldm.words import say

FONTS = "Noto Sans", "Segoe UI", "Helvetica Neue", "Arial", "DejaVu Sans"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_INK, _RULE = "#14202b", "#c5cbd3"


def _chart(kind: Any, colours: Sequence[str], css: str, **settings: Any) -> Any:
    """Without pygal's remote script, or its style sheets, which cost more than the drawing."""
    fonts = ", ".join(f"'{font}'" for font in FONTS)
    sheet = (
        f"text{{font-family:{fonts},sans-serif;font-size:12px;fill:{_INK}}}"
        f".background{{fill:none}}.axis path{{fill:none;stroke:{_RULE}}}"
        ".tooltip,.axis .line.hidden{display:none}.line{fill:none}"
    )
    style = Style(
        font_family=f"{fonts},sans-serif",
        colors=colours,
        label_font_size=12,
        major_label_font_size=12,
        legend_font_size=12,
    )
    return kind(js=[], css=[f"inline:{sheet}{css}"], style=style, no_prefix=True, **settings)


def _svg(chart: Any) -> str:
    return str(chart.render(is_unicode=True, disable_xml_declaration=True))


def shortened(text: str, width: int, lines: int = 1) -> list[str]:
    return textwrap.wrap(_NOT_XML.sub(" ", text), width, max_lines=lines, placeholder="…")


def radar(spokes: Sequence[Spoke]) -> str:
    """A learner's profile as SVG. Levels are drawn one ring out, so that 0 is not the centre."""
    ordered = [spokes[0], *spokes[:0:-1]]  # pygal runs anticlockwise
    top = outermost(spokes)
    chart = _chart(
        pygal.Radar,
        [palette.ACCENT],
        f".series .line{{stroke:{palette.ACCENT};stroke-width:2.5}}.dot{{fill:{palette.ACCENT}}}"
        ".axis.y text{font-size:9px;fill:#47515c}.concept{text-anchor:middle}",
        width=300,
        height=280,
        margin=0,
        margin_top=16,
        margin_bottom=16,
        range=(0, top + 1),
        show_legend=False,
        dots_size=3.5,
    )
    chart.x_labels = [""] * len(ordered)
    chart.y_labels = [{"value": level + 1, "label": ""} for level in range(top + 1)]
    chart.add("", [each.level + 1 for each in ordered])

    def point(at: int, level: float) -> tuple[float, float]:
        x, y = chart.view((level + 1, math.pi / 2 + 2 * math.pi * at / len(ordered)))
        return round(x, 1), round(y, 1)

    def ring(levels: list[int]) -> str:
        return "M" + "L".join("{} {}".format(*point(*each)) for each in enumerate(levels)) + "Z"

    def draw(root: Any) -> Any:
        """pygal has no band, and turns its labels along the spokes: both are drawn here."""
        plot, overlay = chart.nodes["plot"], chart.nodes["overlay"]
        _, _, low, high, hardest = map(list, zip(*ordered, strict=True))
        for outer, inner, colour, opacity in (
            (high, low, palette.BAND, "0.5"),
            ([top] * len(ordered), hardest, palette.UNTESTED, "0.2"),
        ):
            shape = {"d": ring(outer) + ring(inner), "fill": colour, "fill-opacity": opacity}
            plot.insert(1, etree.Element("path", shape | {"fill-rule": "evenodd"}))
        for at, each in enumerate(ordered):
            (x, y), (centre_x, centre_y) = point(at, top * 1.08 + 0.2), point(0, -1)
            lines = shortened(
                each.concept, 14 if abs(x - centre_x) > 5 else 30, 3 if abs(x - centre_x) > 5 else 2
            )
            anchor = "middle" if abs(x - centre_x) <= 5 else "start" if x > centre_x else "end"
            rise = (
                (len(lines) - 1)
                * 13
                * (0.5 - 0.5 * (y - centre_y) / math.hypot(x - centre_x, y - centre_y))
            )
            _text(overlay, x, y + 4 - rise + (y - centre_y) / 30, lines, f"text-anchor:{anchor}")
        root.set("viewBox", "-100 -14 500 308")
        return root

    chart.add_xml_filter(draw)
    return _svg(chart)


def _text(parent: Any, x: float, y: float, lines: list[str], style: str) -> None:
    for number, line in enumerate(lines):
        place = {"x": f"{x:.1f}", "y": f"{y + 13 * number:.1f}", "style": style}
        etree.SubElement(parent, "text", place).text = line


def slip_and_guess(rates: pd.DataFrame) -> str:
    """The paper's line chart, with each rate's interval, from the table of `item_rates`."""
    css = "".join(
        f".color-{at}{{stroke:{colour};fill:{colour}}}.color-{at} .line{{stroke-width:1.8;{dash}}}"
        for at, (colour, dash) in enumerate(
            [(palette.SLIP, ""), (palette.GUESS, "stroke-dasharray:5 3")]
        )
    )
    css += (
        ".axis.y text{text-anchor:end}.axis.x path{stroke:none}.ci{opacity:.45;fill:none}.legend "
        "text{stroke:none}"
    )
    highest = rates[["slip", "guess", "slip_high", "guess_high"]].max().max()
    chart = _chart(
        pygal.Line,
        [palette.SLIP, palette.GUESS],
        css,
        width=max(760, 13 * len(rates)),
        height=320,
        margin=12,
        x_label_rotation=90,
        truncate_label=-1,
        dots_size=2.5,
        value_formatter=lambda value: f"{value:.0%}",
    )
    chart.x_labels = [_NOT_XML.sub(" ", each) for each in told_apart(rates["item"].tolist())]
    chart.y_labels = [step / 10 for step in range(math.ceil(highest * 10) + 1)]
    for name in "slip", "guess":
        columns = rates[[name, f"{name}_low", f"{name}_high"]].itertuples(index=False)
        points = [
            None
            if math.isnan(rate)
            else rate
            if math.isnan(low)
            else {"value": rate, "ci": {"low": low, "high": high}}
            for rate, low, high in columns
        ]
        chart.add(say(f"report.{name}"), points)
    return _svg(chart)
