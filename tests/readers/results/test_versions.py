import numpy as np
import pytest

import rldm
from tests.support import bank, scored, text

PLAIN = "item,A\nQ1,1\nQ2,2\nQ3,3\n"
HEAD, PAPERS = "name,Fassung,Q1,Q2,Q3\n", "Ann,1,A,B,C\nBob,2,C,A,B\nCy,2,A,A,C\n"
EXPECTED = {"Ann": "111", "Bob": "111", "Cy": "010"}


@pytest.mark.parametrize(
    "keys", ["Key,1,A,B,C\nKey,2,C,A,B\n", "Key 2,,C,A,B\nAnswer key (1),,A,B,C\n"]
)
def test_each_paper_has_its_versions_key_row(keys):
    assert scored(HEAD + keys + PAPERS, PLAIN) == scored(HEAD + PAPERS + keys, PLAIN) == EXPECTED


@pytest.mark.parametrize("columns", ["key 1,Key (version 2)", "key,key_2"])
def test_the_bank_may_have_a_key_column_for_each(columns):
    items = f"item,{columns},A\nQ1,A,C,1\nQ2,B,A,2\nQ3,C,B,3"
    assert scored(HEAD.replace("Fassung", "Version") + PAPERS, items) == EXPECTED


@pytest.mark.parametrize("key", ["Key,,A,B,C\n", "Key,1,A,B,C\n", ""])
def test_several_versions_and_one_key_stop(key):
    results, items = (
        HEAD.replace("Fassung", "Version") + key + PAPERS,
        "item,key,A\nQ1,A,1\nQ2,B,2\nQ3,C,3",
    )
    with pytest.raises(rldm.ChoiceNeededError, match="versions 1 and 2") as stopped:
        scored(results, items)
    assert stopped.value.choice == "same_key"
    assert scored(results, items, same_key=True)["Cy"] == "101"


def test_two_keys_and_no_version_stop():
    with pytest.raises(rldm.RldmError, match="different keys in row 2 and row 3"):
        scored("name,Q1,Q2,Q3\nKey,A,B,C\nKey,C,A,B\nAnn,A,B,C\nBob,C,A,B", PLAIN)


@pytest.mark.parametrize("shift", [0, 1])
def test_classes_with_different_papers_are_noticed_by_their_answers(shift):
    rng, cohort = np.random.default_rng(0), np.arange(40) % 2
    chosen = np.where(rng.random((40, 10)) < 0.65, 0, rng.integers(1, 4, (40, 10)))
    answers = np.array(list("ABCD"))[(chosen + shift * cohort[:, None]) % 4]
    ids = [f"Q{at}" for at in range(10)]
    rows = "".join(f"s{at},7{'XY'[cohort[at]]},{','.join(own)}\n" for at, own in enumerate(answers))
    items = bank("item,key,A\n" + "".join(f"{each},A,2\n" for each in ids))
    reading = rldm.check(items, text(f"id,class,{','.join(ids)}\n{rows}"))
    assert reading.responses.given["Q1"].versions == ({"7x", "7y"} if shift else set())


def two_groups(seed, chances, moved):
    """Of 24 learners each. The key is A, but for the second group's `moved` questions."""
    rng = np.random.default_rng(seed)
    right = rng.random((48, 10)) < np.repeat(chances, 24)[:, None]
    chosen = np.where(right, 0, rng.integers(1, 4, right.shape))
    chosen[24:, :moved] = (chosen[24:, :moved] + 1) % 4
    rows = (
        f"s{at},{at // 24 + 1},{','.join('ABCD'[each] for each in own)}\n"
        for at, own in enumerate(chosen)
    )
    ids = [f"Q{number}" for number in range(10)]
    items = "item,key,A\n" + "".join(f"{each},A,2\n" for each in ids)
    return f"learner,Gruppe,{','.join(ids)}\n{''.join(rows)}", items


@pytest.mark.parametrize("seed", range(5))
def test_a_version_with_half_its_keys_moved_is_told_from_a_weaker_class(seed):
    with pytest.raises(rldm.ChoiceNeededError, match="versions 1 and 2"):
        scored(*two_groups(seed, [0.65, 0.65], moved=5))
    assert len(scored(*two_groups(seed, [0.85, 0.4], moved=0))) == 48


@pytest.mark.parametrize(("first", "is_queried"), [(",정답", True), ("s0,Kim", False)])
def test_a_key_row_under_an_unknown_label_is_queried(first, is_queried):
    results = f"id,name,Q1,Q2,Q3\n{first},A,B,C\ns1,Ann,A,B,A\ns2,Bob,A,C,C\ns3,Cy,D,B,C"
    notes = rldm.check(bank("item,key,A\nQ1,A,1\nQ2,B,2\nQ3,C,3"), text(results)).notes()
    assert any('label it "Key"' in note for note in notes) == is_queried
