import gc
import pickle
import weakref
from dataclasses import dataclass

import numpy as np

import rldm
from rldm.memory import remembered
from tests.support import SAMPLE


@dataclass(frozen=True, eq=False)
class Owner:
    calls: list


@remembered
def total(owner, values, start=0):
    owner.calls.append(1)
    return np.array([start + values.sum()])


def test_a_result_is_kept_until_any_argument_changes():
    owner, values = Owner([]), np.arange(3)
    assert total(owner, values) is total(owner, values.copy())
    values[0] = 10
    assert [*total(owner, values), *total(owner, values, start=1)] == [13, 14]
    assert len(owner.calls) == 3


def test_a_result_ends_with_its_owner_and_needs_no_collector():
    gc.disable()
    try:
        result = weakref.ref(total(Owner([]), np.arange(3)))
        assert result() is None
    finally:
        gc.enable()


def test_a_result_can_be_pickled_after_use():
    result = rldm.diagnose(*SAMPLE)
    assert result.items.equals(pickle.loads(pickle.dumps(result)).items)
