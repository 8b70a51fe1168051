"""The peak memory of the two jobs that need most for their size. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.classrooms import six_level_test
from benchmarks.common import duration, frames, table

JOBS = (
    ("reports", (500, 60, 12)),
    ("reports", (2000, 60, 12)),
    ("diagnose", (30, 1000, 20)),
)


def measure(command: str, size: tuple[int, int, int]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "bank.csv"), Path(folder, "results.csv")
        for frame, path in zip(frames(six_level_test(*size, 7)), files, strict=True):
            frame.to_csv(path)
        line = [sys.executable, "-m", "rldm", command, *map(str, files), "--out", f"{folder}/out"]
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        _, status, used = os.wait4(subprocess.Popen(line, stdout=quiet, stderr=quiet).pid, 0)
        seconds = time.perf_counter() - start
    assert status == 0
    name = "`rldm {}`, {:,} × {:,} × {}".format(command, *size)
    cores = f"{(used.ru_utime + used.ru_stime) / seconds:.1f}"
    return [name, duration(seconds), cores, f"{used.ru_maxrss / 1024:.0f} MB"]


if __name__ == "__main__":
    table(["job", "time", "cores at work", "peak memory"], (measure(*job) for job in JOBS))
