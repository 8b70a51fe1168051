"""Any sequence of a teacher's changes, beside a plain record of what the course should hold."""

import datetime
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import rldm
from rldm.model.changes import quizzes
from rldm.model.changes.corrections import with_mark
from rldm.model.course import Course
from rldm.model.quiz import Judgement
from rldm.readers.course.adding import applied
from rldm.readers.course.arguments import manner_of
from rldm.readers.course.drops import Drop
from rldm.storage.library import Library
from rldm.storage.undo import MOST_STEPS, Kept
from tests.support import bank, marks, text

NAMES = {
    "0071": "Ana Elm",
    "0072": "Bo Fern",
    "0073": "Cy Oak",
    "0074": "Di Yew",
    "0075": "Zoë Ash",
}
BANK = "item,Sums\nQ1,1\nQ2,3"
sheets = st.dictionaries(
    st.sampled_from([*NAMES]), st.text("01", min_size=2, max_size=2), min_size=1
)
some = st.integers(0, 99)


def pick(things, number):
    return sorted(things)[number % len(things)]


class Teacher(RuleBasedStateMachine):
    """`expected` has a learner's marks under (date, id), and what was written under (kind, id)."""

    @initialize(sheet=sheets)
    def start(self, sheet):
        self.folder = tempfile.TemporaryDirectory()
        self.library, self.revision = Library(Path(self.folder.name)), None
        self.kept, self.expected, self.history = Kept(Course(rldm.read_bank(bank(BANK)))), {}, []
        self.by_hand = set()
        self.add(sheet, 15)
        self.kept, self.history = Kept(self.kept.course), []

    def teardown(self):
        if hasattr(self, "folder"):
            self.folder.cleanup()

    def change(self, course, expected):
        if (kept := self.kept.changed(course)) is not self.kept:
            self.history = [self.expected, *self.history[: MOST_STEPS - 1]]
        self.kept, self.expected = kept, expected

    def dates(self):
        return [quiz.date for quiz in self.kept.course.quizzes]

    @rule(sheet=sheets, day=st.sampled_from([1, 8, 15, 22]))
    def add(self, sheet, day):
        """A new quiz; or, on a date that has one, corrected marks and late sitters."""
        date = datetime.date(2025, 9, day)
        if date in self.by_hand:  # a mark that was set by hand has its own rule against a file's
            return
        rows = (f"{id_},{NAMES[id_]},{','.join(own)}" for id_, own in sheet.items())
        quiz = self.dates().index(date) + 1 if date in self.dates() else "new"
        drop = Drop(text("\n".join(["id,name,Q1,Q2", *rows])), date, quiz)
        manner = manner_of({"questions": "same", "doubtful_learners": "new"})
        course = applied(self.kept.course, [drop], None, manner)[0]
        self.change(course, self.expected | {(date, id_): own for id_, own in sheet.items()})

    @rule(quiz=some, who=some, question=st.integers(0, 1), mark=st.integers(0, 1))
    def correct(self, quiz, who, question, mark):
        date = pick(self.dates(), quiz)
        who = pick([id_ for own, id_ in self.expected if own == date], who)
        course = with_mark(
            self.kept.course, self.dates().index(date), who, f"Q{question + 1}", mark
        )
        own = self.expected[date, who]
        self.by_hand.add(date)
        self.change(
            course, self.expected | {(date, who): f"{own[:question]}{mark}{own[question + 1 :]}"}
        )

    @rule(who=some, said=st.sampled_from(["", "Good", "Très\nbien"]), level=st.integers(0, 2))
    def write(self, who, said, level):
        who = pick(self.kept.course.roster.ids, who)
        course = self.kept.course.commented(who, said)
        course = course.judged(who, "Sums", Judgement(level) if level else None)
        written = self.expected | {("comment", who): said, ("level", who): level}
        self.change(course, {key: own for key, own in written.items() if own})

    @precondition(lambda self: len(self.dates()) > 1)
    @rule(quiz=some)
    def remove(self, quiz):
        date = pick(self.dates(), quiz)
        staying = {id_ for own, id_ in self.expected if own in self.dates() and own != date}
        rest = {
            key: own for key, own in self.expected.items() if key[0] != date and key[1] in staying
        }
        self.change(quizzes.without_quiz(self.kept.course, self.dates().index(date)), rest)

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        self.kept, self.expected = self.kept.undone(), self.history.pop(0)

    @rule()
    def save_and_reopen(self):
        self.library.save("own", self.kept, self.revision)
        self.kept, self.revision = self.library.open("own")

    @invariant()
    def nothing_is_lost(self):
        course = self.kept.course
        found = {
            (date, id_): own
            for at, date in enumerate(self.dates())
            for id_, own in marks(course, at).items()
        }
        found |= {("comment", who): said for who, said in course.comments.items()}
        found |= {("level", who): own.level for (who, _), own in course.judgements.items()}
        assert found == self.expected
        assert (self.dates(), len(self.kept.steps)) == (sorted(self.dates()), len(self.history))


TestNoSequenceLosesAMarkOrAComment = Teacher.TestCase
TestNoSequenceLosesAMarkOrAComment.settings = settings(max_examples=30, stateful_step_count=25)
