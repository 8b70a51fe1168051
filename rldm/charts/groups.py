"""The figures of the Groups page."""

from collections.abc import Mapping, Sequence

from rldm.analysis.groups.fairness import Picture
from rldm.analysis.groups.shares import Interval
from rldm.charts import palette
from rldm.charts.screen import Figure, faded, figure, label, named_axis

COLOURS = palette.ACCENT, palette.SLIP, "#7b5ea7", "#2e8b57", "#b8860b", "#6b7480"
SYMBOLS = "circle", "diamond", "square", "triangle-up", "x", "star"
_SHARES = {"tickformat": ".0%", "range": [0, 1.02]}


def _line(at: int, name: str, shares: Sequence[float], shift: float = 0) -> Figure:
    return {
        "type": "scatter",
        "name": label(name, 40, 1),
        "x": [place + shift for place in range(len(shares))],
        "y": shares,
        "mode": "lines+markers",
        "line": {"color": COLOURS[at]},
        "marker": {"symbol": SYMBOLS[at], "size": 9},
        "hovertemplate": "%{y:.0%}",
    }


def over_time(dates: Sequence[str], groups: Mapping[str, Interval]) -> Figure:
    """As many groups as there are colours."""
    traces = [
        _line(at, name, own.value.tolist(), 0.05 * (at - (len(groups) - 1) / 2))
        | {
            "error_y": {
                "array": (own.high - own.value).tolist(),
                "arrayminus": (own.value - own.low).tolist(),
                "color": faded(COLOURS[at], 0.35),
                "width": 0,
            }
        }
        for at, (name, own) in enumerate(groups.items())
    ]
    return figure(
        traces, 340, xaxis=named_axis(dates, zeroline=False), yaxis=_SHARES, showlegend=True
    )


def matched(picture: Picture, group: str) -> Figure:
    """A question's share right, for a group and for others with the same scores."""
    traces = [
        _line(0, "Others with the same scores", picture.others.tolist()),
        _line(1, group, picture.group.tolist()),
    ]
    bands = named_axis(
        ["Lower scores", "Middle", "Higher scores"], zeroline=False, range=[-0.3, 2.3]
    )
    return figure(traces, 230, xaxis=bands, yaxis=_SHARES)
