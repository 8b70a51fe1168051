import numpy as np
import pytest

import rldm
from rldm.model.bank import Item, ItemBank


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["12222", "33333344444", "556"], [15.017, 5.48e-4, 0.814, 0.913, 4.79e-8]),
        (["222", "33344", ""], [5.600, 0.0180, 0.767, 0.894, 0.0027]),
        (["2222", "4", "5"], [5.000, 0.0821, 1.000, 1.000, 0]),
    ],
)
def test_table_10_of_the_paper(groups, expected):
    tags = [
        (name, int(level))
        for name, levels in zip(["Knowing", "applying", "Reasoning"], groups, strict=True)
        for level in levels
    ]
    items = tuple(Item(f"Q{at}", category=name) for at, (name, _) in enumerate(tags))
    found = rldm.validity(ItemBank(items, ("A",), np.array([[level] for _, level in tags])))
    assert found.tests.iloc[0, 1:].tolist() == pytest.approx(expected, rel=6e-3, abs=1e-12)
    assert found.categories["items"].tolist() == [len(levels) for levels in groups]
    assert found.agreeing == 1
