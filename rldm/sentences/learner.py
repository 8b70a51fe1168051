"""What is said of one learner on one concept."""

from rldm.analysis.teaching.claims import Verdict
from rldm.analysis.teaching.growth import Growth
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosis import NOT_ASSESSED
from rldm.model.scale import Scale
from rldm.sentences.course import occasion_name
from rldm.words import day, say


def level_name(scale: Scale, level: int) -> str:
    return say("level.not_assessed") if level == NOT_ASSESSED else scale.name(level)


def band_name(view: TeacherView, concept: int, floor: int) -> str:
    """A band in a word or two, claiming no level that was not tested."""
    ceiling = view.diagnosis.bands.ceiling_of[concept, floor]
    if floor == 0 < ceiling < view.scale.top:
        return say("claim.lowest_untested", level=view.scale.name(ceiling + 1))
    return view.scale.name(floor)


def target_name(scale: Scale, level: int) -> str:
    return say("headline.the_target") if scale.is_binary else scale.name(level)


def level_word(view: TeacherView, learner: int, concept: int) -> str:
    """The level in a word, with a question mark where it is not sure."""
    at = learner, concept
    if view.judged[at] or not view.known[at]:
        return level_name(view.scale, view.level[at])
    name = band_name(view, concept, view.level[at])
    if not view.sure[at]:
        return say("claim.unsure", level=name)
    is_hardest = 0 < view.level[at] == view.diagnosis.hardest[at] < len(view.scale.levels)
    return say("claim.no_harder", level=name) if is_hardest else name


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


def time_sentence(growth: Growth, learner: int, concept: int) -> str:
    """A sure move, and the age of old evidence; else nothing."""
    view, at, lines = growth.view, (learner, concept), []
    if move := growth.named[at]:
        key = ("growth.up" if move > 0 else "growth.down") + "_binary" * view.scale.is_binary
        lines.append(
            say(key, level=view.scale.name(abs(move)), when=occasion_name(view, growth.since))
        )
    if view.stale[at]:
        lines.append(
            say("report.last_asked", when=occasion_name(view, view.diagnosis.last_answered[at]))
        )
    return " ".join(lines)
