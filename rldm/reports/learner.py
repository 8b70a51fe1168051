"""The report model for one learner. It holds no probability, rank or classmate."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.answers.chosen import sittings
from rldm.analysis.change.growth import since
from rldm.analysis.teaching.next_steps import priorities, to_work_on
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import palette
from rldm.charts.over_time import Track, tracks
from rldm.charts.profile import Spoke, radar_spokes, rings, spoke
from rldm.engine.arrays import Bools
from rldm.model.handouts import Audience
from rldm.sentences.course import basis, shown_title
from rldm.sentences.learner import (
    concept_name,
    level_sentence,
    quiz_sentence,
    tally,
    time_sentences,
)
from rldm.words import labels, listed, say
from rldm.words.languages import spoken

LISTED_UNANSWERED = 6  # at a level with more items than this, only the answered ones are listed
LISTED_CONCEPTS = 6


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
    rungs: list[Rung]
    tally: str
    sentence: str
    can: str
    asides: list[str]  # what the answers alone show, the teacher's note, and any change


class Account(NamedTuple):
    """Of all the concepts of which the same is said."""

    concepts: str
    sentence: str
    can: str
    asides: list[str]


class NextStep(NamedTuple):
    title: str
    lines: list[tuple[str, str]]  # each under its label


class LearnerReport(NamedTuple):
    name: str
    title: str
    subtitle: str
    levels: tuple[str, ...]
    concepts: list[ConceptReport]
    accounts: list[Account]
    priorities: list[NextStep]
    spokes: tuple[Spoke, ...]
    rings: str
    comment: str
    guide: str
    tracks: list[Track]
    basis: str
    words: dict[str, str]
    language: str
    direction: str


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
        return ""
    flat = view.sure[at] or (view.claims.at_least[at] == level and view.claims.repeated[at])
    return say(f"report.{'can' if flat else 'probably'}_{voice}", can=view.scale.level(level).can)


def concept_report(
    view: TeacherView, learner: int, concept: int, audience: Audience
) -> ConceptReport:
    known, asides = view.known[learner, concept], []
    if judgement := view.judgements.get((learner, concept)):
        asides = [
            say("claim.quiz_alone", sentence=quiz_sentence(view, learner, concept)),
            judgement.note,
        ]
    if len(view.occasions) > 1:
        asides += time_sentences(since(view), learner, concept)
    return ConceptReport(
        concept_name(view, view.concepts[concept]),
        ladder(view, learner, concept),
        tally(view, learner, concept),
        level_sentence(view, learner, concept),
        _can(view, learner, concept, audience) if known else "",
        list(filter(None, asides)),
    )


def _accounts(concepts: list[ConceptReport]) -> list[Account]:
    """No sentence stands twice."""
    alike: dict[str, list[ConceptReport]] = {}
    about: dict[str, list[str]] = {}
    for each in concepts:
        alike.setdefault(each.sentence, []).append(each)
        for aside in each.asides:
            about.setdefault(aside, []).append(each.concept)
    found, said = [], set()
    for sentence, own in alike.items():
        names = [each.concept for each in own]
        can = own[0].can if len({each.can for each in own}) == 1 and own[0].can not in said else ""
        asides = [
            aside
            if which == names
            else say("report.about", concepts=listed(which, len(which)), sentence=aside)
            for aside, which in about.items()
            if which[0] in names
        ]
        found.append(Account(listed(names, len(names)), sentence, can, asides))
        said.add(can)
    return found


def next_steps(
    view: TeacherView, learner: int, audience: Audience, withhold: bool = False
) -> list[NextStep]:
    found, scale = [], view.scale
    first_for: dict[str, str] = {}  # by task
    chosen = priorities(view, learner)
    for concept, level, missed in chosen:
        name, is_beyond = view.concepts[concept], level > len(scale.levels)
        usual = say("report.next_beyond") if is_beyond else scale.level(level).practise
        task = view.course.bank.tasks.get((name, level)) or usual
        name = concept_name(view, name)
        if (first := first_for.setdefault(task, name)) != name:
            task = say("report.likewise", first=first, concept=name)
        lines = [] if missed is None or withhold else _missed(view, learner, missed, audience)
        if lines and (needs := view.diagnosis.asked[missed, concept]) != level:
            label = say("report.missed_at", level=scale.name(int(needs)))
            lines[0] = label, lines[0][1]
        lines.append((say("report.to_do"), task))
        is_plain = scale.is_binary or is_beyond
        found.append(
            NextStep(
                name if is_plain else say("report.priority", concept=name, level=scale.name(level)),
                lines,
            )
        )
    if rest := sorted({*to_work_on(view, learner)} - {each.concept for each in chosen}):
        names = [concept_name(view, view.concepts[concept]) for concept in rest]
        found.append(NextStep(say("report.also"), [("", listed(names, LISTED_CONCEPTS))]))
    return found


def _missed(
    view: TeacherView, learner: int, asking: int, audience: Audience
) -> list[tuple[str, str]]:
    askings = view.diagnosis.askings
    item = view.item(askings.item[asking])
    asked = sittings(view.course)[askings.quiz[asking]].questions[item.question]
    lines = {
        "missed": item.text or item.question,
        "your_answer" if audience == "learner" else "their_answer": asked.answer_of(learner),
        "right_answer": asked.key_for(learner),
    }
    return [(say(f"report.{label}"), text) for label, text in lines.items() if text]


def learner_report(
    view: TeacherView,
    learner: int,
    audience: Audience = "learner",
    withhold: bool = False,
    shown: TeacherView | None = None,
    only: Sequence[int] = (),
) -> LearnerReport:
    """In the language that is being spoken. Levels are those of `shown`, and `only` some of them.

    Where that is by domain, the concepts on which the teacher set a level follow.
    """
    shown, scale, name = shown or view, view.scale, view.labels[learner]
    only = only or range(len(shown.concepts))
    names = {shown.concepts[at]: concept_name(view, shown.concepts[at]) for at in only}
    spokes = tuple(
        each._replace(concept=names[each.concept]) for each in radar_spokes(shown, learner, only)
    )
    concepts = [concept_report(shown, learner, at, audience) for at in only]
    judged = (
        at
        for at in np.flatnonzero(view.judged[learner]).tolist()
        if view.concepts[at] not in shown.concepts
    )
    concepts += [concept_report(view, learner, at, audience) for at in judged]
    guide = "report.guide_binary" if scale.is_binary else "report.guide"
    return LearnerReport(
        name,
        say("report.learner_title", name=name),
        " · ".join(filter(None, [shown_title(view), view.roster.cohorts[learner]])),
        scale.names,
        concepts,
        _accounts(concepts),
        next_steps(view, learner, audience, withhold),
        spokes,
        say("report.rings", levels=say("list.comma").join(rings(spokes, scale))) if spokes else "",
        view.comment(learner),
        say(guide, first=scale.names[1], last=scale.names[-1]) if audience == "family" else "",
        [
            each._replace(concept=names[each.concept])
            for each in tracks(shown, learner)
            if each.concept in names
        ],
        basis(view, learner),
        labels(),
        spoken().code,
        spoken().direction,
    )
