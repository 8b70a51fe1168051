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
from rldm.sentences.learner import described, target_name
from rldm.words import counted, listed, say

FEW_NAMES = 4
TOO_MANY_TO_NAME = 30


def headlines(view: TeacherView, rows: Ints) -> list[str]:
    return [_headline(view, each) for each in find_headlines(view, rows)]


def _headline(view: TeacherView, headline: Headline) -> str:
    kind, concept, share, start, learners, concepts, level = headline
    form = "_binary" * (kind in ("check", "strong") and view.scale.is_binary)
    sentence = say(
        f"headline.{kind}{'_many' if len(learners) > TOO_MANY_TO_NAME else form}",
        concept=described(view, view.concepts[concept]),
        target=target_name(view.scale, level or view.targets[concept]),
        share=share.value,
        range=say("headline.range", low=share.low, high=share.high) if share.error else "",
        count=len(learners or concepts),
        concepts=listed([view.concepts[at] for at in concepts], FEW_NAMES),
        names=listed([view.labels[row] for row in learners], FEW_NAMES),
    )
    if start is None:
        return sentence
    return sentence + say(
        "headline.start", level=view.scale.name(start.level), count=len(start.learners)
    )


def cautions(diagnosis: Diagnosis) -> list[str]:
    about = {"method": diagnosis.method.name, "count": int(diagnosis.present.sum())}
    return [
        say(f"caution.{each.kind}", names=listed(each.names), **about)
        for each in find_cautions(diagnosis)
    ]


def group_title(scale: Scale, group: Group) -> str:
    has_no_name = scale.is_binary or group.level > len(scale.levels)
    return say(f"group.{group.kind}" + "_binary" * has_no_name, level=scale.name(group.level))


def group_activity(view: TeacherView, concept: int, group: Group) -> str:
    """The teacher's own task, where the bank has one."""
    if group.kind == "check":
        return say("group.check_activity")
    if group.level > len(view.scale.levels):
        return say("group.beyond_activity")
    own = view.course.bank.tasks.get((view.concepts[concept], group.level))
    return own or view.scale.level(group.level).activity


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
