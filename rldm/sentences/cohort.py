"""What is said of a cohort: its headlines, cautions, next steps and change."""

from rldm.analysis.teaching.cautions import find_cautions
from rldm.analysis.teaching.check_again import Misfit
from rldm.analysis.teaching.growth import CohortChange
from rldm.analysis.teaching.headlines import Headline, find_headlines
from rldm.analysis.teaching.next_steps import Group
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.model.diagnosis import Diagnosis
from rldm.model.scale import Scale
from rldm.sentences.learner import target_name
from rldm.words import counted, listed, say

FEW_NAMES = 4


def headlines(view: TeacherView, rows: Ints) -> list[str]:
    return [_headline(view, each) for each in find_headlines(view, rows)]


def _headline(view: TeacherView, headline: Headline) -> str:
    kind, concept, share, start, learners, concepts = headline
    sentence = say(
        f"headline.{kind}" + "_binary" * (kind == "check" and view.scale.is_binary),
        concept=view.concepts[concept],
        target=target_name(view.scale, view.targets[concept]),
        share=share.value,
        range=say("headline.range", low=share.low, high=share.high) if share.error else "",
        count=len(learners or concepts),
        concepts=listed([view.concepts[at] for at in concepts], FEW_NAMES),
        names=listed([view.labels[row] for row in learners], FEW_NAMES),
    )
    if start is None:
        return sentence
    level = view.scale.name(start.level or 1)
    return sentence + say("headline.start", level=level, count=len(start.learners))


def cautions(diagnosis: Diagnosis) -> list[str]:
    about = {"method": diagnosis.method.name, "count": int(diagnosis.present.sum())}
    return [
        say(f"caution.{each.kind}", names=listed(each.names), **about)
        for each in find_cautions(diagnosis)
    ]


def group_title(scale: Scale, group: Group) -> str:
    if group.level is None:
        return say("group.beyond_all")
    if scale.is_binary:
        return scale.name(0)
    return say("group.next" if group.tested else "group.beyond", level=scale.name(group.level))


def group_activity(scale: Scale, group: Group) -> str:
    if group.level is None:
        return say("group.beyond_activity")
    return scale.level(group.level).activity


def misfit_sentence(misfit: Misfit) -> str:
    hard, easy = listed(misfit.hard, FEW_NAMES), listed(misfit.easy, FEW_NAMES)
    return say("misfit.pattern", hard=hard, easy=easy)


def change_sentence(concept: str, change: CohortChange) -> str:
    return say(
        "growth.class",
        concept=concept,
        questions=counted(change.questions, "question"),
        learners=counted(change.learners, "learner"),
        before=change.before,
        now=change.now,
        ending=say(f"growth.class_{change.direction}"),
    )
