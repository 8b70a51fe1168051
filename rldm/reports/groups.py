"""The report model of groups' shares, and of the summary for a board, which names no learner."""

from typing import NamedTuple

import numpy as np

from rldm.analysis.change.growth import since
from rldm.analysis.focus.findings import find_strongest, find_weakest
from rldm.analysis.groups.fairness import Fairness
from rldm.analysis.groups.groupings import CLASS, EVERYONE
from rldm.analysis.groups.shares import GroupFigures, Shares
from rldm.analysis.groups.suppression import FEWEST
from rldm.analysis.teaching.by_domain import by_domain
from rldm.errors import RldmError
from rldm.model.text import bare, folded
from rldm.readers.headings import SCHOOLS
from rldm.sentences import groups as said
from rldm.sentences.cohort import change_sentence, standout_marks
from rldm.sentences.course import shown_title
from rldm.sentences.learner import described
from rldm.words import counted, day, listed, say

MOST_BARS = 14  # in each of the summary's charts
MOST_GAPS = 8
MOST_FLAGS = 4
MOST_CHANGES = 6


class ShareBar(NamedTuple):
    name: str
    learners: str
    ends: tuple[float, float, float] | None  # value, low and high; None if suppressed
    share: str
    gap: str
    beyond_noise: bool


class Chart(NamedTuple):
    title: str
    bars: list[ShareBar]
    note: str


class Summary(NamedTuple):
    title: str
    subtitle: str
    headlines: list[str]
    meaning: str
    charts: list[Chart]
    lists: list[tuple[str, list[str]]]  # each under its heading


def share_bar(shares: Shares, at: tuple[int, int], name: str) -> ShareBar:
    value, low, high = (float(each[at]) for each in shares.reached)
    return ShareBar(
        name,
        f"{shares.grouping.sizes[at[0]]:,}",
        None if np.isnan(value) else (value, low, high),
        said.share_words(shares.reached, at),
        said.gap_words(shares.gap, at),
        bool(shares.beyond_noise[at]),
    )


def group_bars(shares: Shares, part: int) -> list[ShareBar]:
    return [share_bar(shares, (at, part), name) for at, name in enumerate(shares.grouping.names)]


def part_bars(figures: GroupFigures, parts: list[int]) -> list[ShareBar]:
    everyone = figures.shares(EVERYONE)
    return [share_bar(everyone, (0, part), said.part_name(figures, part)) for part in parts]


def _chart(title: str, bars: list[ShareBar], note: str = "") -> Chart:
    """Too many for a page give way to the lowest and the highest."""
    bars = sorted(
        (each for each in bars if each.ends), key=lambda each: each.ends or (), reverse=True
    )
    if len(bars) > MOST_BARS:
        note = f"{say('summary.ends', half=MOST_BARS // 2, count=len(bars))} {note}"
        bars = bars[: MOST_BARS // 2] + bars[-MOST_BARS // 2 :]
    return Chart(title, bars, note.strip())


def _parts_chart(title: str, figures: GroupFigures) -> Chart:
    """In the bank's order, as their shares are no ranking."""
    parts, note = figures.main_parts, say("summary.no_ranking") * (len(figures.main_parts) > 1)
    if len(parts) > MOST_BARS:
        note = f"{say('summary.most_asked', shown=MOST_BARS, count=len(parts))} {note}"
        parts = sorted(sorted(parts, key=figures.questions_on, reverse=True)[:MOST_BARS])
    return Chart(title, [bar for bar in part_bars(figures, parts) if bar.ends], note)


def _standouts(figures: GroupFigures) -> list[str]:
    """The weakest and the strongest domain or concept, where the marks show one."""
    view = by_domain(figures.view)
    if len(view.concepts) == 1:
        return []
    weakest = find_weakest(view, figures.rows, FEWEST).standout
    found = {"weakest": weakest, "strongest": find_strongest(view, figures.rows, weakest, FEWEST)}
    part = "concept" if view is figures.view else "domain"
    return [say("summary.none_stands_out", part=part)] * (not weakest) + [
        say(
            f"summary.{kind}",
            concept=described(view, view.concepts[standout.concept]),
            marks=standout_marks(view, standout),
        )
        for kind, standout in found.items()
        if standout
    ]


def _title(figures: GroupFigures) -> str:
    """A title starts as a file's name, which may be a learner's."""
    title = shown_title(figures.view)
    words = bare(title)
    named = any(
        len(name := bare(each)) > 3 and name in words for each in figures.view.course.roster.labels
    )
    return "" if named else title


def _who_sat(figures: GroupFigures) -> str:
    view, diagnosis, sat = figures.view, figures.diagnosis, len(figures.rows)
    if len(view.occasions) > 1:
        first, *_, last = (diagnosis.answered_on.sum(axis=2) > 0).sum(axis=1)
        return say("summary.sittings", count=len(view.occasions), first=first, last=last, sat=sat)
    usual, date = (
        int(np.median((diagnosis.answers[figures.rows] >= 0).sum(axis=1))),
        view.occasions[0].date,
    )
    when = say("summary.when", day=day(date)) if date else ""
    return say(
        "summary.sat",
        sat=sat,
        listed=len(view.roster),
        when=when,
        questions=counted(usual, "question"),
    )


def _change(figures: GroupFigures) -> list[str]:
    view = by_domain(figures.view)
    concepts = enumerate(view.concepts) if len(view.occasions) > 1 else ()
    changes = ((name, since(view).for_cohort(figures.rows, at)) for at, name in concepts)
    lines = [change_sentence(name, own) for name, own in changes if own and own.learners >= FEWEST]
    return lines[:MOST_CHANGES]


def summary(figures: GroupFigures, fairness: Fairness) -> Summary:
    if len(figures.rows) < FEWEST:
        raise RldmError(
            f"A summary takes {FEWEST} learners or more, so that it shows no one's result."
        )
    kept = [by for by in figures.groupings if by not in (EVERYONE, CLASS)]
    # Never the classes unasked: to a board, that would rank their teachers.
    places = ([by for by in kept if bare(by) in SCHOOLS] or kept)[:1]
    has_domains = not figures.parts[figures.main_parts[0]].is_concept
    title = say("summary.domains" if has_domains else "summary.concepts")
    charts = [_parts_chart(title, figures)]
    for by in places:
        title, note = say("summary.by", by=folded(by)), said.suppressed_sentence(figures.shares(by))
        charts.append(_chart(title, group_bars(figures.pooled(by), 0), note))
    compared = [figures.pooled(by) for by in dict.fromkeys(places + kept)]
    gaps = [line for own in compared for line in said.gap_sentences(figures, own)[: MOST_GAPS // 2]]
    change = _change(figures)
    limits = "why", "compare" if change else "growth", "one", "levels"
    lists = {
        "change": change,
        "gaps": gaps[:MOST_GAPS] or [said.no_gap_sentence(compared)] * bool(compared),
        "fairness": _on_fairness(fairness, kept) if kept else [],
        "cannot": [say(f"summary.cannot_{each}") for each in limits],
    }
    return Summary(
        say("summary.title"),
        _title(figures),
        [
            _who_sat(figures),
            say("summary.overall", share=part_bars(figures, [0])[0].share),
            *_standouts(figures),
        ],
        said.meaning(figures),
        charts,
        [(say(f"summary.{name}"), lines) for name, lines in lists.items() if lines],
    )


def _on_fairness(fairness: Fairness, kept: list[str]) -> list[str]:
    flags = [flag for by in kept for flag in said.flags_of(fairness, by)]
    lines = [said.flag_sentence(fairness, *flag) for flag in flags[:MOST_FLAGS]]
    lines += [say("summary.more_flags", count=len(flags) - MOST_FLAGS)] * (len(flags) > MOST_FLAGS)
    if unsure := [by for by in kept if not said.is_cleared(fairness, by)]:
        lines.append(
            say("summary.unsure" if flags else "summary.none_unsure", by=listed(unsure, 4))
        )
    return lines or [say("summary.no_flags")]
