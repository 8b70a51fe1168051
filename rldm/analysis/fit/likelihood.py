"""A fit's likelihood, its information criteria, and how it was found."""

from typing import Any

import numpy as np

from rldm.model.diagnosis import Diagnosis


def fit_figures(diagnosis: Diagnosis) -> dict[str, Any]:
    fit, learners = diagnosis.fit, int(diagnosis.present.sum())
    parameters, steps, converged = fit.estimation
    return {
        "method": diagnosis.method.name,
        "inference": fit.plan.inference,
        "converged": bool(converged),
        "iterations": steps,
        "loglik": fit.loglik,
        "parameters": parameters,
        "aic": 2 * parameters - 2 * fit.loglik,
        "bic": float(np.log(learners)) * parameters - 2 * fit.loglik,
        "learners": learners,
        "items": int(diagnosis.counted.sum()),
    }
