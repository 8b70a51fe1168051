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


def test_a_page_waits_for_another_until_that_one_proves_long(monkeypatch):
    monkeypatch.setattr(jobs, "PAGE_WAIT", 60)
    other = threading.Thread(target=jobs.one_page_at_a_time()(lambda: None))
    with jobs.one_page_at_a_time():
        other.start()
        other.join(0.2)
        assert other.is_alive()
        monkeypatch.setattr(jobs, "PATIENCE", -1)
        with jobs.working() as progress:
            progress(0.5, "long")
        other.join(30)
        assert not other.is_alive()
