"""Checking our reading against the file's own total for each learner.

A total may be scaled, weighted, or a count. Where it is none of those, the cause is looked for:
cells that are shares of full marks, answers that the tool accepted, or another key.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.errors import ChoiceNeededError
from rldm.model.bank import ItemBank
from rldm.model.marking import Marker, Ruling
from rldm.model.responses import Responses
from rldm.model.scoring import earned
from rldm.model.text import quoted
from rldm.readers.results.accepted import Shortfall, accepted_answers, better_key
from rldm.readers.results.cell_kinds import Marks, numbers_in
from rldm.readers.results.summary_columns import agree, rounding_of
from rldm.readers.results.table import ResultsTable
from rldm.words import counted, listed

FEW = 0.1  # of the learners, whose totals a teacher may have changed by hand
SAMPLE = 1000  # learners, to whom weights are fitted
FEWEST = 5  # learners, whose figures would not match ours by chance
SPARE_ROWS = 3  # beyond one for each weight, for a fit to prove something


class Checked(NamedTuple):
    responses: Responses
    notes: Sequence[str] = ()
    doubt: ChoiceNeededError | None = None


class LeftOut(NamedTuple):
    """The file's other questions, which its totals may include."""

    marks: Floats  # (sittings, columns), NaN for what is no number
    unmarked: int  # how many of them hold answers
    may_be_totals: Sequence[int]  # their columns, for a file with no known heading for its total


class _Total(NamedTuple):
    column: int
    rows: Ints  # the sittings that have a total and any answer
    values: Floats
    tolerance: float
    out_of: float


def check_totals(
    table: ResultsTable, bank: ItemBank, responses: Responses, left_out: LeftOut
) -> Checked:
    """`responses` has a row for each of the table's sittings."""
    # The file's totals were made under its own keys and marks.
    scoring = replace(responses.scoring, key_from="file", remark=(), close_answers=None)
    own = replace(responses, scoring=scoring)
    totals = list(_totals(table, responses, table.totals or left_out.may_be_totals))
    marked = {name for name, given in responses.given.items() if not given.needs_key}
    items = (item._replace(accept="") if item.question in marked else item for item in bank.items)
    marker = Marker(bank := replace(bank, items=tuple(items)), own)
    if not totals or any(Ruling.NO_KEY in marker.rulings(item) for item in marker.answered):
        return Checked(responses)
    checks = [_Check(table, bank, own, left_out, total) for total in totals]
    if not table.totals and not (checks := [each for each in checks if each.is_a_total]):
        return Checked(responses)
    for way in _Check.as_shares, _Check.as_read, _Check.with_accepted, _Check.with_weights:
        if found := next(filter(None, map(way, checks)), None):
            return found._replace(responses=replace(found.responses, scoring=responses.scoring))
    return max(checks, key=lambda each: each.agreeing.mean()).disagreement(responses)


def _totals(table: ResultsTable, responses: Responses, columns: Sequence[int]) -> Iterator[_Total]:
    grid = table.header.grid
    for column in columns:
        codes = grid.codes[table.rows, column]
        values = numbers_in(grid, codes)
        rows = np.flatnonzero(~np.isnan(values) & responses.present)
        if len(np.unique(values[rows])) > 1:
            out_of = table.total_out_of or float(np.fmax.reduce(Marks.of(grid, codes).out_of))
            tolerance = rounding_of(grid, codes[rows])
            if table.rounds_marks and table.marks is not None:
                tolerance *= 1 + len(table.questions)
            yield _Total(column, rows, values[rows], tolerance, out_of)


@dataclass(frozen=True, eq=False)
class _Check:
    """One column of totals. Arrays run over the sittings that have one."""

    table: ResultsTable
    bank: ItemBank
    responses: Responses
    left_out: LeftOut
    total: _Total

    @cached_property
    def _earned(self) -> tuple[Floats, Floats]:
        marks, full = earned(self.bank, self.responses)
        return marks[self.total.rows], full

    @cached_property
    def _points(self) -> Floats:
        points = (self.bank.questions[each].points for each in self.responses.questions)
        return np.array(list(points), dtype=float)

    @cached_property
    def _others(self) -> Floats:
        return np.nan_to_num(self.left_out.marks[self.total.rows])

    @cached_property
    def _ours(self) -> Floats:
        return np.nansum(self._earned[0], axis=1)

    @property
    def _heading(self) -> str:
        return quoted(self.table.header.headings[self.total.column])

    def _agree(self, ours: Floats, scaled: bool = False) -> Bools:
        # Whole totals are exact, unless they were scaled or rounded by the tool.
        exact = not scaled and not self.table.rounds_marks and not (ours % 1).any()
        tolerance = min(self.total.tolerance, 0.4) if exact else self.total.tolerance
        return agree(self.total.values, ours, tolerance, scaled)

    @cached_property
    def agreeing(self) -> Bools:
        """Under the way of adding up that suits most learners."""
        marks, full = self._earned
        shares, answered = np.nan_to_num(marks / full), (~np.isnan(marks)).sum(axis=1)
        sums = (
            self._ours,
            self._ours + self._others.sum(axis=1),
            shares @ np.nan_to_num(self._points, nan=1),
            shares.sum(axis=1),
            (shares >= 1).sum(axis=1, dtype=float),
            (shares > 0).sum(axis=1, dtype=float),
            self._ours / np.maximum(answered, 1),
        )
        # Scaled, a few small whole numbers agree with anything.
        scales = (False, True) if self.total.values.max() > 10 * self.total.tolerance else (False,)
        return max((self._agree(each, scaled) for scaled in scales for each in sums), key=np.sum)

    @property
    def is_a_total(self) -> bool:
        """Whether a column that does not say so is a total: of most learners, or under some key."""
        if len(self.total.rows) < FEWEST or len(np.unique(self.total.values)) < 3:
            return False
        is_exact = self.total.values == self._ours
        return bool(is_exact.mean() >= 0.5 or self._better_key or self.as_shares())

    def as_read(self) -> Checked | None:
        return Checked(self.responses) if self.agreeing.all() else None

    def as_shares(self) -> Checked | None:
        """Where the cells are fractions or percentages of full marks, and not points."""
        marks, unstated = self._earned[0], np.isnan(self.responses.full)
        if self.responses.given or not unstated.all() or self._agree(self._ours).all():
            return None
        unit = 1 if np.nanmax(marks) <= 1 else 100
        if np.nanmax(marks) > unit or (
            unit == 100 and np.nanmax(marks) <= max(20, *self._earned[1])
        ):
            return None
        shares = np.nan_to_num(marks) / unit
        sums = [
            scale * shares @ weights / (weights.sum() if scale == 100 else 1)
            for weights in (np.nan_to_num(self._points, nan=1), np.ones(len(unstated)))
            for scale in (1, 100)
        ]
        if not any(self._agree(each).all() for each in sums):
            return None
        kind = "fractions" if unit == 1 else "percentages"
        note = (
            f"The cells are read as {kind} of full marks, as only so do they give {self._heading}."
        )
        return Checked(replace(self.responses, full=np.full(len(unstated), float(unit))), [note])

    @cached_property
    def _shortfalls(self) -> list[Shortfall]:
        """Under each scale that the totals may be on."""
        full = self._earned[1]
        most = self.total.out_of
        whole = float(full.sum())
        scales = [1, 100 / whole] if np.isnan(most) else [most / whole, 1]
        slack = self.left_out.unmarked * float(full.max())
        return [
            Shortfall(
                self.total.rows,
                self.total.values / scale - self._ours - self._others.sum(axis=1) * bool(slack),
                min(self.total.tolerance / scale, 0.4 * float(full.min())),
                slack,
                full,
            )
            for scale in scales
        ]

    def with_accepted(self) -> Checked | None:
        marker = Marker(self.bank, self.responses)
        found = (accepted_answers(marker, each) for each in self._shortfalls)
        return next((Checked(*each) for each in found if each), None)

    @cached_property
    def _better_key(self) -> tuple[str, str] | None:
        marker = Marker(self.bank, self.responses)
        return next(filter(None, (better_key(marker, each) for each in self._shortfalls)), None)

    def with_weights(self) -> Checked | None:
        """Where the questions weigh differently in the total, or wrong answers cost marks."""
        from scipy.optimize import nnls  # slow to load

        marks, full = self._earned
        terms = np.column_stack([np.nan_to_num(marks), self._others, -(marks == 0).sum(axis=1)])
        is_proof = len(terms) >= terms.shape[1] + SPARE_ROWS
        could_differ = np.isnan(self._points).any() and np.nanmax(marks) <= 1
        if self._better_key or not (is_proof or could_differ) or self._are_few(self.agreeing):
            return None
        weights = nnls(terms[:SAMPLE], self.total.values[:SAMPLE], maxiter=50 * len(full) + 500)[0]
        tolerance = 1e-3 if not (self.total.values % 1).any() else 2 * self.total.tolerance
        if not agree(self.total.values, terms @ weights, tolerance).all():
            return None
        note = (
            f"{self._heading} is not the number of right answers. If questions differ in points, "
            "give those in the bank, so that the reading can be checked."
        )
        return Checked(self.responses, [] if is_proof else [note])

    def _are_few(self, agreeing: Bools) -> bool:
        return len(agreeing) > 3 and int((~agreeing).sum()) <= max(1, FEW * len(agreeing))

    def disagreement(self, responses: Responses) -> Checked:
        grid, wrong = self.table.header.grid, np.flatnonzero(~self.agreeing)
        rows = [grid.row_label(int(self.table.rows[self.total.rows[at]])) for at in wrong]
        found = (
            f"{grid.name}: {self._heading} does not agree with the questions for "
            f"{counted(len(wrong), 'learner')} ({listed(rows, 4)}). In {rows[0]} it is "
            f"{self.total.values[wrong[0]]:g}, and the questions add up to "
            f"{self._ours[wrong[0]]:g}."
        )
        is_shifted = np.ptp(self.total.values - self._ours) < 2 * min(self.total.tolerance, 0.4)
        if not self._better_key and (self._are_few(self.agreeing) or is_shifted):
            return Checked(responses, [f"{found} The questions' own marks count."])
        if self._better_key:
            question, key = self._better_key
            cause = f"It would agree if the key of {question} were {quoted(key)}."
        elif any(given.needs_key for given in responses.given.values()):
            cause = "A key may be wrong, or some learners may have sat another version."
        else:
            cause = "A column may be missing or out of place, or the total may include other work."
        advice = "Mend that, or confirm that the totals are to be ignored."
        return Checked(
            responses, [], ChoiceNeededError(f"{found} {cause} {advice}", "ignore_totals")
        )
