"""The report model for one learner. It holds no probability, rank or classmate."""

from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.teaching.growth import Growth, since_last
from rldm.analysis.teaching.next_steps import next_levels
from rldm.analysis.teaching.teacher_view import Classroom
from rldm.charts import palette
from rldm.charts.profile import Spoke, radar_spokes, spoke
from rldm.words import say

Audience = Literal["learner", "family"]
LISTED_UNANSWERED = 6  # at a level with more items than this, only the answered ones are listed


class Answer(NamedTuple):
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


def ladder(room: Classroom, learner: int, concept: int) -> list[Rung]:
    _, _, low, high, hardest = spoke(room, learner, concept)
    assessed, model = (
        room.diagnosis.assessed[learner, concept],
        room.diagnosis.floor[learner, concept],
    )
    judged = room.level[learner, concept] if room.judged[learner, concept] else None
    rungs, floors = [], (0, *room.tested(concept))
    for level in range(len(room.scale.names)):
        mark = "★" if level == judged else "" if level != model else "●" if judged is None else "○"
        if level == room.level[learner, concept]:
            rungs.append(Rung("level", mark, *palette.level_colour(room.scale, level)))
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


def answers_behind(room: Classroom, learner: int, concept: int) -> list[tuple[str, list[Answer]]]:
    """The learner's answers on a concept, level by level."""
    diagnosis, found = room.diagnosis, []
    for level in room.tested(concept):
        items = np.flatnonzero(diagnosis.required[:, concept] == level)
        given = diagnosis.answers[learner, items]
        shown = items if len(items) <= LISTED_UNANSWERED else items[given >= 0]
        answers = [
            Answer(room.item(at).id, room.item(at).text, *_sign(diagnosis.shares[learner, at]))
            for at in shown.tolist()
        ]
        found += [(room.scale.name(level), answers)] if answers else []
    return found


def _can(room: Classroom, learner: int, concept: int, audience: Audience) -> str:
    """Only what is sure is stated flatly."""
    at, voice = (learner, concept), "you" if audience == "learner" else "family"
    level = int(room.secure[at])
    if not level:
        return say("report.starting" if room.sure[at] else "report.unclear")
    flat = room.sure[at] or room.claims.at_least[at] == level
    return say(f"report.{'can' if flat else 'probably'}_{voice}", can=room.scale.level(level).can)


def _next(room: Classroom, learner: int, concept: int) -> str:
    level = int(next_levels(room, np.array([learner]), concept)[0])
    if level > len(room.scale.levels):
        return say("report.next_beyond")
    key = "report.next_binary" if room.scale.is_binary else "report.next"
    return say(key, level=room.scale.name(level), practise=room.scale.level(level).practise)


def _tally(room: Classroom, learner: int, concept: int) -> str:
    answered = room.diagnosis.answered_at[learner, concept]
    key = "report.tally_binary" if room.scale.is_binary else "report.tally"
    tallies = [
        say(
            key,
            level=room.scale.name(level),
            right=f"{room.diagnosis.won_at[learner, concept, level]:g}",
            count=count,
        )
        for level, count in enumerate(answered.tolist())
        if count
    ]
    form = "report.answers" if room.diagnosis.credit is None else "report.answers_graded"
    return say(form, tallies=say("list.comma").join(tallies)) if tallies else ""


def concept_report(
    room: Classroom, learner: int, concept: int, audience: Audience
) -> ConceptReport:
    known, judgement = room.known[learner, concept], room.judgements.get((learner, concept))
    return ConceptReport(
        room.concepts[concept],
        room.sentence(learner, concept),
        say("claim.quiz_alone", sentence=room.claims.sentence(learner, concept))
        if judgement
        else "",
        judgement.note if judgement else "",
        ladder(room, learner, concept),
        _can(room, learner, concept, audience) if known else say("report.not_assessed"),
        _next(room, learner, concept) if known else "",
        _tally(room, learner, concept),
        since_last(room).sentence(learner, concept) if room.earlier else "",
    )


def over_time(room: Classroom, learner: int) -> list[tuple[str, list[ConceptReport]]]:
    """For each concept, a ladder for each test that has it, oldest first and named by the test."""
    growths, found = [Growth(each, room) for each in room.earlier], []
    for at, concept in enumerate(room.concepts):
        places = [(each.before, int(each.rows[learner]), each.columns[at]) for each in growths]
        tests = [
            concept_report(test, row, column, "family")._replace(concept=test.assessment.title)
            for test, row, column in (*places, (room, learner, at))
            if row >= 0 and column is not None
        ]
        found.append((". ".join(filter(None, [concept, tests[-1].since])), tests))
    return found


def learner_report(room: Classroom, learner: int, audience: Audience = "learner") -> LearnerReport:
    scale, name = room.scale, room.labels[learner]
    guide = "report.guide_binary" if scale.is_binary else "report.guide"
    return LearnerReport(
        name,
        say("report.learner_title", name=name),
        " · ".join(filter(None, [room.assessment.title, room.roster.cohorts[learner]])),
        scale.names,
        [concept_report(room, learner, at, audience) for at in range(len(room.concepts))],
        radar_spokes(room, learner),
        room.comment(learner),
        say(guide, first=scale.names[1], last=scale.names[-1]) if audience == "family" else "",
    )
