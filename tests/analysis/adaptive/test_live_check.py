import rldm
from rldm.model.assumed import assumed
from tests.support import bank


def test_a_live_check_finds_a_learners_levels_and_can_be_undone():
    items = rldm.read_bank(
        bank(
            "item,A,B\n"
            + "".join(f"A{n}{m},{n},0\nB{n}{m},0,{n}\n" for n in range(1, 7) for m in range(8))
        )
    )
    check = rldm.live_check(items, assumed(items, width=0), sure=0.9)
    first = check.next_item
    assert check.answer(True).undo().next_item == first
    while check.next_item:
        check = check.answer((items.required[items.ids.index(check.next_item)] <= [4, 1]).all())
    assert check.levels["level"].tolist() == [4, 1]
    assert check.sureness >= 0.9
    assert len(check.asked) < 20
    assert rldm.live_check(items, length=1).answer(False).next_item is None
