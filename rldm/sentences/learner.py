"""What is said of one learner on one concept."""

from rldm.analysis.teaching.claims import Verdict
from rldm.analysis.teaching.growth import Growth
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosis import NOT_ASSESSED
from rldm.model.scale import Scale
from rldm.words import say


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
    if view.judged[learner, concept]:
        return say("claim.judged", level=view.scale.name(view.level[learner, concept]))
    return quiz_sentence(view, learner, concept)


def move_sentence(growth: Growth, learner: int, concept: int) -> str:
    """Empty where there is nothing to compare."""
    if (move := growth.move(learner, concept)) is None:
        return ""
    key, scale = "growth.up" if move > 0 else "growth.down", growth.now.scale
    if not move:
        return say("growth.unclear")
    return say(key + "_binary" * scale.is_binary, level=scale.name(abs(move)))
