"""The commands that study tags and methods: agreement, compare and simulate."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import rldm
from rldm.cli import console
from rldm.cli.options import Items, Out, Results, compares, write
from rldm.output import Origin
from rldm.words import listed


def agreement(
    ratings: Annotated[
        list[Path], Argument(metavar="RATINGS", help="One file, or one for each rater.")
    ],
    out: Out,
    seed: Annotated[int, Option(min=0, help="Of the bootstrap.")] = 0,
    scale: Annotated[str | None, Option(help="As for the item bank.")] = None,
) -> None:
    """Measure how far raters agree on the tags."""
    from rldm.reports.table_files import csv_bytes, json_bytes

    found = rldm.read_ratings(ratings, scale)
    figures = rldm.agreement(found, seed)
    if figures["alpha"] is not None:
        console.tell(
            "Ordinal alpha {alpha:.3f} (95%: {alpha_low:.3f} to {alpha_high:.3f}).".format(
                **figures
            )
        )
    console.tell(f"The raters: {listed(found.raters, 50)}.", figures["verdict"])
    write(
        out,
        {
            "agreement.json": json_bytes(figures),
            "disagreements.csv": csv_bytes(rldm.disagreements(found)),
        },
        Origin("agreement"),
        ratings,
    )


@compares
def compare(items: Items, out: Out, responses: Results = None, **options: Any) -> None:
    """Fit all five methods, and compare them."""
    from rldm.api import inputs_of, load
    from rldm.reports.table_files import csv_bytes
    from rldm.result import origin_of
    from rldm.sentences import fit

    with console.progress_bar() as progress:
        test = load(items, responses, **options).course
        found = fit.compare(test, progress)
    console.show(found.table)
    console.tell(found.verdict)
    write(
        out,
        {"comparison.csv": csv_bytes(found.table)},
        origin_of("compare", test),
        inputs_of(items, responses, options),
    )


def simulate(
    out: Out,
    learners: int = 20_000,
    items: int = 20,
    concepts: int = 5,
    noise_low: Annotated[float, Option(help="The least slip and guess.")] = 0.1,
    noise_high: Annotated[float, Option(help="The most.")] = 0.4,
    correlation: Annotated[float, Option(help="Between concepts.")] = 0.0,
    repetitions: int = 100,
    seed: int = 0,
    keep: Annotated[int, Option(min=1, help="The repetition whose class is written out.")] = 1,
) -> None:
    """Rerun the paper's simulation study."""
    from rldm.reports.study import simulated_cohort_files, study_files

    protocol = rldm.Protocol(
        learners, items, concepts, noise_low, noise_high, correlation, repetitions, seed
    )
    with console.progress_bar() as progress:
        study = rldm.run_study(protocol, progress=progress)
    console.show(study.summary)
    console.tell(
        f"Items that under 1% of learners master: {study.unmastered:.1f} of {items}, on average."
    )
    kept = {
        f"class/{name}": content
        for name, content in simulated_cohort_files(protocol.world(keep - 1)).items()
    }
    write(out, study_files(study) | kept, Origin("simulate"), [])
