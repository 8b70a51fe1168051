import asyncio
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from rldm import limits
from rldm.server import hosting, internals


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


def test_a_shared_server_starts_with_its_limits_and_guards(monkeypatch):
    called, logger = [], logging.getLogger("uvicorn.error")
    monkeypatch.setattr(logging.root.manager, "loggerDict", {logger.name: logger})
    monkeypatch.setattr(logger, "filters", [])
    for name in "stop_address_lookups", "keep_uploads_in_memory":
        monkeypatch.setattr(internals, name, partial(called.append, name))

    async def limits_of_another_thread():
        async with hosting.lifespan(None):
            with ThreadPoolExecutor() as threads:
                return threads.submit(limits.in_force).result()

    assert asyncio.run(limits_of_another_thread()) == limits.SHARED != limits.in_force()
    assert (len(called), logger.filters) == (2, [hosting._without_messages])
