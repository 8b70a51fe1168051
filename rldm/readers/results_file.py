"""Reading one file of results: find its sheet and layout, match it to the bank, read its cells."""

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
from rldm.model.text import bare, folded
from rldm.readers import headings, layouts
from rldm.readers.account import Column, FileAccount
from rldm.readers.attempts import choose_sittings
from rldm.readers.cells import read_cells, worth_nothing
from rldm.readers.choices import ALL_SHEETS, Choices
from rldm.readers.decode import read_grids
from rldm.readers.grid import Grid, Header, quoted
from rldm.readers.layouts import table
from rldm.readers.learners import named_column, who_sat
from rldm.readers.matching import Match, Matcher, draft_items, plain_text
from rldm.readers.sheet import Question, Sheet
from rldm.readers.source import Source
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
    grids = read_grids(source, choices.encoding)
    sheets = _sheets(source.name, grids, bank, choices)
    parts = []
    for name, sheet in sheets.items():
        label = name if len(sheets) > 1 else PurePath(source.name).stem
        part = _read(sheet, label, bank, choices, scoring)
        unread = [(f'sheet "{each}"', "not read") for each in grids if each not in sheets]
        aside = [*part.account.aside, *unread]
        account = replace(part.account, aside=aside, sheets=list(filter(None, grids)))
        parts.append(part._replace(account=account))
        bank = part.bank
    return parts


def _sheets(
    file: str, grids: dict[str, Grid], bank: ItemBank | None, choices: Choices
) -> dict[str, Sheet]:
    """The sheet that holds the results; or several, where the user asked for all."""
    wanted = choices.sheet if choices.sheet and "" not in grids else None
    named = [name for name in grids if wanted and folded(name) == folded(wanted)]
    if wanted and not named and wanted != ALL_SHEETS:
        raise ChoiceNeededError(
            f"{file} has no sheet {quoted(wanted)}, only {listed([*grids])}.", "sheet", [*grids]
        )
    grids = {name: grids[name] for name in named or grids}
    sheets = {name: sheet for name, grid in grids.items() if (sheet := layouts.recognise(grid))}
    sheets = sheets or _tables(file, grids, bank, choices)
    if len(sheets) > 1 and wanted != ALL_SHEETS:
        raise ChoiceNeededError(
            f"{file} has results on several sheets: {listed([quoted(name) for name in sheets])}. "
            f'Choose one, or "{ALL_SHEETS}" to read each as a class.',
            "sheet",
            [*sheets, ALL_SHEETS],
        )
    return sheets


def _tables(
    file: str, grids: dict[str, Grid], bank: ItemBank | None, choices: Choices
) -> dict[str, Sheet]:
    knows = None if bank is None else Matcher(bank).knows
    found = {name: table.best_header(grid, knows) for name, grid in grids.items()}
    if bank is not None and max(known for known, _ in found.values()) < min(3, len(bank)):
        for name, grid in grids.items():  # questions may run down the side
            if len(grid.codes) <= 2 * len(bank) + 50:
                turned = table.best_header(grid.transposed(), knows)
                found[name] = turned if turned[0] > max(found[name][0], 2) else found[name]
    headers = {name: header for name, (_, header) in found.items() if header}
    if not headers:
        raise RldmError(
            f"{file}: no table was found. It needs a row of headings, with a column for the "
            "learner and one for each question."
        )
    most = max(known for known, _ in found.values())
    if most:
        headers = {name: each for name, each in headers.items() if 2 * found[name][0] > most}
    else:  # with nothing to go by, the largest, and any with the same headings
        largest = max(headers.values(), key=lambda each: np.count_nonzero(each.grid.codes))
        headers = {name: each for name, each in headers.items() if each.names == largest.names}
    sheets = {}
    for name, header in headers.items():
        _require_not_a_bank(header, bank)
        chosen = (
            named_column(header, choices.learner_column, "learner_column"),
            named_column(header, choices.class_column, "class_column"),
        )
        sheets[name] = table.recognise(header, knows, *chosen)
    return sheets


def _require_not_a_bank(found: Header, bank: ItemBank | None) -> None:
    grid = found.grid
    header = table.best_header(grid.transposed(), None)[1] if grid.turned else found
    if header is None or header.find((*headings.IDS, *headings.NAMES)) is not None:
        return
    names = set(header.names)
    concepts, items = (
        (set(map(bare, each)) for each in (bank.concepts, bank.ids)) if bank else (set(), set())
    )
    has_concepts = bool(concepts) and concepts <= names and not items & names
    if has_concepts or (not grid.turned and "item" in names):
        raise RldmError(
            f"{grid.name} looks like an item bank, not results: it has a row for each item. "
            "Are the two files swapped?"
        )


def _read(
    sheet: Sheet, label: str, bank: ItemBank | None, choices: Choices, scoring: Scoring
) -> Part:
    header, grid, questions = sheet.header, sheet.header.grid, sheet.questions
    if not len(sheet.rows) or not questions:
        lacking = "learners below" if questions else "questions in"
        raise RldmError(
            f"{grid.name}: there are no {lacking} the headings of {grid.row_label(header.row)}."
        )
    require_size(len(sheet.rows) if sheet.plain else 1, len(questions), grid.name)
    ignored, unmarked = set(map(folded, choices.ignore)), worth_nothing(sheet)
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
        matches = _match(sheet, open_to_match, bank, choices)
        unmatched = [at for at in open_to_match if at not in matches]
        reasons |= dict.fromkeys(unmatched, "not in the item bank")
        doubt = _doubt(sheet, unmatched, matches, bank, choices)
    sittings = who_sat(sheet, choices)
    others = [at for at in range(grid.width) if at not in sheet.used and header.headings[at]]
    aside = [*sheet.aside, *((_where(sheet, questions[at]), why) for at, why in reasons.items())]
    aside += [
        (f"{grid.column_label(at)}, {quoted(header.headings[at])}", _why_dropped(header.names[at]))
        for at in others
        if at not in sittings.columns
    ]
    account = FileAccount(
        grid.name,
        sheet.layout + (", turned on its side" if grid.turned else ""),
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
            sheet, rows, np.array([*matches]), known, choices.cells
        )
        absent = list(unfinished)
        marks[absent] = np.nan
        for each in given.values():
            each.choice[absent] = -1
        by_id = {ids[at]: each for at, each in given.items()}
        return Responses(roster, ids, marks, full, blank, by_id, scoring, grid.name)

    def totals() -> Floats:
        everyone = np.arange(len(sheet.rows))
        return total_marks(bank, responses_of(Roster.of(everyone.astype(str).tolist()), everyone))

    chosen = choose_sittings(sheet, sittings, totals, choices)
    account = replace(account, aside=[*aside, *chosen.aside], notes=chosen.notes)
    responses = responses_of(chosen.roster, chosen.sittings, chosen.unfinished)
    return Part(label, account, bank, responses, doubt)


def _why_dropped(name: str) -> str:
    return "a total, not a question" if name in headings.TOTALS or not name else "not needed"


def _where(sheet: Sheet, question: Question) -> str:
    heading = quoted(plain_text(question.heading)) if question.heading else "without a heading"
    return f"{sheet.header.grid.column_label(question.column)}, {heading}"


def _match(sheet: Sheet, among: list[int], bank: ItemBank, choices: Choices) -> dict[int, Match]:
    questions, grid = [sheet.questions[at] for at in among], sheet.header.grid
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
                f"{counted(len(free), 'item')}. Leave the extra columns out, or match each by name.",
                "match",
            )
        matches |= {at: Match(item, "position") for at, item in zip(left, free, strict=False)}
    seen: dict[str, Question] = {}
    for at, match in matches.items():
        if (first := seen.setdefault(match.item, questions[at])) is not questions[at]:
            raise ChoiceNeededError(
                f"{grid.name}: {_where(sheet, first)} and {_where(sheet, questions[at])} are both "
                f"the item {match.item}. Rename or remove one.",
                "match",
            )
    return {among[at]: match for at, match in sorted(matches.items())}


def _doubt(
    sheet: Sheet, unmatched: list[int], matches: dict[int, Match], bank: ItemBank, choices: Choices
) -> ChoiceNeededError | None:
    """A column that looks like a question is never left out without the user's word."""
    grid = sheet.header.grid
    if not matches:
        headed = listed([quoted(plain_text(sheet.questions[at].heading)) for at in unmatched], 3)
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
    shapes = {re.sub(r"\d+", "0", bare(sheet.questions[at].heading)) for at in matches}

    def is_question(at: int) -> bool:
        if not sheet.plain or re.sub(r"\d+", "0", bare(sheet.questions[at].heading)) in shapes:
            return True
        assert sheet.marks is not None
        words = set(grid.words[np.unique(grid.at(sheet.marks[:, at]))]) - {"", "NA"}
        return bool(words) and words <= {"0", "1"}

    doubtful = [] if choices.skip_unmatched else list(filter(is_question, unmatched))
    if not doubtful:
        return None
    return ChoiceNeededError(
        f"{grid.name}, {listed([_where(sheet, sheet.questions[at]) for at in doubtful], 4)}: not in "
        "the item bank. Add it to the bank, match it to an item, or confirm that it is left out.",
        "skip_unmatched",
    )
