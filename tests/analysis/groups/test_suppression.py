import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from rldm.analysis.groups.groupings import Grouping
from rldm.analysis.groups.suppression import shown


def district(classes):
    """From each class's school and size."""
    school, cohort = zip(
        *((f"S{own}", f"C{at}") for at, (own, size) in enumerate(classes) for _ in range(size)),
        strict=True,
    )
    return [Grouping.of("", own) for own in (["all"] * len(school), school, cohort)]


def test_a_small_school_takes_the_next_smallest_with_it():
    _, schools, classes = shown(district([(0, 40), (1, 25), (2, 6), (3, 30)]))
    assert schools.tolist() == classes.tolist() == [True, False, False, True]


def test_nothing_more_is_hidden_where_nothing_is_given_away():
    assert all(each.all() for each in shown(district([(0, 10), (0, 12), (1, 30)])))
    assert shown(district([(0, 6), (0, 7), (0, 20)]))[2].tolist() == [False, False, True]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 25)), min_size=2, max_size=8))
def test_no_sum_or_difference_of_shown_groups_is_of_under_ten_learners(classes):
    every = district(classes)
    rows = [
        own.group == at
        for own, visible in zip(every, shown(every), strict=True)
        for at in np.flatnonzero(visible)
    ]
    sizes = np.array([size for _, size in classes])
    span = np.array(rows, float).reshape(len(rows), sizes.sum())[:, sizes.cumsum() - 1]
    for choice in range(1, 2 ** len(classes)):
        among = np.array([choice >> at & 1 for at in range(len(classes))], bool)
        if rows and sizes[among].sum() < 10:  # a vector of the span lies within `among`
            rest = span[:, ~among]
            assert np.linalg.matrix_rank(span) == (np.linalg.matrix_rank(rest) if rest.size else 0)


def test_two_learners_between_a_teacher_and_a_class_stay_hidden():
    gender = [*"FM"] * 25
    teachers, classes = ["Ito"] * 25 + ["Kim"] * 25, ["4A"] * 23 + ["4B"] * 27
    found = shown([Grouping.of("", own) for own in (["all"] * 50, gender, teachers, classes)])
    assert [each.tolist() for each in found] == [[True], [True, True], [True, True], [False, False]]
