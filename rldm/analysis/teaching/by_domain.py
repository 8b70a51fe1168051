"""Many concepts, seen as their few domains."""

from dataclasses import replace
from statistics import median_low

import numpy as np

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.models.ladder import Ladder
from rldm.memory import remembered
from rldm.model.domains import diagnosis_by_domain
from rldm.model.quiz import Judgement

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
    course = replace(view.course, targets=targets).noted(_judgements(view, domains), {})
    return TeacherView(course, diagnosis, view.hide_names)


def _judgements(
    view: TeacherView, domains: dict[str, list[int]]
) -> dict[tuple[str, str], Judgement]:
    """A teacher who has set most of a learner's concepts in a domain has set the middle level."""
    found = {}
    for name, concepts in domains.items():
        judged, known = (each[:, concepts].sum(axis=1) for each in (view.judged, view.known))
        for row in np.flatnonzero(2 * judged > known).tolist():
            theirs = [view.judgements[row, at] for at in concepts if view.judged[row, at]]
            level = median_low(each.level for each in theirs)
            date = max((each.date for each in theirs if each.date), default=None)
            note = theirs[0].note * (len(concepts) == 1)  # else its concept's own line has it
            found[view.roster.ids[row], name] = Judgement(level, note, date)
    return found


_scored = remembered(diagnosis_by_domain)
