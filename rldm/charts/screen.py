"""The dashboard's Plotly figures. They are plain dicts, which cost a click least to build."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rldm.charts import palette
from rldm.charts.names import told_apart
from rldm.charts.profile import Spoke, outermost
from rldm.model.bank import ItemBank
from rldm.model.scale import Scale
from rldm.words import say

type Figure = dict[str, Any]
_GRID = "rgba(139,149,161,0.35)"
_CLEAR = "rgba(0,0,0,0)"


def label(text: str, width: int = 16, lines: int = 3) -> str:
    """A user's text as a wrapped label, escaped because Plotly reads labels as HTML."""
    wrapped = textwrap.wrap(text, width, max_lines=lines, placeholder="…")
    return "<br>".join(html.escape(line, quote=False) for line in wrapped)


def faded(colour: str, opacity: float) -> str:
    return f"rgba({','.join(str(int(colour[at : at + 2], 16)) for at in (1, 3, 5))},{opacity})"


def figure(traces: list[Figure], height: int, **layout: Any) -> Figure:
    base = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "dragmode": False,
    }
    return {"data": traces, "layout": base | layout}


def named_axis(names: Sequence[str], width: int = 16, **more: Any) -> Figure:
    """Positions with names, so that ids such as 007 stay text and long ones stay apart."""
    ticks = [label(name, width, 2) for name in names]
    every = -(-len(names) // 60)
    return {"tickvals": list(range(len(names)))[::every], "ticktext": ticks[::every], **more}


def radar(spokes: Sequence[Spoke], scale: Scale) -> Figure:
    ring = [*spokes, spokes[0]]
    angles = [360 * at / len(spokes) for at in range(len(spokes))]
    theta, top = [*angles, 0], outermost(spokes)

    def between(name: str, outer: list[int], inner: list[int], colour: str) -> Figure:
        return {
            "type": "scatterpolar",
            "name": name,
            "r": outer + inner[::-1],
            "theta": theta + theta[::-1],
            "mode": "lines",
            "line": {"width": 0},
            "fill": "toself",
            "fillcolor": colour,
            "hoverinfo": "skip",
        }

    _, level, low, high, hardest = map(list, zip(*ring, strict=True))
    traces = [
        between(
            say("report.key_untested"), [top] * len(ring), hardest, faded(palette.UNTESTED, 0.2)
        ),
        between(say("report.key_range"), high, low, faded(palette.BAND, 0.45)),
        {
            "type": "scatterpolar",
            "name": say("report.key_level"),
            "r": level,
            "theta": theta,
            "mode": "lines+markers",
            "line": {"color": palette.ACCENT, "width": 3},
            "marker": {"size": 9},
            "text": [
                f"{label(each.concept, 40)}: {label(scale.name(each.level), 40)}" for each in ring
            ],
            "hoverinfo": "text",
        },
    ]
    polar = {
        "bgcolor": _CLEAR,
        "gridshape": "linear",
        "radialaxis": {
            "range": [-1, top],
            "dtick": 1,
            "gridcolor": _GRID,
            "showline": False,
            "showticklabels": False,
            "ticks": "",
        },
        "angularaxis": {
            "type": "category",
            "categoryarray": [str(angle) for angle in angles],
            "tickvals": [str(angle) for angle in angles],
            "ticktext": [
                label(each.concept, 15 if at else 40, 3 if at else 2)
                for at, each in enumerate(spokes)
            ],
            "direction": "clockwise",
            "gridcolor": _GRID,
            "linecolor": _GRID,
        },
    }
    for trace in traces:
        trace["theta"] = [str(float(angle)) for angle in trace["theta"]]
    # The ladder's key stands beside the radar, and serves both.
    margin = {"l": 88, "r": 88, "t": 40, "b": 30}
    return figure(traces, 280, polar=polar, showlegend=False, margin=margin)


def slip_and_guess(rates: pd.DataFrame) -> Figure:
    """The paper's line chart, from the table that `item_rates` gives."""
    traces = [
        {
            "type": "scatter",
            "name": name.title(),
            "x": (np.arange(len(rates)) + shift).tolist(),
            "y": rates[name].tolist(),
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash},
            "marker": {"symbol": symbol, "size": 8},
            "error_y": {
                "array": (rates[f"{name}_high"] - rates[name]).tolist(),
                "arrayminus": (rates[name] - rates[f"{name}_low"]).tolist(),
                "color": faded(colour, 0.4),
                "width": 0,
            },
            "text": [label(item, 40) for item in rates["item"]],
            "hovertemplate": "%{text}: %{y:.0%}",
        }
        for name, colour, dash, symbol, shift in (
            ("slip", palette.SLIP, "solid", "circle", -0.08),
            ("guess", palette.GUESS, "dot", "diamond", 0.08),
        )
    ]
    yaxis = {"tickformat": ".0%", "rangemode": "tozero"}
    names = [html.escape(each, quote=False) for each in told_apart(rates["item"].tolist())]
    fits = sum(len(each) + 2 for each in names) < 80
    xaxis = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "tickangle": 0 if fits else -90,
        "ticklabeloverflow": "allow",
        "zeroline": False,
        "range": [-0.6, len(rates) - 0.4],
    }
    return figure(traces, 400, xaxis=xaxis, yaxis=yaxis)


def heat_map(bank: ItemBank) -> Figure:
    """The EKC tensor: the level that each item needs on each concept."""
    top = len(bank.scale.levels)
    stops = [
        [(level - 1 + edge) / top, palette.level_colour(bank.scale, level).fill]
        for level in range(1, top + 1)
        for edge in (0, 1)
    ]
    levels = bank.required.T.tolist()
    trace = {
        "type": "heatmap",
        "z": [[level or None for level in row] for row in levels],
        "text": [[str(level or "") for level in row] for row in levels],
        "texttemplate": "%{text}" if len(bank) <= 60 else "",
        "hovertext": [
            [
                f"{label(item)}: {label(bank.scale.name(level))}"
                for item, level in zip(bank.ids, row, strict=True)
            ]
            for row in levels
        ],
        "hoverinfo": "text",
        "hoverongaps": False,
        "colorscale": stops,
        "zmin": 0.5,
        "zmax": top + 0.5,
        "xgap": 2 if len(bank) <= 100 else 0,
        "ygap": 2,
        "colorbar": {
            "tickvals": list(range(1, top + 1)),
            "ticktext": [f"{at} {label(name)}" for at, name in enumerate(bank.scale.names) if at],
            "thickness": 12,
        },
    }
    return figure(
        [trace],
        max(240, 110 + 36 * len(bank.concepts)),
        xaxis=named_axis(bank.ids, showgrid=False, zeroline=False),
        yaxis=named_axis(bank.concepts, 24, autorange="reversed", showgrid=False, zeroline=False),
    )


def against_truth(
    series: dict[str, tuple[Any, Any]], x_title: str, y_title: str, names: Sequence[str] = ()
) -> Figure:
    """Points that should lie on the diagonal."""
    highest = max(float(np.nanmax(values)) for pair in series.values() for values in pair)
    ends = [0, min(1.0, highest + 0.05)]
    diagonal = {"type": "scatter", "x": ends, "y": ends, "mode": "lines", "showlegend": False}
    traces: list[Figure] = [diagonal | {"line": {"color": _GRID}, "hoverinfo": "skip"}]
    styles = (palette.GUESS, "diamond"), (palette.SLIP, "circle")
    for (name, (x, y)), (colour, symbol) in zip(series.items(), styles, strict=False):
        points = {
            "type": "scatter",
            "name": name,
            "x": list(x),
            "y": list(y),
            "mode": "markers",
            "text": [*map(label, names)],
        }
        traces.append(
            points | {"marker": {"color": colour, "symbol": symbol, "size": 8, "opacity": 0.8}}
        )
    axes = ({"title": {"text": title}, "tickformat": ".0%"} for title in (x_title, y_title))
    return figure(
        traces, 360, showlegend=len(series) > 1, **dict(zip(("xaxis", "yaxis"), axes, strict=True))
    )
