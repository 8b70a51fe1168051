"""A simulation's files."""

import pandas as pd

from rldm.model.scoring import score
from rldm.reports.table_files import bank_csv, csv_bytes
from rldm.reports.tables import answers_table
from rldm.simulation.study import Study, as_course
from rldm.simulation.worlds import World


def simulated_cohort_files(world: World) -> dict[str, bytes]:
    test = as_course(world, with_truth=False)
    responses = test.quizzes[0].responses
    levels = pd.DataFrame(
        world.levels, pd.Index(responses.roster.ids, name="learner"), list(test.bank.concepts)
    )
    return {
        "items.csv": bank_csv(test.bank),
        "responses.csv": csv_bytes(answers_table(responses.roster, score(test.bank, responses))),
        "true_levels.csv": csv_bytes(levels.reset_index()),
    }


def study_files(study: Study) -> dict[str, bytes]:
    return {
        "simulation.csv": csv_bytes(study.summary),
        "item_estimates.csv": csv_bytes(study.items),
        "calibration_curve.csv": csv_bytes(study.calibration),
    }
