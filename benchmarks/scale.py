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
    (300, 40, 8),
    (5000, 30, 6),
    (5000, 60, 12),
    (5000, 120, 24),
    (5000, 240, 48),
    (20_000, 60, 12),
    (80_000, 60, 12),
    (200_000, 40, 8),
)


def row(size: tuple[int, int, int]) -> list[str]:
    import resource  # not on Windows

    items, responses = frames(six_level_test(*size, SEED))
    seconds, result = timed(lambda: rldm.diagnose(items, responses))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    how = "yes" if result.summary["converged"] else "no"
    return ["{:,} × {} × {}".format(*size), how, duration(seconds), f"{megabytes:,.0f} MB"]


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        table(
            ["learners × items × concepts", "converged", "time", "peak memory"],
            pool.map(row, SIZES),
        )
