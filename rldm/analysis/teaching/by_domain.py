"""Many concepts, seen as their few domains."""

from dataclasses import replace
from statistics import median_low

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.models.ladder import Ladder
from rldm.memory import remembered
from rldm.model.domains import diagnosis_by_domain

FEW = 6  # concepts, which need no rolling up


def domains_in(view: TeacherView) -> dict[str, list[int]]:
    """Each domain's concepts; empty where the concepts are to be shown as they are."""
    bank, ladder = view.course.bank, view.diagnosis.fit.parameters
    suits = len(view.concepts) > FEW and isinstance(ladder, Ladder) and not ladder.is_sharp
    return bank.domains_of(view.concepts) if suits and bank.has_domains(view.concepts) else {}


def by_domain(view: TeacherView) -> TeacherView:
    """For showing levels. Groups, priorities and checks stay with the concepts."""
    return _rolled_up(view) if domains_in(view) else view


@remembered
def _rolled_up(view: TeacherView) -> TeacherView:
    domains, bank = domains_in(view), view.course.bank
    targets = {name: int(median_low(view.targets[own])) for name, own in domains.items()}
    diagnosis = _scored(view.diagnosis, bank)
    return TeacherView(replace(view.course, targets=targets), diagnosis, view.hide_names)


_scored = remembered(diagnosis_by_domain)
