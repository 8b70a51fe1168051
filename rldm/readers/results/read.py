"""Reading one file of results: match it to the bank, read its cells, and account for the rest."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.responses import Responses, Roster, Scoring, require_size
from rldm.model.scoring import total_marks
from rldm.model.text import bare, folded, plain_text
from rldm.readers import headings
from rldm.readers.account import Column, FileAccount, Match
from rldm.readers.choices import Choices
from rldm.readers.files.decode import read_grids
from rldm.readers.files.grid import quoted
from rldm.readers.files.source import Source
from rldm.readers.results.attempts import choose_sittings
from rldm.readers.results.cells import read_cells, worth_nothing
from rldm.readers.results.find import find_results, refuse_if_plainly_too_large
from rldm.readers.results.learners import who_sat
from rldm.readers.results.matching import Matcher, draft_items
from rldm.readers.results.table import Question, ResultsTable
from rldm.words import counted, listed


class Part(NamedTuple):
    """One sheet of results."""

    label: str  # the file's or the sheet's name, which may serve as the class
    account: FileAccount
    bank: ItemBank  # the one given, or an untagged one of the questions found
    responses: Responses | None  # None while nothing matches
    doubt: ChoiceNeededError | None  # what the user must settle before a diagnosis


def read_results_file(
    source: Source, bank: ItemBank | None, choices: Choices, scoring: Scoring
) -> list[Part]:
    refuse_if_plainly_too_large(source, bank, choices)
    grids = read_grids(source, choices.encoding)
    sheets = find_results(source.name, grids, bank, choices)
    parts = []
    for name, table in sheets.items():
        label = name if len(sheets) > 1 else PurePath(source.name).stem
        part = _read(table, label, bank, choices, scoring)
        unread = [(f'sheet "{each}"', "not read") for each in grids if each not in sheets]
        aside = [*part.account.aside, *unread]
        account = replace(part.account, aside=aside, sheets=list(filter(None, grids)))
        parts.append(part._replace(account=account))
        bank = part.bank
    return parts


def _read(
    table: ResultsTable, label: str, bank: ItemBank | None, choices: Choices, scoring: Scoring
) -> Part:
    header, grid, questions = table.header, table.header.grid, table.questions
    if not len(table.rows) or not questions:
        lacking = "learners below" if questions else "questions in"
        raise RldmError(
            f"{grid.name}: there are no {lacking} the headings of {grid.row_label(header.row)}."
        )
    require_size(len(table.rows) if table.plain else 1, len(questions), grid.name)
    ignored, unmarked = set(map(folded, choices.ignore)), worth_nothing(table)
    reasons = {
        at: "left out by your choice" if folded(question.heading) in ignored else "carries no marks"
        for at, question in enumerate(questions)
        if folded(question.heading) in ignored or unmarked[at]
    }
    open_to_match = [at for at in range(len(questions)) if at not in reasons]
    given_bank, doubt = bank, None
    if bank is None:
        items = draft_items([questions[at] for at in open_to_match])
        bank = ItemBank(tuple(items), (), np.zeros((len(items), 0), dtype=np.int8))
        matches = {at: Match(item.id, "new") for at, item in zip(open_to_match, items, strict=True)}
    else:
        matches = _match(table, open_to_match, bank, choices)
        unmatched = [at for at in open_to_match if at not in matches]
        reasons |= dict.fromkeys(unmatched, "not in the item bank")
        doubt = _doubt(table, unmatched, matches, bank, choices)
    sittings = who_sat(table, choices)
    others = [at for at in range(grid.width) if at not in table.used and header.headings[at]]
    aside = [*table.aside, *((_where(table, questions[at]), why) for at, why in reasons.items())]
    aside += [
        (f"{grid.column_label(at)}, {quoted(header.headings[at])}", _why_dropped(header.names[at]))
        for at in others
        if at not in sittings.columns
    ]
    account = FileAccount(
        grid.name,
        table.layout + (", turned on its side" if grid.turned else ""),
        grid.encoding,
        [Column(each.heading, matches.get(at)) for at, each in enumerate(questions)],
        aside,
        about_learners=[(header.headings[at], sittings.columns.get(at, "")) for at in others],
    )
    if not matches:
        return Part(label, account, bank, None, doubt)
    ids = tuple(match.item for match in matches.values())
    known = None if given_bank is None else [bank.questions[item] for item in ids]

    def responses_of(roster: Roster, rows: Ints, unfinished: Sequence[int] = ()) -> Responses:
        marks, full, blank, given = read_cells(
            table, rows, np.array([*matches]), known, choices.cells
        )
        absent = list(unfinished)
        marks[absent] = np.nan
        for each in given.values():
            each.choice[absent] = -1
        by_id = {ids[at]: each for at, each in given.items()}
        return Responses(roster, ids, marks, full, blank, by_id, scoring, grid.name)

    def totals() -> Floats:
        everyone = np.arange(len(table.rows))
        return total_marks(bank, responses_of(Roster.of(everyone.astype(str).tolist()), everyone))

    chosen = choose_sittings(table, sittings, totals, choices)
    account = replace(account, aside=[*aside, *chosen.aside], notes=chosen.notes)
    responses = responses_of(chosen.roster, chosen.sittings, chosen.unfinished)
    return Part(label, account, bank, responses, doubt)


def _why_dropped(name: str) -> str:
    return "a total, not a question" if name in headings.TOTALS or not name else "not needed"


def _where(table: ResultsTable, question: Question) -> str:
    heading = quoted(plain_text(question.heading)) if question.heading else "without a heading"
    return f"{table.header.grid.column_label(question.column)}, {heading}"


def _match(
    table: ResultsTable, among: list[int], bank: ItemBank, choices: Choices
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
    matches = Matcher(bank).match(questions, chosen)
    if choices.by_position:
        taken = {match.item for match in matches.values()}
        free = [item for item in bank.questions if item not in taken]
        left = [at for at in range(len(questions)) if at not in matches]
        if left and free and len(left) != len(free):
            raise ChoiceNeededError(
                f"{grid.name}: {counted(len(left), 'column')} cannot be matched in order to "
                f"{counted(len(free), 'item')}. Leave the extra columns out, or match each by "
                "name.",
                "match",
            )
        matches |= {at: Match(item, "position") for at, item in zip(left, free, strict=False)}
    seen: dict[str, Question] = {}
    for at, match in matches.items():
        if (first := seen.setdefault(match.item, questions[at])) is not questions[at]:
            raise ChoiceNeededError(
                f"{grid.name}: {_where(table, first)} and {_where(table, questions[at])} are both "
                f"the item {match.item}. Rename or remove one.",
                "match",
            )
    return {among[at]: match for at, match in sorted(matches.items())}


def _doubt(
    table: ResultsTable,
    unmatched: list[int],
    matches: dict[int, Match],
    bank: ItemBank,
    choices: Choices,
) -> ChoiceNeededError | None:
    """A column that looks like a question is never left out without the user's word."""
    grid = table.header.grid
    if not matches:
        headed = listed([quoted(plain_text(table.questions[at].heading)) for at in unmatched], 3)
        in_order = len(unmatched) == len(bank.questions)
        return ChoiceNeededError(
            f"{grid.name}: none of its questions ({headed}) matches an id, alias, wording or "
            f"number in the item bank ({listed(list(bank.questions), 3)}). "
            + (
                "If they stand in the bank's order, confirm that."
                if in_order
                else "Is it the right bank? If so, match each column to its item."
            ),
            "by_position" if in_order else "match",
        )
    shapes = {re.sub(r"\d+", "0", bare(table.questions[at].heading)) for at in matches}

    def is_question(at: int) -> bool:
        if not table.plain or re.sub(r"\d+", "0", bare(table.questions[at].heading)) in shapes:
            return True
        assert table.marks is not None
        words = set(grid.words[np.unique(grid.at(table.marks[:, at]))]) - {"", "NA"}
        return bool(words) and words <= {"0", "1"}

    doubtful = [] if choices.skip_unmatched else list(filter(is_question, unmatched))
    if not doubtful:
        return None
    return ChoiceNeededError(
        f"{grid.name}, {listed([_where(table, table.questions[at]) for at in doubtful], 4)}: not "
        "in "
        "the item bank. Add it to the bank, match it to an item, or confirm that it is left out.",
        "skip_unmatched",
    )
