"""Thirty people at once, on loopback: on a school server, and on a shared one."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx2
import numpy as np
import psutil

import rldm
from benchmarks.classrooms import six_level_test
from benchmarks.common import duration, frames, table
from benchmarks.courses import as_files
from benchmarks.dashboard import Client, Server, free_port, serving
from benchmarks.school import DOMAIN, STAFF, providing
from rldm.simulation.courses import Term, draw_course
from rldm.storage.publishing import Publisher
from rldm.storage.undo import Kept

PEOPLE = [f"teacher{number}@{DOMAIN}" for number in range(30)]
THINKING = 1.0, 3.0  # seconds between one person's clicks
type Connect = Callable[[], Client]


def visit(opening: str, connect: Connect, seed: int) -> tuple[list[float], int]:
    client, pause = connect(), random.Random(seed)
    actions: list[Callable[[], float]] = [
        lambda: client.go(""),
        lambda: client.click(opening),
        lambda: client.go("class"),
        *[partial(client.tab, tab) for tab in ("Plan for tomorrow", "Check again", "Scores")],
        lambda: client.go("learner"),
        *[lambda: client.click("Next")] * 3,
        lambda: client.set("A comment for the report", string_value=f"At {time.time()}"),
        *[partial(client.go, page) for page in ("questions", "reports", "class")],
    ]
    times = []
    for action in actions:
        time.sleep(pause.uniform(*THINKING))
        times.append(action())
    client.close()
    return times, client.errors


def at_once(server: Server, opening: str, everyone: Sequence[Connect]) -> list[object]:
    with ThreadPoolExecutor(len(everyone)) as pool:
        visits = list(pool.map(partial(visit, opening), everyone, range(len(everyone))))
    times, errors = np.concatenate([own for own, _ in visits]), sum(own for _, own in visits)
    return [len(times), errors, *map(duration, np.quantile(times, [0.5, 0.95, 1])), memory(server)]


def memory(server: Server) -> str:
    return f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:.0f} MB"


def school(folder: Path) -> Iterator[list[object]]:
    port, publisher = free_port(), Publisher(folder / "data")
    address = f"http://localhost:{port}"
    with providing(folder) as provider:
        settings = provider.settings(folder / "school.toml", address)
        with serving(folder, "--school", str(settings), port=port) as server:

            def signed_in(person: str) -> Connect:
                provider.sign_in(web := httpx2.Client(base_url=address, trust_env=False), person)
                return partial(Client, port, "", {"Cookie": f"rldm={web.cookies['rldm']}"})

            visit("Open the sample class", signed_in(STAFF), 0)
            teachers = list(map(signed_in, PEOPLE))
            bank, answers = frames(six_level_test(28 * len(PEOPLE), 40, 6, 1))
            classes = {f"C{at}": [person] for at, person in enumerate(PEOPLE)}
            year = rldm.diagnose(bank, answers.assign(**{"class": np.repeat([*classes], 28)}))
            publisher.fit_copies("year", publisher.publish("year", STAFF, year.view, classes))
            yield ["school: a class that staff published", *at_once(server, "Open", teachers)]
            publisher.withdraw("year")
            for seed, person in enumerate(PEOPLE):
                course = rldm.diagnose(*as_files(draw_course(Term(), seed))).assessment
                publisher.library_of(person).save("own", Kept(course), None)
            yield [
                "school: six weeks of their own, all refitted",
                *at_once(server, "Open", teachers),
            ]
            yield ["school: the same, reopened", *at_once(server, "Open", teachers)]


def shared(folder: Path) -> Iterator[list[object]]:
    with serving(folder, "--shared") as server:
        visit(opening := "Open the sample class", connect := partial(Client, server.port), 0)
        yield ["shared: the sample class", *at_once(server, opening, [connect] * len(PEOPLE))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        headings = ["each opens", "clicks", "errors", "median", "95% within", "slowest", "memory"]
        table(headings, (row for rows in (school, shared) for row in rows(Path(home))))
