import pytest

import rldm
from tests.support import BANK, bank, scored, text, workbook

PLAIN = "item,A\nQ1,1\nQ2,2\nQ3,3\n"

HEAD = "learner,Q1,Q2,Q3\n"


@pytest.mark.parametrize(
    ("results", "message"),
    [
        (HEAD + "a,1,0,1\nb,1,maybe,0\nc,1,1,1", r'results\.csv, cell C3: "maybe" is not a score'),
        (HEAD + "a,1,0,1\na,0,0,0", r'results\.csv, cell A3: the learner "a" is also in row 2'),
        ("learner,Q1,Q2,Q9\na,1,0,1", r'results\.csv, column D, "Q9": not in the item bank'),
        ("learner,Q1,Q2,Q1\na,1,0,1", r'column B, "Q1" and column D, "Q1" are both'),
        (HEAD + "a,1,3,1", r"marks go above 1 in Q2"),
        (HEAD + "a,x,,x\nb,,x,", r"cell B2.*could mean right or wrong"),
        (HEAD + 'a,1,0,1\n"b,1,0,1\nc,1,1,1\nd,0,0,0\n', r"line 3: a quotation mark"),
        (HEAD, r"no learners below"),
        ("", r"results\.csv is empty"),
        (PLAIN, r"looks like an item bank"),
    ],
)
def test_bad_results_say_where_and_what(results, message):
    with pytest.raises(rldm.RldmError, match=message):
        scored(results, PLAIN)


def test_swapped_files_are_called_swapped():
    for results in HEAD + "a,1,0,1\nb,0,0,1", "kid,Q1,Q2,Q3\na,0,0,0\nb,0,0,1":
        with pytest.raises(rldm.RldmError, match="swapped"):
            rldm.diagnose(text(results), bank(PLAIN))


def test_ids_stay_as_typed():
    assert list(scored(HEAD + '007,1,0,1\n7,1,1,1\nNA,0,0,0\n="0012",1,1,0\n岑,1,1,1')) == [
        "007",
        "7",
        "NA",
        "0012",
        "岑",
    ]


def test_two_learners_with_one_name_stay_two():
    assert scored("Name,Q1,Q2,Q3\nSam,1,0,1\nSam,0,0,0") == {"Sam": "101", "Sam (2)": "000"}


def test_learners_called_max_and_key_are_learners():
    assert list(scored("Name,Q1,Q2,Q3\nMax,1,1,1\nMin,0,0,0")) == ["Max", "Min"]
    assert list(scored("Last name,First name,Q1,Q2,Q3\nKey,Jo,1,1,1\nElm,Max,1,2,1")) == [
        "Jo Key",
        "Max Elm",
    ]


def test_totals_under_any_label_are_not_a_learner():
    rows = "".join(f"p{number},1,{number % 2},1\n" for number in range(6))
    assert "Yhteensä" not in scored(HEAD + rows + "Yhteensä,6,3,6")


def test_windows_text_keeps_its_names_and_the_user_can_overrule():
    results = text(
        "Name;Q1;Q2;Q3\nZoë Müller;1;0;1\nJörg Weiß;1;1;1\nSøren Åberg;0;0;0",
        encoding="cp1252",
    )
    assert list(scored(results)) == ["Zoë Müller", "Jörg Weiß", "Søren Åberg"]
    assert next(iter(scored(results, encoding="cp1251"))) == "Zoл Mьller"


def test_position_needs_the_users_word():
    results = "learner,one,two,three\na,1,0,0"
    with pytest.raises(rldm.ChoiceNeededError) as asked:
        scored(results)
    assert asked.value.choice == "by_position"
    assert scored(results, by_position=True) == {"a": "100"}
    assert scored(results, match={"one": "Q3", "two": "Q1"}, ignore=["three"]) == {"a": "01"}


def test_a_number_does_not_match_other_wording():
    with pytest.raises(rldm.ChoiceNeededError):
        scored("learner,1. Name the capital of Peru,Q2,Q3\na,1,0,0")


def test_what_is_left_out_is_listed():
    reading = rldm.check(
        bank(), text("learner,Q1,Q9,Total,Homework\na,1,0,1,12"), skip_unmatched=True
    )
    assert {where.split('"')[1] for where, _ in reading.files[1].aside} == {
        "Q9",
        "Total",
        "Homework",
    }
    assert "Q2 and Q3" in reading.notes()[0]


@pytest.mark.parametrize(("attempt", "expected"), [(None, "000"), ("last", "100"), ("best", "111")])
def test_the_user_chooses_the_attempt(attempt, expected):
    results = "learner,date,Q1,Q2,Q3\na,14/02/2026,1,0,0\na,13/01/2026,0,0,0\na,20/01/2026,1,1,1"
    assert scored(results, attempt=attempt) == {"a": expected}


def test_numbers_are_answers_under_a_key_row():
    assert scored("id,Q1,Q2,Q3\nKey,3,1,4\na,3,2,4\nb,1,1,", PLAIN) == {"a": "101", "b": "01."}


def test_true_and_false_follow_the_banks_key():
    results = HEAD + "a,TRUE,FALSE,TRUE"
    with pytest.raises(rldm.ChoiceNeededError, match="marks or answers"):
        scored(results, PLAIN)
    assert scored(results, PLAIN, cells="marks") == {"a": "101"}
    assert scored(results + "\nMark scheme,F,F,T", PLAIN) == {"a": "011"}
    assert scored(results, "item,key,A\nQ1,F,1\nQ2,F,1\nQ3,T,2") == {"a": "011"}


class TestSeveralClasses:
    def cohorts(self, results, **choices):
        roster = rldm.check(bank(), results, **choices).responses.roster
        return dict(zip(roster.ids, roster.cohorts, strict=True))

    def test_files_are_classes_and_one_test(self):
        files = [text(HEAD + "a,1,2,0", "7A.csv"), text("learner,Q3,Q2\nb,1,1", "7B.csv")]
        assert self.cohorts(files) == {"a": "7A", "b": "7B"}
        assert scored(files) == {"a": "110", "b": ".11"}

    def test_classes_that_number_from_one_stay_apart(self):
        files = [
            text(f"id,name,Q1\n1,{name},1", f"{cohort}.csv")
            for name, cohort in [("Ana", "7A"), ("Bo", "7B")]
        ]
        assert self.cohorts(files) == {"1": "7A", "7B 1": "7B"}

    def test_one_learners_files_complete_each_other(self):
        files = [text("learner,Q1,Q2\ns100,1,0", "a.csv"), text("learner,Q2,Q3\ns100,1,1", "b.csv")]
        assert scored(files) == {"s100": "101"}

    def test_each_file_keeps_its_own_key(self):
        files = [
            text(HEAD + f"key,{key},A,A\n{who},A,A,A", f"{who}.csv")
            for who, key in [("x100", "A"), ("y100", "C")]
        ]
        assert scored(files) == {"x100": "111", "y100": "011"}

    def test_sheets_are_never_dropped_in_silence(self):
        book = workbook(
            A=[["learner", "Q1", "Q2"], ["a", 1, 0]], B=[["learner", "Q1", "Q2"], ["b", 0, 0]]
        )
        with pytest.raises(rldm.ChoiceNeededError, match="several sheets"):
            self.cohorts(book)
        assert self.cohorts(book, sheet="all") == {"a": "A", "b": "B"}
        assert self.cohorts(book, sheet="b") == {"b": ""}

    def test_the_class_comes_from_a_column_or_a_list(self):
        results = text("id,name,House,Q1\n1,Ana Elm,Red,1\n2,Bo Fern,Blue,0")
        assert self.cohorts(results, class_column="house") == {"1": "Red", "2": "Blue"}
        listing = text('Name,Class\n"Fern, Bo",7B\nana elm,7A', "list.csv")
        assert self.cohorts(results, class_list=listing) == {"1": "7A", "2": "7B"}

    def test_a_gap_in_the_class_list_leaves_the_files_class(self):
        results = text("id,class,Q1\na1,7A,1\na2,7A,0")
        listing = text("id,class\na1,\na2,7B", "list.csv")
        assert self.cohorts(results, class_list=listing) == {"a1": "7A", "a2": "7B"}


def test_one_workbook_may_hold_the_bank_and_the_results():
    book = workbook(
        Bank=[line.split(",") for line in BANK.splitlines()],
        Marks=[["Student", "Q1", "Q2", "Q3"], ["Ana", 1, 2, 0]],
    )
    assert rldm.check(book, book).scored.answers.tolist() == [[1, 1, 0]]


def test_ticks_with_nothing_wrong_need_a_word_on_blanks():
    results = HEAD + "a,✓,,\nb,✓,✓,\nc,,✓,"
    with pytest.raises(rldm.ChoiceNeededError, match="5 blanks and no wrong answer"):
        scored(results)
    assert scored(results, blanks="wrong") == {"a": "100", "b": "110", "c": "010"}


@pytest.mark.parametrize(
    "top",
    [
        "Name,Q1 (3),Q2 (1),Q3 (2)",
        "Max marks,3,1,2\nName,Q1,Q2,Q3",
        "Name,1,2,3\nTopic,A,A,B\nOut of,3,1,2",
    ],
)
def test_full_marks_are_found_around_the_headings(top):
    assert scored(top + "\nAna,3,1,2\nBo,1,½,2\nTarget,2,1,1", PLAIN) == {"Ana": "111", "Bo": "001"}


def test_classes_stacked_in_one_sheet_keep_their_names():
    results = text("Class 8A\nName,Q1,Q2,Q3\nAna,1,0,1\n\nClass 8B\nName,Q1,Q2,Q3\nBo,0,0,1")
    roster = rldm.check(bank(), results).responses.roster
    assert (roster.ids, roster.cohorts) == (("Ana", "Bo"), ("8A", "8B"))


def test_numbered_learners_are_not_questions_down_the_side():
    assert scored("id,Q1\n1,1\n2,0\n3,1") == {"1": "1", "2": "0", "3": "1"}
    assert scored("Question,Ana,Bo\n1,1,0\n2,0,0\n3,1,1") == {"Ana": "101", "Bo": "001"}


def test_a_column_that_matches_nothing_is_shown_the_nearest_item():
    with pytest.raises(rldm.ChoiceNeededError, match='Is "Q1O" the item Q10, which has no results'):
        scored("id,Q9,Q1O\na,A,B", "item,key,A\nQ9,A,1\nQ10,B,1\nQ11,C,1")


def test_questions_down_the_side_need_no_bank():
    reading = rldm.check(None, text("Quiz 3\n\nPupil,Ana,Bo\nQ1,1,0\nQ2,1,1\nQ3,0,0"))
    assert (reading.bank.ids, reading.responses.roster.ids) == (("Q1", "Q2", "Q3"), ("Ana", "Bo"))


def test_headings_over_two_rows_read_as_one_in_a_text_file_too():
    results = text("Name,Class,Fractions,,Decimals\n,,Q1,Q2,Q3\nAna,7B,1,0,1\nBo,7C,0,0,1")
    for items in bank(), None:
        responses = rldm.check(items, results).responses
        assert (responses.roster.cohorts, responses.questions) == (("7B", "7C"), ("Q1", "Q2", "Q3"))


def test_an_essay_that_is_not_graded_is_not_wrong_and_is_not_kept():
    heading = "ID,Name,Which is larger?,Points - Which is larger?,Why?,Points - Why?\n"
    rows = "".join(f"{at},S{at},0.5,1,Because it is number {at} of them,0\n" for at in range(4))
    reading = rldm.check(None, text(heading + rows))
    assert not reading.responses.answered[:, 1].any()
    assert "not graded yet" in reading.notes()[0]
    assert list(reading.responses.given) == ["Q1"]


def test_moodles_random_questions_need_their_wording():
    keys = ["x,x,y,y", "y,y,x,x", "x,x,y,y", "y,y,z,x"]
    heading = (
        "Cognome,Nome,Email,Stato,Valutazione/2,"
        "Risposta 1,Risposta corretta 1,Risposta 2,Risposta corretta 2\n"
    )
    rows = "".join(
        f"Elm,S{at},s{at}@example.org,Completato,2,{own}\n" for at, own in enumerate(keys)
    )
    with pytest.raises(rldm.RldmError, match="at random"):
        rldm.check(None, text(heading + rows))
