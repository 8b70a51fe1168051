"""One whole fit: estimate the parameters, and score every answer pattern."""

from rldm.engine import cores
from rldm.engine.course_fit import fit_course
from rldm.engine.dina_fit import fit_dina, score_sharp
from rldm.engine.fitted import Fit, Parameters
from rldm.engine.ladder_fit import fit_ladder
from rldm.engine.methods import STANDARD, Method
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.motion import Motion
from rldm.engine.records import Dina, Problem
from rldm.progress import Progress, silent


def fit(
    problem: Problem,
    method: Method = STANDARD,
    *,
    seed: int = 0,
    known: Parameters | None = None,
    motion: Motion | None = None,
    learn_population: bool = False,
    budget: int | None = None,
    progress: Progress = silent,
) -> Fit:
    """Fit `method` to `problem`.

    With `known` parameters the items are not estimated, and nor is the population unless
    `learn_population`. How a course moved is learnt unless its `motion` is given too. A `budget` of
    classes overrides the usual choice of exact or sampled.
    """
    with cores.serial_blas():
        if method.model != "ladder":
            assert not isinstance(known, Ladder)
            return fit_dina(problem, method, seed, known, learn_population, budget, progress)
        assert not isinstance(known, Dina)
        if problem.schedule:
            return fit_course(problem, seed, known, motion, learn_population, progress)
        if known is not None and known.is_sharp and not learn_population:
            return score_sharp(problem, known, seed, budget, progress)
        return fit_ladder(problem, seed, known, learn_population, progress)
