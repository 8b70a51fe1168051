"""Time and memory of `standard` as the test grows. Each size runs in a process of its own."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import rldm
from benchmarks.classrooms import six_level_test
from benchmarks.common import duration, frames, table, timed

SEED = 2027
SIZES = (
    (30, 24, 4),
    (30, 40, 12),
    (2000, 20, 5),
    (20_000, 20, 5),
    (2000, 60, 15),
    (20_000, 40, 8),
    (200_000, 40, 8),
)


def row(size: tuple[int, int, int]) -> list[str]:
    import resource  # not on Windows

    items, responses = frames(six_level_test(*size, SEED))
    seconds, result = timed(lambda: rldm.diagnose(items, responses))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    how = result.plan.inference + ("" if result.summary["converged"] else ", not converged")
    return ["{:,} × {} × {}".format(*size), how, duration(seconds), f"{megabytes:,.0f} MB"]


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        table(
            ["learners × items × concepts", "inference", "time", "peak memory"],
            pool.map(row, SIZES),
        )
