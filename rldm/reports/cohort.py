"""The report model for a class. The Class page shows the same parts."""

from typing import NamedTuple

import numpy as np

from rldm.analysis.items.flags import find_flags
from rldm.analysis.teaching.check_again import misfits, open_cases, stale_concepts
from rldm.analysis.teaching.growth import Growth, since
from rldm.analysis.teaching.next_steps import groups
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import palette
from rldm.engine.arrays import Ints
from rldm.model.bank import Item
from rldm.model.marking import Marker
from rldm.progress import Progress, silent
from rldm.sentences.cohort import (
    cautions,
    change_sentence,
    group_activity,
    group_title,
    headlines,
    misfit_sentence,
)
from rldm.sentences.course import basis, occasion_name, shown_title
from rldm.sentences.items import worded
from rldm.sentences.learner import (
    band_name,
    level_sentence,
    level_word,
    quiz_sentence,
    target_name,
    verdict_word,
)
from rldm.words import counted, listed, say

MOST_NAMES = 60  # in one group


class Cell(NamedTuple):
    word: str
    fill: str
    ink: str
    sure: bool
    sign: str  # of the verdict on the target
    detail: str


class GridRow(NamedTuple):
    learner: int
    name: str
    cells: list[Cell]


class LevelGrid(NamedTuple):
    concepts: list[tuple[str, str]]  # each with its target
    rows: list[GridRow]


class Slice(NamedTuple):
    name: str
    share: float
    fill: str
    ink: str


class Bar(NamedTuple):
    label: str
    slices: list[Slice]
    reached: str


class Card(NamedTuple):
    title: str
    names: str
    lines: list[str]


class Section(NamedTuple):
    title: str
    cards: list[Card]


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
    groups: list[Section]
    check: list[Section]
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
        word, colour, sure = verdict_word(view, *at), palette.VERDICTS[verdict], True
    else:
        word, colour = level_word(view, *at), palette.level_colour(view.scale, view.level[at])
        sure = bool(view.sure[at] or not view.known[at])
    return Cell(word + star, *colour, sure, palette.SIGNS[verdict], detail)


def grid(
    view: TeacherView, rows: Ints, by_target: bool = False, progress: Progress = silent
) -> LevelGrid:
    concepts = range(len(view.concepts))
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
    return LevelGrid(list(zip(view.concepts, targets, strict=True)), lines)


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


def _names(view: TeacherView, rows: Ints, unsure: int | None = None) -> str:
    """With a question mark after those whose level on the concept `unsure` is not sure."""
    marked = np.zeros(len(rows), dtype=bool) if unsure is None else ~view.sure[rows, unsure]
    return listed(
        [view.labels[row] + " (?)" * mark for row, mark in zip(rows, marked.tolist(), strict=True)],
        MOST_NAMES,
    )


def group_cards(view: TeacherView, rows: Ints, concept: int) -> Section:
    cards = []
    for group in groups(view, rows, concept):
        lines = [group_activity(view.scale, group)]
        for position, count in group.missed[:3]:
            item = view.item(position)
            lines.append(
                say("group.missed", question=item.id, count=count, text=item.text).strip(" :")
            )
        title = f"{group_title(view.scale, group)} ({len(group.learners):,})"
        cards.append(Card(title, _names(view, group.learners, concept), lines))
    return Section(view.concepts[concept], cards)


def check_cards(view: TeacherView, rows: Ints) -> list[Section]:
    sections = []
    key = "report.check_concept_binary" if view.scale.is_binary else "report.check_concept"
    for at, concept in enumerate(view.concepts):
        cases = open_cases(view, rows, at).items()
        if cards := [
            Card(say(f"verdict.{leaning}").capitalize(), _names(view, who), [])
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
            unknown[concept] = map(view.item, growth.to_ask_again(at))
        if (moves := growth.named[rows, at]).any():
            ways = ("growth.rose", rows[moves > 0]), ("growth.fell", rows[moves < 0])
            said = [say(key, names=_names(view, who)) for key, who in ways if len(who)]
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
        lines = [item.text, _chosen(view, item) if flag.fault.doubts_key else "", each.evidence]
        cards.append(Card(f"{each.item}: {each.flag}", each.advice, list(filter(None, lines))))
    return cards


def _chosen(view: TeacherView, item: Item) -> str:
    """What the stronger half answered, where the file has answers and most of them agree."""
    asking = [
        each for each in view.course.counting.values() if item.question in each.responses.given
    ]
    if not asking:
        return ""
    responses = max(asking, key=lambda quiz: len(quiz.responses.roster)).responses
    given, rows = (
        responses.given[item.question],
        [view.roster.row[id_] for id_ in responses.roster.ids],
    )
    totals = np.nansum(view.diagnosis.shares[rows], axis=1)
    counts = np.bincount(
        given.choice[(given.choice >= 0) & (totals >= np.median(totals))], minlength=1
    )
    if counts.max() < 4 or 2 * counts.max() <= counts.sum():
        return ""
    answer = given.answers[counts.argmax()]
    key = Marker(view.course.bank, responses).key(item, answer)
    form = "chosen" if key and answer.kind != "marked" else "chosen_marked"
    return say(f"report.{form}", key=key, answer=answer.text)


def cohort_report(
    view: TeacherView, rows: Ints, cohort: str = "", progress: Progress = silent
) -> CohortReport:
    concepts = list(enumerate(view.concepts))
    return CohortReport(
        say("report.class_title"),
        " · ".join(filter(None, [shown_title(view), cohort, counted(len(rows), "learner")])),
        headlines(view, rows),
        cautions(view.diagnosis),
        grid(view, rows, progress=progress),
        [bar(view, rows, at, concept) for at, concept in concepts],
        [group_cards(view, rows, at) for at, _ in concepts],
        check_cards(view, rows),
        [Section(say("report.flags"), flag_cards(view))],
        change(since(view), rows) if len(view.occasions) > 1 else None,
        basis(view),
    )
