"""What is said of a cohort: its headlines, cautions, next steps and change."""

from rldm.analysis.change.asked_twice import CohortChange
from rldm.analysis.focus.findings import Standout
from rldm.analysis.teaching.cautions import find_cautions
from rldm.analysis.teaching.check_again import Misfit
from rldm.analysis.teaching.headlines import Headline, Loss, Plan, find_headlines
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
    kind, concept, standout, share, start, learners, concepts, losses, cohort = headline
    form = "_binary" * (kind == "check" and view.scale.is_binary)
    sentence = say(
        f"headline.{kind}{'_many' if len(learners) > TOO_MANY_TO_NAME else form}",
        concept=described(view, view.concepts[concept]),
        target=target_name(view.scale, view.targets[concept]),
        marks=standout_marks(view, standout) if standout else "",
        cohort=cohort,
        share=share.value,
        range=say("headline.range", low=share.low, high=share.high) if share.error else "",
        count=len(learners or concepts),
        concepts=listed([view.concepts[at] for at in concepts], FEW_NAMES),
        names=listed([view.labels[row] for row in learners], FEW_NAMES),
        questions=listed([_loss(view, each) for each in losses]),
    )
    if start is None:
        return sentence
    return sentence + say(
        "headline.start", level=view.scale.name(start.level), count=len(start.learners)
    )


def standout_marks(view: TeacherView, standout: Standout) -> str:
    """The marks that set a concept apart."""
    is_plain = standout.beside == "concepts" and view.scale.is_binary
    return say(f"standout.{standout.beside}{'_binary' * is_plain}", **standout._asdict())


def _loss(view: TeacherView, loss: Loss) -> str:
    question, share = view.item(loss.item).question, loss.marks / loss.full
    if loss.full == 1:
        return say("standout.lost_one", question=question, share=share)
    return say("standout.lost_marks", question=question, marks=loss.marks, full=loss.full)


def plan_reason(view: TeacherView, plan: Plan) -> str:
    """Empty where the headlines have named the concept."""
    if plan.question is None:
        return ""
    question = view.item(plan.question).question
    return say("standout.plan", concept=view.concepts[plan.concept], question=question)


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
