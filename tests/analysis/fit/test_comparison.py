import rldm
from rldm.engine import plan
from tests.support import simulated


def test_methods_are_compared_on_the_same_items():
    items, responses = simulated(learners=60, items=10, concepts=2, levels=(2, 4), mixed=0)
    responses["Q001"] = 1
    found = rldm.compare(items, responses)
    table = found.table.set_index("method")
    assert 9 < table["parameters"]["standard"] < 27  # effective, of three for each item
    assert table["parameters"][1:].to_dict() == {
        "paper": 18,
        "pa-dina": 18 + 8,
        "dina": 18 + 3,
        "pg-dina": 18 + 8,
    }
    assert table["loglik"]["paper"] == rldm.diagnose(items, responses, "paper").summary["loglik"]
    assert table["heldout_log_loss"].idxmin() in found.verdict
    assert list(found.profile("L000000")) == ["concept", *table.index]


def test_a_method_too_large_does_not_stop_the_others(monkeypatch):
    monkeypatch.setattr(plan, "CLASS_NODES", 100)
    table = rldm.compare(*simulated(items=16)).table.set_index("method")
    assert table["note"][["pa-dina", "pg-dina"]].tolist() == ["too large to run"] * 2
    assert table["loglik"][["standard", "paper", "dina"]].notna().all()
