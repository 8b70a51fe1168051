"""The report model for one learner. It holds no probability, rank or classmate."""

from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.teaching.growth import since
from rldm.analysis.teaching.next_steps import next_levels
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import palette
from rldm.charts.over_time import Track, tracks
from rldm.charts.profile import Spoke, radar_spokes, spoke
from rldm.engine.arrays import Bools
from rldm.sentences.course import basis, shown_title
from rldm.sentences.learner import level_sentence, quiz_sentence, time_sentence
from rldm.words import say

Audience = Literal["learner", "family"]
LISTED_UNANSWERED = 6  # at a level with more items than this, only the answered ones are listed


class AnswerLine(NamedTuple):
    item: str
    text: str
    sign: str
    word: str


class Rung(NamedTuple):
    state: Literal["level", "range", "untested", "plain"]
    mark: str  # a dot at the model's level, a star at the teacher's
    fill: str
    ink: str


class ConceptReport(NamedTuple):
    concept: str
    sentence: str
    beside: str  # the model's sentence, where the teacher has set the level
    note: str
    rungs: list[Rung]
    can: str
    next: str
    answers: str
    since: str


class LearnerReport(NamedTuple):
    name: str
    title: str
    subtitle: str
    levels: tuple[str, ...]
    concepts: list[ConceptReport]
    spokes: tuple[Spoke, ...]
    comment: str
    guide: str
    tracks: list[Track]
    basis: str


def ladder(view: TeacherView, learner: int, concept: int) -> list[Rung]:
    _, _, low, high, hardest = spoke(view, learner, concept)
    assessed, model = (
        view.diagnosis.assessed[learner, concept],
        view.diagnosis.floor[learner, concept],
    )
    judged = view.level[learner, concept] if view.judged[learner, concept] else None
    rungs, floors = [], (0, *view.tested(concept))
    for level in range(len(view.scale.names)):
        mark = "★" if level == judged else "" if level != model else "●" if judged is None else "○"
        if level == view.level[learner, concept]:
            rungs.append(Rung("level", mark, *palette.level_colour(view.scale, level)))
        elif assessed and low <= level <= high and level in floors:
            rungs.append(Rung("range", mark, "", ""))
        else:
            asked = level <= hardest and level in floors
            rungs.append(Rung("plain" if asked else "untested", mark, "", ""))
    return rungs


def _sign(share: float) -> tuple[str, str]:
    if np.isnan(share):
        return "–", "not answered"
    if 0 < share < 1:
        return f"{share:.0%}", "in part"
    return ("✓", "right") if share else ("✗", "wrong")


def _was_asked(view: TeacherView, learner: int) -> Bools:
    """(askings,) those that the learner answered, or left blank in a quiz that they sat."""
    askings, items, who = (
        view.diagnosis.askings,
        view.diagnosis.bank.items,
        view.roster.ids[learner],
    )
    asked = view.diagnosis.evidence.answers[learner] >= 0
    for at in np.flatnonzero(askings.answers[learner] < 0):
        responses = view.course.quizzes[askings.quiz[at]].responses
        if (row := responses.roster.row.get(who)) is not None and responses.answered[row].any():
            column = responses.column[items[askings.item[at]].question]
            asked[at] = responses.blank[row, column] or responses.answered[row, column]
    return asked


def answers_behind(
    view: TeacherView, learner: int, concept: int
) -> list[tuple[str, list[AnswerLine]]]:
    """The learner's answers on a concept, level by level, to the questions that they were asked."""
    diagnosis, found = view.diagnosis, []
    askings, was_asked = diagnosis.evidence, _was_asked(view, learner)
    for level in view.tested(concept):
        columns = np.flatnonzero((diagnosis.asked[:, concept] == level) & was_asked)
        given = askings.answers[learner, columns]
        answers = [
            AnswerLine(
                (item := view.item(askings.item[at])).id,
                item.text,
                *_sign(askings.shares[learner, at]),
            )
            for at in (columns if len(columns) <= LISTED_UNANSWERED else columns[given >= 0])
        ]
        found += [(view.scale.name(level), answers)] if answers else []
    return found


def _can(view: TeacherView, learner: int, concept: int, audience: Audience) -> str:
    """What the learner can do, hedged unless the level is sure."""
    at, voice = (learner, concept), "you" if audience == "learner" else "family"
    level = int(view.secure[at])
    if not level:
        return say("report.starting" if view.sure[at] else "report.unclear")
    flat = view.sure[at] or view.claims.at_least[at] == level
    return say(f"report.{'can' if flat else 'probably'}_{voice}", can=view.scale.level(level).can)


def _next(view: TeacherView, learner: int, concept: int) -> str:
    level = int(next_levels(view, np.array([learner]), concept)[0])
    if level > len(view.scale.levels):
        return say("report.next_beyond")
    key = "report.next_binary" if view.scale.is_binary else "report.next"
    return say(key, level=view.scale.name(level), practise=view.scale.level(level).practise)


def _tally(view: TeacherView, learner: int, concept: int) -> str:
    answered = view.diagnosis.answered_at[learner, concept]
    key = "report.tally_binary" if view.scale.is_binary else "report.tally"
    tallies = [
        say(
            key,
            level=view.scale.name(level),
            right=f"{view.diagnosis.won_at[learner, concept, level]:g}",
            count=count,
        )
        for level, count in enumerate(answered.tolist())
        if count
    ]
    form = "report.answers" if view.diagnosis.credit is None else "report.answers_graded"
    return say(form, tallies=say("list.comma").join(tallies)) if tallies else ""


def concept_report(
    view: TeacherView, learner: int, concept: int, audience: Audience
) -> ConceptReport:
    known, judgement = view.known[learner, concept], view.judgements.get((learner, concept))
    return ConceptReport(
        view.concepts[concept],
        level_sentence(view, learner, concept),
        say("claim.quiz_alone", sentence=quiz_sentence(view, learner, concept))
        if judgement
        else "",
        judgement.note if judgement else "",
        ladder(view, learner, concept),
        _can(view, learner, concept, audience) if known else say("report.not_assessed"),
        _next(view, learner, concept) if known else "",
        _tally(view, learner, concept),
        time_sentence(since(view), learner, concept) if len(view.occasions) > 1 else "",
    )


def learner_report(
    view: TeacherView, learner: int, audience: Audience = "learner"
) -> LearnerReport:
    scale, name = view.scale, view.labels[learner]
    guide = "report.guide_binary" if scale.is_binary else "report.guide"
    return LearnerReport(
        name,
        say("report.learner_title", name=name),
        " · ".join(filter(None, [shown_title(view), view.roster.cohorts[learner]])),
        scale.names,
        [concept_report(view, learner, at, audience) for at in range(len(view.concepts))],
        radar_spokes(view, learner),
        view.comment(learner),
        say(guide, first=scale.names[1], last=scale.names[-1]) if audience == "family" else "",
        tracks(view, learner),
        basis(view, learner),
    )
