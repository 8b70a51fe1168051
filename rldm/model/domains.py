"""A diagnosis by domain: the same items and parameters, with one standing for each domain.

It scores the answers again and fits nothing, so a class's pack gives what the whole fit gave.
"""

from dataclasses import replace

import numpy as np

from rldm.engine.models.ladder import Ladder
from rldm.engine.models.motion import Motion
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration, Past
from rldm.model.diagnosing import diagnose_scored
from rldm.model.diagnosis import Diagnosis


def _as_domains(bank: ItemBank, described: ItemBank) -> tuple[ItemBank, list[list[int]]]:
    """With each domain's positions among the bank's concepts."""
    domains = described.domains_of(bank.concepts)
    required = np.column_stack([bank.required[:, own].max(axis=1) for own in domains.values()])
    return replace(bank, concepts=tuple(domains), required=required, about={}), [*domains.values()]


def _calibration(diagnosis: Diagnosis, described: ItemBank) -> Calibration:
    whole = diagnosis.calibration(with_past=True)
    bank, domains = _as_domains(whole.bank, described)
    assert isinstance(whole.parameters, Ladder)
    past = whole.past and Past(
        whole.past.occasions,
        Motion(
            np.array([whole.past.motion.shift[own].mean(axis=0) for own in domains]),
            whole.past.motion.drift,
        ),
    )
    return replace(whole, bank=bank, parameters=whole.parameters.merged(domains), past=past)


def diagnosis_by_domain(diagnosis: Diagnosis, described: ItemBank) -> Diagnosis:
    """Of the standard method. The domains are those that `described` gives its concepts."""
    course = replace(
        diagnosis.course, calibration=_calibration(diagnosis, described), learn_class=False
    )
    scored = diagnosis.scored._replace(bank=_as_domains(diagnosis.scored.bank, described)[0])
    return diagnose_scored(scored, course, askings=diagnosis.askings)
