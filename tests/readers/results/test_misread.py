"""The shared files that were once misread or refused. Each does what their manifest says."""

import json

import pytest

import rldm
from rldm.analysis.teaching.verdicts import Verdict
from tests.support import SHARED, bank, needs_shared, text

pytestmark = needs_shared
FOLDER = SHARED / "exports" / "misread"
MANIFEST = json.loads((FOLDER / "manifest.json").read_text("utf-8")) if FOLDER.is_dir() else []
BANKS = {case["file"]: case["bank"] for case in MANIFEST}
CHOICES = {
    "google_sheet_no_names.csv": {"by_position": True},
    "marks_beside_numeric_keys.csv": {"full_marks": 2},
}
STOPS = {
    "scanner_versions.xlsx": ("same_key", "versions A and B"),
    "blackboard_shuffled_by_position.csv": ("match", "different orders"),
    "google_sheet_no_names.csv": ("by_position", "in the bank's order"),
    "marks_beside_numeric_keys.csv": ("cells", "marks or answers"),
    "numeric_answers.csv": ("cells", "marks or answers"),
    "not_a_quiz.csv": ("cells", '"Paid", "Lunch" and "Parent phone" would be taken for questions'),
    "formulas_without_values.xlsx": (None, "cell C2 is a formula with no stored value"),
}
COUNTED = [
    case for case in MANIFEST if case.get("right") and case["file"] not in STOPS.keys() - CHOICES
]


def read(file, items=None, **choices):
    reading = rldm.check(items or (BANKS[file] and FOLDER / BANKS[file]), FOLDER / file, **choices)
    reading.course()
    return reading


def right(reading):
    return (reading.scored.answers == 1).sum(axis=0).tolist()


@pytest.mark.parametrize("case", COUNTED, ids=lambda case: case["file"])
def test_the_counts_are_the_manifests(case):
    reading = read(case["file"], **CHOICES.get(case["file"], {}))
    assert reading.scored.answers.shape == (case["learners"], case["questions"])
    assert sum(right(reading)) == case["right"]
    assert reading.responses.present.all()
    assert case["right"] != 10 or case["questions"] > 3 or right(reading) == [4, 3, 3]


@pytest.mark.parametrize("file", STOPS)
def test_what_cannot_be_settled_stops_and_says_why(file):
    choice, said = STOPS[file]
    with pytest.raises(rldm.RldmError, match=said) as stopped:
        right(read(file))
    assert getattr(stopped.value, "choice", None) == choice


def test_shuffled_questions_are_never_matched_by_position():
    with pytest.raises(rldm.ChoiceNeededError, match="different orders"):
        read("blackboard_shuffled_by_position.csv", by_position=True)


@pytest.mark.parametrize(
    ("file", "layout"),
    [
        ("kahoot_players.xlsx", "Kahoot"),
        ("moodle_no_decimals.csv", "Moodle"),
        ("zipgrade_numbered_headings.csv", "ZipGrade"),
        ("microsoft_forms_pt.xlsx", "Microsoft Forms"),
        ("gradescope_untitled.csv", "Gradescope"),
        ("d2l_renamed_id.csv", "D2L"),
    ],
)
def test_the_tool_is_known(file, layout):
    assert read(file).files[-1].layout.startswith(layout)


@pytest.mark.parametrize(
    ("file", "blanks"),
    [
        ("scanner_blank_word.csv", 3),
        ("d2l_attempt_details.csv", 2),
        ("canvas_blank_matching.csv", 3),
    ],
)
def test_blanks_are_not_wrong(file, blanks):
    reading = read(file)
    assert (reading.responses.blank.sum(), (reading.scored.answers == 0).sum()) == (
        blanks,
        8 - blanks,
    )
    assert not any("attempt" in why for _, why in reading.files[-1].aside)


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("canvas_ungraded_essay.csv", "probably not graded yet"),
        ("moodle_responses_accepted.csv", 'accepted "6" for Q1'),
        ("half_mark_untold.csv", "Partial credit (1 mark)"),
        ("google_forms_no_marks.csv", "no question carries marks"),
        ("canvas_one_id_two_names.csv", "Ida Vale and Ben Orrin have the id 101"),
    ],
)
def test_a_note_says_what_was_done(file, said):
    reading = read(file)
    assert said in " ".join([*reading.notes(), *reading.scored.notes])


@pytest.mark.parametrize(
    ("file", "names", "cohorts"),
    [
        ("moodle_grades_ru.csv", ("Ida Vale", "Ben Orrin"), ("", "")),
        ("name_as_a_question.csv", ("Ana Elm", "Ben Okoro"), ("", "")),
        ("merged_headings.xlsx", ("Ann", "Bob"), ("4B", "4B")),
        ("merged_class.xlsx", ("Ann", "Bob"), ("4B", "4B")),
    ],
)
def test_names_and_classes_are_found(file, names, cohorts):
    for reading in read(file), rldm.check(None, FOLDER / file):
        roster = reading.responses.roster
        assert (roster.names[:2], roster.cohorts[:2]) == (names, cohorts)


def test_the_user_can_name_brightspaces_id():
    assert read("d2l_renamed_id.csv", learner_column="FLastName").responses.roster.ids[0] == "IVale"


def test_the_second_versions_key_can_come_from_the_bank():
    items = bank("item,key,key B,Number\nQ1,A,C,1\nQ2,B,A,2\nQ3,C,B,3")
    assert right(read("scanner_versions.xlsx", items)) == [4, 3, 3]


def test_letter_case_and_another_species_are_wrong():
    assert read("letter_case_matters.csv").scored.answers[:2].tolist() == [[1] * 4, [0] * 4]


def test_sodium_is_an_answer_and_one_is_not_a_thousand():
    drafted = read("sodium_and_thousand.csv").bank
    items = drafted.table().assign(key=[""] * 4 + ["Na", "", "1,000", ""], Science=2).iloc[[4, 6]]
    reading = read("sodium_and_thousand.csv", rldm.read_bank(items), skip_unmatched=True)
    assert reading.scored.answers[:4].tolist() == [[1, 1], [0, 0], [1, 0], [1, 0]]


def test_numbers_taken_for_marks_can_be_answers_later(tmp_path):
    drafted = read("numeric_answers.csv", cells="marks").bank
    items = drafted.table().assign(key=["56", "42", "81", "48"], points=1, Tables=3)
    rldm.diagnose(items, FOLDER / "numeric_answers.csv", cells="marks").save(tmp_path / "test.rldm")
    assert right(rldm.check(tmp_path / "test.rldm", cells="answers")) == [5, 6, 6, 7]


def test_a_class_that_averages_73_percent_is_not_failed():
    view = rldm.diagnose(FOLDER / BANKS[file := "mostly_partial_marks.csv"], FOLDER / file).view
    assert view.share_reached(view.by_name).min() > 0.5
    assert (view.verdict == Verdict.NOT_YET).mean() < 0.2


def test_footers_are_not_learners():
    assert len(read("footer_rows.xlsx").responses.roster) == 8


def test_banks_as_people_write_them():
    wide, long = (
        rldm.read_bank(FOLDER / f"bank_with_{each}.csv") for each in ("max_score", "topic_column")
    )
    assert (wide.concepts, [item.points for item in wide.items]) == (("Frac", "Dec"), [2, 3, 1])
    assert (long.concepts, long.required.max(axis=1).tolist()) == (
        ("Fractions", "Ratio"),
        [3, 1, 4],
    )


def test_ratings_as_people_write_them():
    agreed, unnamed = (
        rldm.read_ratings(FOLDER / f"ratings_{each}.csv")
        for each in ("with_agreed_column", "without_concepts")
    )
    assert agreed.raters == unnamed.raters == ("Ann", "Bob")
    assert rldm.agreement(agreed)["alpha"] == pytest.approx(0.98, abs=0.005)
    assert unnamed.levels.tolist() == [[1, 2], [3, 3], [4, 2]]


@pytest.mark.parametrize("form", ["{} /{}", "{} ({})", "{} [{}]", "{} ({} marks)"])
def test_a_mark_book_that_names_its_questions_in_words_keeps_their_marks(form):
    parts = ("Describe", 4), ("Explain causes", 6), ("Judge the source", 8), ("Total", 18)
    headings = ",".join(form.format(*each) for each in parts)
    rows = "Elm,Ana,2,4,6,12\nFern,Bo,3,4,6,13\nOak,Cy,1,3,4,8\nYew,Di,4,1,5,10"
    reading = rldm.check(None, text(f"Essay: 30 Nov 2025\nSurname,First name,{headings}\n{rows}"))
    assert reading.responses.marks[0].tolist() == [2, 4, 6]
    assert (reading.responses.full.tolist(), str(reading.date)) == ([4, 6, 8], "2025-11-30")


def test_a_total_in_the_first_column_is_no_id():
    rows = "Total /10,Describe /4,Explain /6,Name\n6,2,4,Ana Elm\n7,3,4,Bo Fern\n4,1,3,Cy Oak"
    assert rldm.check(None, text(rows)).responses.roster.ids == ("Ana Elm", "Bo Fern", "Cy Oak")


def test_a_full_stop_makes_no_second_domain_or_school():
    items = rldm.read_bank(text("item,concept,level,domain\nQ1,A,1,Number\nQ2,B,1,Number."))
    rows = "id,School,Class,Q1,Q2\n501,Elm,4A,1,0\n502,Elm.,4A,0,1"
    assert {own.domain for own in items.about.values()} == {"Number"}
    assert rldm.check(items, text(rows)).responses.roster.cohorts == ("4A", "4A")
