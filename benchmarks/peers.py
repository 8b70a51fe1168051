"""rldm beside R, on one thread: `standard` with TAM and mirt, and `pa-dina` with CDM and GDINA.

python -m benchmarks.peers [standard] [pa-dina]

Each R package is timed where it is installed. RSCRIPT_TAM and the like may name the Rscript to use
for it.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

import rldm
from benchmarks.classrooms import six_level_test
from benchmarks.common import data_set, data_sets, duration, frames, table, timed
from rldm.model.diagnosing import diagnose

PATIENCE = int(os.environ.get("PEER_SECONDS", "300"))
SEED = 2027
# Keeping freed memory makes GDINA about three times faster on large fits.
FAIR = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": "8000000000",
}


def peer(
    package: str, items: pd.DataFrame, responses: pd.DataFrame, patience: float
) -> tuple[float, float | None] | None:
    """Seconds and log-likelihood. Without the latter, the seconds are only a lower bound."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "items.csv"), Path(folder, "responses.csv")
        items.to_csv(files[0])
        responses.to_csv(files[1])
        rscript = os.environ.get(f"RSCRIPT_{package}", "Rscript")
        command = [rscript, str(Path(__file__).with_suffix(".R")), package, *map(str, files)]
        try:
            run = subprocess.run(
                command,
                capture_output=True,
                env=os.environ | FAIR,
                timeout=patience + 5,
                check=True,
            )
        except subprocess.TimeoutExpired:
            return patience, None
        except OSError, subprocess.CalledProcessError:
            return None
    seconds, loglik = json.loads(run.stdout.splitlines()[-1])
    return seconds, loglik


def _cell(found: tuple[float, float | None] | None) -> str:
    return "did not run" if found is None else "over " * (found[1] is None) + duration(found[0])


def row(name: str, items: pd.DataFrame, responses: pd.DataFrame) -> list[str]:
    seconds, result = timed(lambda: rldm.diagnose(items, responses, "pa-dina"))
    alone, _ = timed(lambda: diagnose(result.assessment))
    gdina = peer("GDINA", items, responses, PATIENCE)
    # Only the faster peer matters, so the second gets no longer than the first took.
    cdm = peer("CDM", items, responses, min(PATIENCE, max(10, gdina[0])) if gdina else PATIENCE)
    cells = map(_cell, (gdina, cdm))
    if not (found := [each for each in (gdina, cdm) if each]):
        return [name, duration(seconds), *cells, "", "", ""]
    fastest, loglik = min(found, key=lambda each: (each[1] is None, each[0]))
    ahead = "" if loglik is None else f"{result.summary['loglik'] - loglik:+.2f}"
    return [
        name,
        duration(seconds),
        *cells,
        *("over " * (loglik is None) + f"{fastest / own:.0f}×" for own in (seconds, alone)),
        ahead,
    ]


def standard_row(name: str, items: pd.DataFrame, responses: pd.DataFrame) -> list[str]:
    seconds, _ = timed(lambda: rldm.diagnose(items, responses), 4)
    tam = peer("TAM", items, responses, PATIENCE)
    peers = tam, peer("mirt", items, responses, min(PATIENCE, max(10, tam[0])) if tam else PATIENCE)
    ratio = ""
    if found := [each for each in peers if each]:
        fastest, loglik = min(found, key=lambda each: each[0])
        ratio = "over " * (loglik is None) + f"{fastest / seconds:.0f}×"
    return [name, duration(seconds), *map(_cell, peers), ratio]


def standard() -> None:
    items, responses = data_set("ecpe")
    cases = {f"ecpe, class {at + 1} of 28": responses[28 * at : 28 * at + 28] for at in range(3)}
    cases["ecpe, all 2,922"] = responses
    headings = ["data", "standard", "TAM", "mirt", "faster peer ÷ rldm"]
    table(headings, (standard_row(name, items, each) for name, each in cases.items()))


def pa_dina() -> None:
    named = [name for name in ("ecpe", "fraction", "pgdina", "timss07_lee") if name in data_sets()]
    cases: list[tuple[str, pd.DataFrame, pd.DataFrame]] = [
        (name, *data_set(name)) for name in named
    ]
    for *size, seed in (
        (30, 20, 5, 0),
        (30, 20, 5, 1),
        (30, 20, 5, 2),
        (2000, 20, 5, 0),
        (1687, 19, 8, 0),
    ):
        world = six_level_test(size[0], size[1], size[2], SEED + seed)
        cases.append(("six levels, {:,} × {} × {}".format(*size), *frames(world)))
    headings = [
        "data",
        "pa-dina",
        "GDINA",
        "CDM",
        "faster peer ÷ rldm",
        "÷ our fit alone",
        "our log-likelihood over its",
    ]
    table(headings, (row(*case) for case in cases))


if __name__ == "__main__":
    threadpool_limits(1)
    for method, run in ("standard", standard), ("pa-dina", pa_dina):
        if method in (sys.argv[1:] or [method]):
            run()
