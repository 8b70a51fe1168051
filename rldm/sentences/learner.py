"""What is said of one learner on one concept."""

import numpy as np

from rldm.analysis.change.growth import Growth
from rldm.analysis.teaching.next_steps import next_levels
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.analysis.teaching.verdicts import Verdict
from rldm.model.diagnosis import NOT_ASSESSED
from rldm.model.scale import Scale
from rldm.sentences.course import occasion_name
from rldm.words import day, say


def level_name(scale: Scale, level: int) -> str:
    return say("level.not_assessed") if level == NOT_ASSESSED else scale.name(level)


def described(view: TeacherView, concept: str) -> str:
    """For staff and teachers: its name, and then any description."""
    description = view.course.bank.about_of(concept).description
    return f"{concept} ({description})" if description else concept


def concept_name(view: TeacherView, concept: str) -> str:
    """For a family: its description; or its domain, where its own name is only a code."""
    domain, description = view.course.bank.about_of(concept)
    is_code = " " not in concept and any(map(str.isdigit, concept))
    return description or (f"{domain} ({concept})" if domain and is_code else concept)


def band_name(view: TeacherView, concept: int, floor: int) -> str:
    """A band in a word or two, claiming no level that was not tested."""
    ceiling = view.diagnosis.bands.ceiling_of[concept, floor]
    if floor == 0 < ceiling < view.scale.top:
        return say("claim.lowest_untested", level=view.scale.name(ceiling + 1))
    return view.scale.name(floor)


def target_name(scale: Scale, level: int) -> str:
    return say("headline.the_target") if scale.is_binary else scale.name(level)


def level_word(view: TeacherView, learner: int, concept: int) -> str:
    """The secure level, so that on one concept each word leads to one next step."""
    at = learner, concept
    if view.judged[at] or not view.known[at]:
        return level_name(view.scale, view.level[at])
    level, is_exact = view.secure[at], view.sure[at] and view.secure[at] == view.level[at]
    name = band_name(view, concept, level)
    if not level:
        return name if is_exact else say("claim.open")
    if level > view.claims.at_least[at]:
        return say("claim.probably", level=name)
    is_top = level == len(view.scale.levels)
    return (
        name
        if is_top or (is_exact and level < view.diagnosis.hardest[at])
        else say("claim.or_above", level=name)
    )


def marks_words(won: float, out_of: float) -> str:
    """As on a script: "11/21"."""
    return f"{won:g}/{out_of:g}"


def tally(view: TeacherView, learner: int, concept: int) -> str:
    """The learner's marks on the concept; empty without an answer."""
    won, out_of = (each[learner, concept] for each in view.marks)
    return marks_words(won, out_of) if out_of else ""


def verdict_word(view: TeacherView, learner: int, concept: int) -> str:
    verdict = Verdict(view.verdict[learner, concept])
    return say(f"verdict.{verdict.name.lower()}" if verdict else "level.not_assessed")


def quiz_sentence(view: TeacherView, learner: int, concept: int) -> str:
    """What the answers show, whatever level the teacher has set."""
    if (claim := view.claims.claim(learner, concept)) is None:
        return say("level.not_assessed")
    name = view.scale.name
    return say(f"claim.{claim.form}", level=name(claim.level), other=name(claim.other))


def level_sentence(view: TeacherView, learner: int, concept: int) -> str:
    if (judgement := view.judgements.get((learner, concept))) is None:
        return quiz_sentence(view, learner, concept)
    level, date = view.scale.name(judgement.level), judgement.date
    return (
        say("claim.judged_on", level=level, date=day(date))
        if date
        else say("claim.judged", level=level)
    )


def time_sentences(growth: Growth, learner: int, concept: int) -> list[str]:
    """A sure move, and the age of old evidence."""
    view, at, lines = growth.view, (learner, concept), []
    if move := growth.named[at]:
        before, after = growth.runs(learner, concept)
        lines.append(
            say(
                "growth.up" if move > 0 else "growth.down",
                when=occasion_name(view, before.last),
                before=marks_words(before.marks, before.out_of),
                after=marks_words(after.marks, after.out_of),
            )
        )
    if view.stale[at]:
        lines.append(
            say("report.last_asked", when=occasion_name(view, view.diagnosis.last_answered[at]))
        )
    return lines


def step_sentence(view: TeacherView, learner: int, concept: int) -> str:
    """For the teacher: the grid's word, and the step that the learner's group has for them."""
    if not view.known[learner, concept]:
        return ""
    scale, word = view.scale, verdict_word(view, learner, concept)
    if scale.is_binary:
        return f"{word}."
    step = int(next_levels(view, np.array([learner]), concept)[0])
    is_untried = view.verdict[learner, concept] == Verdict.CHECK and step > view.targets[concept]
    target = say(
        "verdict.too_few" if is_untried else "verdict.on_target",
        target=scale.name(view.targets[concept]),
        verdict=word.lower(),
    )
    return f"{target} {say('verdict.next', level=step_name(scale, step))}"


def step_name(scale: Scale, level: int) -> str:
    return say("group.beyond") if level > len(scale.levels) else scale.name(level)
