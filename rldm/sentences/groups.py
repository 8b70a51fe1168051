"""What is said of schools, classes and subgroups, and of the fairness of questions."""

from collections.abc import Sequence

import numpy as np

from rldm.analysis.groups.fairness import FEWEST_ANSWERS, Compared, Fairness
from rldm.analysis.groups.groupings import CLASS, EVERYONE
from rldm.analysis.groups.mantel_haenszel import GRADES
from rldm.analysis.groups.shares import GroupFigures, Interval, Shares
from rldm.sentences.learner import described, target_name
from rldm.words import counted, listed, say

BARE_NAME = 3  # characters, up to which a name such as "Y" or "F" says nothing without its heading


def group_name(by: str, name: str) -> str:
    is_bare = len(name) <= BARE_NAME or name.lower() in ("true", "false", "other", "not given")
    name = {"y": "yes", "n": "no"}.get(name.lower(), name)
    return f"{by}: {name}" if is_bare and by not in (CLASS, EVERYONE) else name


def part_name(figures: GroupFigures, part: int) -> str:
    return described(figures.view, figures.parts[part].name) or say("groups.overall")


def meaning(figures: GroupFigures) -> str:
    view = figures.view
    targets = [target_name(view.scale, level) for level in np.unique(view.targets).tolist()]
    if view.scale.is_binary:
        return say("groups.meaning_binary")
    return say("groups.meaning", targets=" or ".join(targets))


def share_words(reached: Interval, at: tuple[int, int]) -> str:
    value, low, high = (each[at] for each in reached)
    return "–" if np.isnan(value) else say("groups.share", value=value, low=low, high=high)


def gap_words(gap: Interval, at: tuple[int, int]) -> str:
    value, low, high = (
        f"{round(100 * np.nan_to_num(each[at])):+}".replace("-", "−") for each in gap
    )
    return "–" if np.isnan(gap.value[at]) else say("groups.gap", value=value, low=low, high=high)


def gap_sentences(figures: GroupFigures, shares: Shares, on: int = 0) -> list[str]:
    """Those beyond noise `on` a part, or on any, the widest first. Of two, the lower alone."""
    grouping, found = shares.grouping, []
    beyond = shares.beyond_noise & ((np.arange(len(figures.parts)) == on) | (on == 0))
    for group in np.flatnonzero(beyond.any(axis=1)).tolist():
        parts = np.flatnonzero(beyond[group])
        part = 0 if parts[0] == 0 else int(parts[np.abs(shares.gap.value[group, parts]).argmax()])
        gap, low, high = (100 * each[group, part] for each in shares.gap)
        if gap < 0 or len(grouping.names) > 2:
            sentence = say(
                "groups.below" if gap < 0 else "groups.above",
                group=group_name(grouping.by, grouping.names[group]),
                learners=counted(int(grouping.sizes[group]), "learner"),
                points=abs(gap),
                low=min(abs(low), abs(high)),
                high=max(abs(low), abs(high)),
                part=say("groups.on", part=part_name(figures, part))
                if part
                else say("groups.on_all"),
            )
            found.append((-abs(gap), sentence))
    return [sentence for _, sentence in sorted(found)]


def suppressed_sentence(shares: Shares) -> str:
    hidden = int(np.isnan(shares.reached.value).all(axis=1).sum())
    return say("groups.suppressed", count=hidden) if hidden else ""


def flags_of(fairness: Fairness, by: str) -> list[tuple[Compared, int]]:
    """Each flagged question with its group, the surest first. Of two groups, the one that loses."""
    groups = [each for each in fairness.compared if each.by == by]
    found = [
        (each, at)
        for each in groups
        for at in np.flatnonzero(
            each.flagged & ((each.tested.delta < 0) | (len(groups) > 2))
        ).tolist()
    ]
    return sorted(found, key=lambda own: own[0].tested.p[own[1]])


def flag_sentence(fairness: Fairness, compared: Compared, at: int) -> str:
    tested = compared.tested
    return say(
        "fairness.harder" if tested.delta[at] < 0 else "fairness.easier",
        question=fairness.questions[at],
        group=group_name(compared.by, compared.group),
        observed=tested.observed[at],
        expected=tested.expected[at],
        size=say(f"fairness.{GRADES[tested.grade[at]]}"),
    )


def fairness_sentences(fairness: Fairness, by: str) -> list[str]:
    """How many questions were flagged, how many cleared, and of how many nothing can be said."""
    groups = [each for each in fairness.compared if each.by == by]
    if not groups:
        return [say("fairness.one_group", by=by)]
    if not (tested := [each for each in groups if not np.isnan(each.tested.p).all()]):
        return [say("fairness.too_small", by=by, fewest=FEWEST_ANSWERS)]
    flagged = np.logical_or.reduce([each.flagged for each in tested])
    clear = np.logical_and.reduce([each.is_clear for each in tested]) & ~flagged
    small = [each.group for each in groups if np.isnan(each.tested.p).all()]
    counts = {"flagged": flagged.sum(), "clear": clear.sum(), "open": (~flagged & ~clear).sum()}
    lines = [say(f"fairness.{kind}", count=int(n), by=by) for kind, n in counts.items() if n]
    return lines + [say("fairness.small_groups", groups=listed(small, 5))] * bool(small)


def no_gap_sentence(every: Sequence[Shares]) -> str:
    is_tested = any((~np.isnan(each.gap.value)).any() for each in every)
    return say("summary.no_gaps" if is_tested else "summary.untested")


def is_cleared(fairness: Fairness, by: str) -> bool:
    """Whether every question is either flagged or shown to have no large difference."""
    groups = [each for each in fairness.compared if each.by == by]
    return bool(groups) and all((each.is_clear | each.flagged).all() for each in groups)
