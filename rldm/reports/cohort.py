"""The report model for a class. The Class page shows the same parts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rldm.analysis.answers.chosen import sittings
from rldm.analysis.change.growth import Growth, since
from rldm.analysis.items.flags import find_flags
from rldm.analysis.teaching.check_again import misfits, open_cases, stale_concepts
from rldm.analysis.teaching.headlines import first_plan
from rldm.analysis.teaching.next_steps import groups, next_levels
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import palette
from rldm.engine.arrays import Ints
from rldm.model.bank import Item
from rldm.model.diagnosis import NOT_ASSESSED
from rldm.progress import Progress, silent
from rldm.reports.cards import MOST_NAMES, Card, Section, names_of
from rldm.reports.misconceptions import misconception_sections
from rldm.sentences.answers import hardest_lines, misled_sentence
from rldm.sentences.cohort import (
    cautions,
    change_sentence,
    group_activity,
    group_title,
    headlines,
    misfit_sentence,
    plan_reason,
)
from rldm.sentences.course import basis, occasion_name, shown_title
from rldm.sentences.items import worded
from rldm.sentences.learner import (
    band_name,
    described,
    level_sentence,
    level_word,
    quiz_sentence,
    step_name,
    tally,
    target_name,
    verdict_word,
)
from rldm.words import counted, listed, say


class Cell(NamedTuple):
    word: str
    fill: str
    ink: str
    tally: str
    detail: str


class GridRow(NamedTuple):
    learner: int
    name: str
    cells: list[Cell]


class LevelGrid(NamedTuple):
    concepts: list[tuple[str, str]]  # each with its target
    rows: list[GridRow]
    key: str


class Slice(NamedTuple):
    name: str
    share: float
    fill: str
    ink: str


class Bar(NamedTuple):
    label: str
    slices: list[Slice]
    reached: str


class Change(NamedTuple):
    title: str
    lines: list[str]
    sections: list[Section]


class CohortReport(NamedTuple):
    title: str
    subtitle: str
    headlines: list[str]
    cautions: list[str]
    grid: LevelGrid
    spread: list[Bar]
    plan_reason: str
    groups: list[Section]
    misconceptions: list[Section]
    check: list[Section]
    hardest: list[str]
    flags: list[Section]
    change: Change | None
    basis: str


def _cell(view: TeacherView, learner: int, concept: int, by_target: bool) -> Cell:
    at = learner, concept
    verdict, star, detail = (
        view.verdict[at],
        " ★" * bool(view.judged[at]),
        level_sentence(view, *at),
    )
    if star:
        detail += ". " + say("claim.quiz_alone", sentence=quiz_sentence(view, *at))
    if by_target:
        word, colour = verdict_word(view, *at), palette.VERDICTS[verdict]
    else:
        level = view.secure[at] if view.known[at] else NOT_ASSESSED
        word, colour = level_word(view, *at), palette.level_colour(view.scale, level)
    return Cell(word + star, *colour, tally(view, *at), detail)


def grid(
    view: TeacherView,
    rows: Ints,
    by_target: bool = True,
    progress: Progress = silent,
    only: Sequence[int] = (),
) -> LevelGrid:
    concepts = only or range(len(view.concepts))
    targets = [
        ""
        if view.scale.is_binary
        else say("report.target", level=target_name(view.scale, view.targets[at]))
        for at in concepts
    ]
    lines = []
    for done, row in enumerate(rows.tolist()):
        progress(done / len(rows), "Writing the grid")
        lines.append(
            GridRow(row, view.labels[row], [_cell(view, row, at, by_target) for at in concepts])
        )
    return LevelGrid(
        [(view.concepts[at], target) for at, target in zip(concepts, targets, strict=True)],
        lines,
        say("group.star") * bool(view.judged[rows].any()),
    )


def judged_within(view: TeacherView, shown: TeacherView, rows: Ints) -> str:
    """The levels that the teacher set on single concepts, where `shown` has only their domains."""
    cells = np.argwhere(view.judged[rows]) if shown is not view else ()
    levels = [
        say(
            "group.star_on",
            name=view.labels[rows[at]],
            concept=view.concepts[concept],
            level=view.scale.name(view.level[rows[at], concept]),
        )
        for at, concept in cells
    ]
    return say("group.stars_within", levels=listed(levels, MOST_NAMES)) if levels else ""


def bar(view: TeacherView, rows: Ints, concept: int, label: str) -> Bar:
    learners, target = view.spread(rows, concept), view.targets[concept]
    if not learners.any():
        return Bar(label, [], say("level.not_assessed"))
    shares, tested = learners / learners.sum(), view.tested(concept)
    slices = []
    for floor in [0, *tested]:
        name = band_name(view, concept, floor)
        if floor == max(tested, default=0) < len(view.scale.levels):
            name = say("claim.or_above", level=name)
        slices.append(Slice(name, float(shares[floor]), *palette.level_colour(view.scale, floor)))
    reached = say(
        "report.share_reached",
        share=shares[target:].sum(),
        target=target_name(view.scale, view.targets[concept]),
    )
    return Bar(label, slices, reached)


def group_cards(view: TeacherView, rows: Ints, concept: int) -> Section:
    """A learner whose own next step is not the group's is named again, with that step."""

    def names(who: Ints) -> str:
        return listed(
            [view.labels[row] + " ★" * bool(view.judged[row, concept]) for row in who], MOST_NAMES
        )

    cards = []
    for group in groups(view, rows, concept):
        steps, is_check = next_levels(view, group.learners, concept), group.kind == "check"
        lines = [group_activity(view, concept, group)]
        for position, count in () if is_check else group.missed[:2]:
            item = view.item(position)
            lines.append(
                say("group.missed", question=item.id, count=count, text=item.text).strip(" :")
            )
        for own in sorted(set(steps.tolist()) - {group.level}):
            after_check = "group.step_if_missed" if own < group.level else "group.step_if_right"
            key, level = after_check if is_check else "group.step", step_name(view.scale, own)
            lines.append(say(key, level=level, names=names(group.learners[steps == own])))
        title = f"{group_title(view.scale, group)} ({len(group.learners):,})"
        cards.append(Card(title, names(group.learners), lines))
    return Section(described(view, view.concepts[concept]), cards)


def check_cards(view: TeacherView, rows: Ints) -> list[Section]:
    sections = []
    key = "report.check_concept_binary" if view.scale.is_binary else "report.check_concept"
    for at, concept in enumerate(view.concepts):
        cases = open_cases(view, rows, at).items()
        if cards := [
            Card(say(f"verdict.{leaning}").capitalize(), names_of(view, who), [])
            for leaning, who in cases
        ]:
            sections.append(
                Section(
                    say(key, concept=concept, target=target_name(view.scale, view.targets[at])),
                    cards,
                )
            )
    if stale := [
        Card(view.concepts[at], "", [say("report.stale_since", when=occasion_name(view, last))])
        for at, last in stale_concepts(view, rows).items()
    ]:
        sections.append(Section(say("report.stale"), stale))
    if odd := [
        Card(view.labels[each.learner], "", [misfit_sentence(each)]) for each in misfits(view, rows)
    ]:
        sections.append(Section(say("report.misfits"), odd))
    return sections


def change(growth: Growth, rows: Ints) -> Change:
    """Of the class, and of those who surely moved, concept by concept."""
    view, lines, movers, unknown = growth.view, [], [], {}
    for at, concept in enumerate(view.concepts):
        if found := growth.for_cohort(rows, at):
            lines.append(change_sentence(concept, found))
        else:
            unknown[concept] = map(view.item, growth.asked_twice.to_ask_again(at))
        if (moves := growth.named[rows, at]).any():
            ways = ("growth.rose", rows[moves > 0]), ("growth.fell", rows[moves < 0])
            said = [say(key, names=names_of(view, who)) for key, who in ways if len(who)]
            movers.append(Card(concept, " ".join(said), [say("growth.others")]))
    again = [
        Card(name, "", [f"{each.id} {each.text}" for each in own]) for name, own in unknown.items()
    ]
    lines += [say("growth.nothing_common", concepts=listed([*unknown]))] if unknown else []
    return Change(
        say("report.change", when=occasion_name(view, growth.since)),
        lines + [say("growth.nobody")] * (not movers),
        [
            Section(say("growth.movers"), movers),
            Section(say("growth.ask_again"), [each for each in again if each.lines]),
        ],
    )


def flag_cards(view: TeacherView) -> list[Card]:
    cards = []
    for flag in find_flags(view.diagnosis):
        each = worded(flag)
        item = view.item(view.diagnosis.bank.ids.index(each.item))
        lines = [item.text, _misled(view, item) if flag.fault.doubts_key else "", each.evidence]
        cards.append(Card(f"{each.item}: {each.flag}", each.advice, list(filter(None, lines))))
    return cards


def _misled(view: TeacherView, item: Item) -> str:
    asked = (own.questions.get(item.question) for own in sittings(view.course).values())
    return next(filter(None, (misled_sentence(each) for each in asked if each)), "")


def cohort_report(
    view: TeacherView, shown: TeacherView, rows: Ints, cohort: str = "", progress: Progress = silent
) -> CohortReport:
    """Levels are given as `shown` has them, which may be by domain."""
    concepts, plan = list(enumerate(shown.concepts)), first_plan(view, rows)
    table = grid(shown, rows, progress=progress)
    return CohortReport(
        say("report.class_title"),
        " · ".join(filter(None, [shown_title(view), cohort, counted(len(rows), "learner")])),
        headlines(view, rows),
        cautions(view.diagnosis),
        table._replace(key=judged_within(view, shown, rows) or table.key),
        [bar(shown, rows, at, concept) for at, concept in concepts],
        plan_reason(view, plan),
        [group_cards(view, rows, plan.concept)],
        misconception_sections(view, rows),
        check_cards(shown, rows),
        hardest_lines(view.course, rows),
        [Section(say("report.flags"), flag_cards(view))],
        change(since(shown), rows) if len(view.occasions) > 1 else None,
        basis(view),
    )
