"""Thirty people at once on a shared server, on loopback. It takes about five minutes."""

import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import duration, table
from benchmarks.dashboard import Client, serving

SESSIONS = 30
THINKING = 1.0, 3.0  # seconds between one person's clicks
FORGOTTEN_AFTER = 150  # seconds: Streamlit keeps a session for two minutes after its tab closes


def visit(port: int, seed: int) -> tuple[list[float], int]:
    client, pause = Client(port), random.Random(seed)
    actions: list[Callable[[], float]] = [
        lambda: client.go(""),
        lambda: client.click("Open the sample class"),
        lambda: client.go("class"),
        lambda: client.tab("Spread of levels"),
        lambda: client.tab("Plan for tomorrow"),
        lambda: client.tab("Check again"),
        lambda: client.go("learner"),
        *[lambda: client.click("Next")] * 3,
        *[partial(client.go, page) for page in ("questions", "reports", "evidence", "try-it")],
    ]
    times = []
    for action in actions:
        time.sleep(pause.uniform(*THINKING))
        times.append(action())
    client.close()
    return times, client.errors


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, serving(Path(home), "--shared") as server:
        process, rows = psutil.Process(server.process.pid), []

        def memory() -> str:
            return f"{process.memory_info().rss / 1e6:.0f} MB"

        visit(server.port, 0)
        print(f"After one visitor: {memory()}")
        for round_ in 1, 2:
            with ThreadPoolExecutor(SESSIONS) as pool:
                visits = list(pool.map(visit, [server.port] * SESSIONS, range(SESSIONS)))
            times, full = np.concatenate([each for each, _ in visits]), memory()
            time.sleep(FORGOTTEN_AFTER)
            middle, slow = map(duration, np.quantile(times, [0.5, 0.95]))
            rows.append(
                [
                    round_,
                    len(times),
                    sum(errors for _, errors in visits),
                    middle,
                    slow,
                    full,
                    memory(),
                ]
            )
        table(
            ["round", "clicks", "errors", "median", "95% within", "memory", "after they leave"],
            rows,
        )
