import asyncio
import logging
import sys
import threading

from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from rldm.server import hosting
from rldm.ui.session import jobs


def test_a_foreign_origin_is_refused_without_looking_anything_up(monkeypatch):
    lookups = []
    for name in "get_external_ip", "get_internal_ip":
        monkeypatch.setattr(net_util, name, lambda: lookups.append(1))

    async def knock():
        async with hosting.staying_local(None):
            return is_url_from_allowed_origins("https://elsewhere.invalid")

    assert (asyncio.run(knock()), lookups) == (False, [])


def test_a_shared_servers_log_has_the_place_of_an_error_and_not_its_message():
    try:
        raise KeyError(" ".join(["Ana", "Elm"]))
    except KeyError:
        record = logging.makeLogRecord({"msg": "failed", "exc_info": sys.exc_info()})
    hosting._without_messages(record)
    logged = logging.Formatter().format(record)
    assert "KeyError" in logged
    assert "test_hosting.py" in logged
    assert "Ana Elm" not in logged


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
