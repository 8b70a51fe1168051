"""A ladder's fit as plain arrays and back, so that it can be kept and not found again."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rldm.engine.course_fit import CourseFit
from rldm.engine.fitted import Estimation, Parameters
from rldm.engine.inference.marginals import Marginals
from rldm.engine.ladder_fit import Estimated, LadderFit
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.motion import Motion
from rldm.engine.models.needs import Needs
from rldm.engine.patterns import find_patterns
from rldm.engine.records import Dina, Problem

type Arrays = Mapping[str, NDArray[Any]]
_DRAWN = [each.name for each in fields(Ladder) if each.name != "needs"]


def as_arrays(fit: LadderFit) -> Arrays:
    """All that does not follow at once from the problem."""
    parts = {
        "parameters": (fit.parameters, _DRAWN),
        "intervals": (fit.interval_draws, _DRAWN),
        "motion": (fit.motion if isinstance(fit, CourseFit) else None, Motion._fields),
        "scored": (fit.scored, Marginals._fields),
        "estimation": (fit.estimation, Estimation._fields),
    }
    return {
        f"{part}.{name}": np.asarray(getattr(value, name))
        for part, (value, names) in parts.items()
        if value is not None
        for name in names
    }


def from_arrays(arrays: Arrays, problem: Problem, known: Parameters | None) -> LadderFit:
    """The fit of this very problem, with these `known` parameters."""

    def part(name: str) -> dict[str, Any]:
        return {key.split(".")[1]: arrays[key] for key in arrays if key.startswith(f"{name}.")}

    assert not isinstance(known, Dina)
    needs, patterns = Needs(problem.required), find_patterns(problem.answers, problem.credit)
    estimated = Estimated(
        Ladder(needs, **part("parameters")),
        Estimation(**{name: value.item() for name, value in part("estimation").items()}),
        Ladder(needs, **drawn) if (drawn := part("intervals")) else None,
    )
    common = problem, patterns, estimated, Marginals(**part("scored")), known
    if problem.schedule is None:
        return LadderFit.of(*common)
    return CourseFit.of(*common, schedule=problem.schedule, motion=Motion(**part("motion")))
