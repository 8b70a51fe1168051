import threading

from rldm.ui.session import jobs


def test_a_second_heavy_job_waits_and_a_light_one_does_not(monkeypatch):
    done = []

    def job(name):
        with jobs.working() as progress:
            progress(0.5, name)
        done.append(name)

    with jobs.TURNS:
        job("light")
        monkeypatch.setattr(jobs, "HEAVY", -1)
        heavy = threading.Thread(target=job, args=["heavy"])
        heavy.start()
        heavy.join(0.2)
        assert done == ["light"]
    heavy.join()
    assert done == ["light", "heavy"]
