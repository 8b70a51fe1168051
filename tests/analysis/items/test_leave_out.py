import rldm
from tests.support import simulated


def test_leaving_an_item_out_is_diagnosing_without_it():
    items, responses = simulated()
    result, without = (
        rldm.diagnose(items, responses),
        rldm.diagnose(items, responses.drop(columns="Q003")),
    )
    changed = result.levels["level"] != without.levels["level"]
    found = rldm.leave_out(result.assessment, result.diagnosis, "Q003")
    assert found["without"].tolist() == without.levels["level"][changed].tolist() != []
