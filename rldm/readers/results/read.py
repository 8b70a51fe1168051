"""Reading one file of results: match it to the bank, read its cells, and account for the rest."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.responses import Responses, Roster, Scoring, require_size
from rldm.model.scoring import total_marks
from rldm.model.text import bare, folded, quoted
from rldm.readers.account import Column, FileAccount, Match
from rldm.readers.choices import Choices
from rldm.readers.files.decode import read_grids
from rldm.readers.files.source import Source
from rldm.readers.results import doubts
from rldm.readers.results.attempts import choose_sittings, finished_sittings
from rldm.readers.results.cell_kinds import numbers_in
from rldm.readers.results.cells import Hints, read_cells, worth_nothing
from rldm.readers.results.find import find_results, refuse_if_plainly_too_large
from rldm.readers.results.groups import may_group
from rldm.readers.results.layouts.long import MARKING_SHEET
from rldm.readers.results.learners import Sittings, who_sat
from rldm.readers.results.matching import Matcher, draft_items
from rldm.readers.results.new_questions import Growing
from rldm.readers.results.summary_columns import is_total
from rldm.readers.results.table import Question, ResultsTable
from rldm.readers.results.times import rounds, sitting_dates
from rldm.readers.results.totals import Checked, LeftOut, check_totals
from rldm.words import counted, listed

GROUP = "a group"


class Part(NamedTuple):
    """One sheet of results."""

    label: str  # the file's or the sheet's name, which may serve as the class
    account: FileAccount
    bank: ItemBank  # the one given, or an untagged one of the questions found
    responses: Responses | None  # None while nothing matches, or the cells cannot be read
    doubt: ChoiceNeededError | None  # what the user must settle before a diagnosis
    rounds: Sequence[list[int]] = ()


class _Matched(NamedTuple):
    """A table's questions, by their positions in it."""

    bank: ItemBank
    matches: dict[int, Match]
    reasons: dict[int, str]  # for those that are left out
    others: Collection[int]  # of those, the ones that may count towards the file's totals
    notes: list[str]
    doubt: ChoiceNeededError | None


def read_results_file(
    source: Source,
    bank: ItemBank | None,
    choices: Choices,
    scoring: Scoring,
    growing: Growing | None = None,
) -> list[Part]:
    refuse_if_plainly_too_large(source, bank, choices)
    grids = read_grids(source, choices.encoding)
    tables = find_results(source.name, grids, bank, choices)
    parts = []
    for name, table in tables.items():
        label = name if len(tables) > 1 else PurePath(source.name).stem
        part = _read(table, label, _matched(table, bank, choices, growing), choices, scoring)
        if len(part.rounds) >= (choices.round or 0) > 0:
            own = set(part.rounds[(choices.round or 0) - 1])
            table = table.without(
                {row: "sat on another date" for row in table.rows.tolist() if row not in own}
            )
            part = _read(table, label, _matched(table, bank, choices, growing), choices, scoring)
        unread = [(f'sheet "{each}"', "not read") for each in grids if each not in tables]
        aside = [*part.account.aside, *unread]
        account = replace(
            part.account,
            aside=aside,
            sheets=list(filter(None, grids)),
            rounds=len(part.rounds),
            dates=sitting_dates(table, source.name),
        )
        parts.append(part._replace(account=account))
        bank = part.bank
    return parts


def _read(
    table: ResultsTable, label: str, matched: _Matched, choices: Choices, scoring: Scoring
) -> Part:
    sittings = who_sat(table, choices)
    account = _account(table, matched, sittings)
    if not matched.matches:
        return Part(label, account, matched.bank, None, matched.doubt)
    has_bank = bool(matched.bank.concepts) and any(
        by != "new" for _, by in matched.matches.values()
    )
    hints = Hints(choices.cells, scoring.full_marks, has_bank)
    everyone, notes, doubt = _every_sitting(table, matched, hints, scoring, choices.ignore_totals)
    chosen = choose_sittings(table, sittings, lambda: total_marks(matched.bank, everyone), choices)
    if len(chosen.sittings) < len(table.rows) or chosen.unfinished:
        everyone = everyone.only(chosen.sittings)
    account = replace(
        account,
        aside=[*account.aside, *chosen.aside],
        notes=[*account.notes, *notes, *chosen.notes],
    )
    responses = replace(everyone, roster=chosen.roster)
    has_repeats = len(chosen.sittings) < len(table.rows) and not choices.attempt
    who = map(
        lambda id_, name: id_ or name, sittings.ids, sittings.names or sittings.ids, strict=True
    )
    found = rounds(table, list(who)) if has_repeats else []
    return Part(label, account, matched.bank, responses, matched.doubt or doubt, found)


def _every_sitting(
    table: ResultsTable, matched: _Matched, hints: Hints, scoring: Scoring, ignore_totals: bool
) -> Checked:
    """The responses of every attempt, checked against the file's totals."""
    grid, ids = table.header.grid, tuple(match.item for match in matched.matches.values())
    items = [matched.bank.questions[item] for item in ids]
    asked = table.only(list(matched.matches))
    marks, full, blank, given, notes = read_cells(asked, items, hints)
    unfinished = ~finished_sittings(table)
    marks[unfinished] = np.nan
    for each in given.values():
        each.choice[unfinished] = -1
    if len(versions := table.versions) > 1:
        notes.append(
            f"{grid.name} has the versions {listed(versions)}. Each column is taken as the same "
            "question in all of them, which is wrong if the questions themselves were reordered."
        )
    roster = Roster.of(list(map(str, range(len(marks)))))
    responses = Responses(roster, ids, marks, full, blank, given, scoring, grid.name)
    unknown = [table.questions[at].column for at in matched.reasons if at not in matched.others]
    if ignore_totals or not (table.totals or (table.plain and unknown)):
        return Checked(responses, notes)
    cells = table.marks if table.marks is not None else table.answers
    assert cells is not None
    others = numbers_in(grid, grid.at(cells[:, list(matched.reasons)]))
    needs_keys = any(each.needs_key for each in given.values())
    marked, unmarked = (others[:, :0], len(matched.others)) if needs_keys else (others, 0)
    left_out = LeftOut(marked, unmarked, unknown)
    checked = check_totals(asked, matched.bank, responses, left_out)
    return checked._replace(notes=[*notes, *checked.notes])


def _require_cells(table: ResultsTable) -> None:
    grid = table.header.grid
    if not len(table.rows) or not table.questions:
        lacking = "learners below" if table.questions else "questions in"
        raise RldmError(
            f"{grid.name}: there are no {lacking} the headings of "
            f"{grid.row_label(table.header.row)}."
        )
    require_size(len(table.rows), len(table.questions), grid.name)


def _matched(
    table: ResultsTable, bank: ItemBank | None, choices: Choices, growing: Growing | None
) -> _Matched:
    _require_cells(table)
    questions, ignored = table.questions, set(map(folded, choices.ignore))
    unwanted = [at for at, each in enumerate(questions) if folded(each.heading) in ignored]
    kept = set(map(bare, choices.group))
    groups = [at for at, each in enumerate(questions) if bare(each.heading) in kept]
    reasons = dict.fromkeys(np.flatnonzero(worth_nothing(table)).tolist(), "carries no marks")
    reasons |= dict.fromkeys(unwanted, "left out by your choice")
    reasons |= dict.fromkeys(groups, GROUP)
    if not (among := [at for at in range(len(questions)) if at not in reasons]):
        why = "every question is left out" if unwanted else "no question carries marks"
        raise RldmError(f"{table.header.grid.name}: {why}, so there is nothing to read.")
    if bank is None:
        items = draft_items([questions[at] for at in among])
        bank = ItemBank(tuple(items), (), np.zeros((len(items), 0), dtype=np.int8))
        matches = {at: Match(item.id, "new") for at, item in zip(among, items, strict=True)}
        if not (odd := [] if choices.cells else doubts.unlike_questions(table, among)):
            return _Matched(bank, matches, reasons, unwanted, [], None)
        said = doubts.not_a_quiz(table, odd)
        if len(odd) < len(among):
            return _Matched(bank, matches, reasons, unwanted, [f"{said} Leave them out."], None)
        advice = "Is it the right file? If so, say whether the cells hold marks or answers."
        doubt = ChoiceNeededError(f"{said} {advice}", "cells")
        return _Matched(bank, matches, reasons, unwanted, [], doubt)
    matches, repeated = _match(table, among, bank, choices, growing), None
    if growing and not choices.questions and table.layout != MARKING_SHEET:
        own = {among.index(at): match for at, match in matches.items()}
        repeated = growing.doubt(table.header.grid.name, [questions[at] for at in among], own)
    if growing and not growing.has_bank and not choices.skip_unmatched:
        odd = doubts.unlike_questions(table, among)
        new = [place for place, at in enumerate(among) if at not in matches and at not in odd]
        bank, drafts = growing.drafted(bank, [questions[at] for at in among], new)
        matches = dict(sorted((matches | {among[at]: own for at, own in drafts.items()}).items()))
    unmatched = [at for at in among if at not in matches]
    reasons |= dict.fromkeys(unmatched, "not in the item bank")
    if not matches:
        return _Matched(bank, {}, reasons, (), [], doubts.nothing_matches(table, unmatched, bank))
    doubtful = doubts.like_questions(table, unmatched, matches, bank)
    unsettled = (
        doubts.not_in_bank(table, doubtful) if doubtful and not choices.skip_unmatched else None
    )
    return _Matched(bank, matches, reasons, [*unwanted, *doubtful], [], repeated or unsettled)


def _match(
    table: ResultsTable, among: list[int], bank: ItemBank, choices: Choices, growing: Growing | None
) -> dict[int, Match]:
    questions, grid = [table.questions[at] for at in among], table.header.grid
    wishes = {folded(heading): item for heading, item in choices.match.items()}
    if unknown := [item for item in wishes.values() if item not in bank.questions]:
        raise ChoiceNeededError(f"The item bank has no item {quoted(unknown[0])}.", "match")
    chosen = {
        at: wishes[folded(question.heading)]
        for at, question in enumerate(questions)
        if wishes and folded(question.heading) in wishes
    }
    matches = Matcher(bank).match(
        questions,
        chosen,
        growing
        and partial(
            growing.believes, "same" if table.layout == MARKING_SHEET else choices.questions
        ),
    )
    if choices.by_position:
        matches |= _by_position(table, len(questions), matches, _unasked(bank, growing, choices))
    seen: dict[str, Question] = {}
    for at, match in matches.items():
        if (first := seen.setdefault(match.item, questions[at])) is not questions[at]:
            raise ChoiceNeededError(
                f"{grid.name}: {doubts.place_of(table, first)} and "
                f"{doubts.place_of(table, questions[at])} are both the item {match.item}. Rename "
                "or remove one.",
                "match",
            )
    return {among[at]: match for at, match in sorted(matches.items())}


def _unasked(bank: ItemBank, growing: Growing | None, choices: Choices) -> list[str]:
    asked = growing.asked if growing and choices.questions != "same" else ()
    return [name for name in bank.questions if name not in asked] or list(bank.questions)


def _by_position(
    table: ResultsTable, count: int, matches: Mapping[int, Match], among: list[str]
) -> dict[int, Match]:
    taken, name = {match.item for match in matches.values()}, table.header.grid.name
    free = [item for item in among if item not in taken]
    left = [at for at in range(count) if at not in matches]
    if len(left) > 1 and free and table.shuffled:
        raise ChoiceNeededError(
            f"{name}: learners met the questions in different orders, so there is no one order to "
            "match them in. Give the bank their wording, or match each to its item.",
            "match",
        )
    if left and free and len(left) != len(free):
        raise ChoiceNeededError(
            f"{name}: {counted(len(left), 'column')} cannot be matched in order to "
            f"{counted(len(free), 'item')}. Leave the extra columns out, or match each by name.",
            "match",
        )
    return {at: Match(item, "position") for at, item in zip(left, free, strict=False)}


def _account(table: ResultsTable, matched: _Matched, sittings: Sittings) -> FileAccount:
    header, grid = table.header, table.header.grid
    others = [at for at in range(grid.width) if at not in table.used and header.headings[at]]
    roles = sittings.columns | ({} if table.version is None else {table.version: "version"})
    spare = {at for at in others if roles.get(at, "group") in ("group", "version")}
    spare |= {table.questions[at].column for at in matched.reasons if table.plain}
    groups = may_group(header, table.rows, spare)

    def why(column: int) -> str:
        sums_up = column in table.totals or is_total(header.headings[column], header.names[column])
        unneeded = (
            "dropped, unless kept as a group" if header.headings[column] in groups else "not needed"
        )
        return "a total, not a question" if sums_up else unneeded

    aside = [
        *table.aside,
        *(
            (doubts.place_of(table, table.questions[at]), why)
            for at, why in matched.reasons.items()
            if why != GROUP
        ),
        *(
            (f"{grid.column_label(at)}, {quoted(header.headings[at])}", why(at))
            for at in others
            if at not in roles
        ),
    ]
    return FileAccount(
        grid.name,
        table.layout + (", turned on its side" if grid.turned else ""),
        grid.encoding,
        [
            Column(each.heading, matched.matches.get(at))
            for at, each in enumerate(table.questions)
            if matched.reasons.get(at) != GROUP
        ],
        aside,
        [*table.notes, *matched.notes],
        [(header.headings[at], roles.get(at, "")) for at in others],
        groups=groups,
    )
