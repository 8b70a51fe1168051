import logging
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from rldm import limits
from rldm.server import hosting, internals
from tests.support import awaited

GUARDS = "stop_address_lookups", "keep_uploads_in_memory", "tie_downloads_to_sessions"


def test_a_shared_server_starts_with_its_limits_and_guards(monkeypatch, caplog):
    called = []
    monkeypatch.setattr(logging, "_logRecordFactory", logging.LogRecord)  # to have it put back
    for name in GUARDS:
        monkeypatch.setattr(internals, name, partial(called.append, name))

    async def limits_of_another_thread():
        async with hosting.lifespan(None):
            with ThreadPoolExecutor() as threads:
                return threads.submit(limits.in_force).result()

    assert awaited(limits_of_another_thread()) == limits.SHARED != limits.in_force()
    assert called == list(GUARDS)
    try:
        raise KeyError(" ".join(["Ana", "Elm"]))
    except KeyError:
        logging.getLogger("any.library").exception("failed")
    assert "KeyError" in caplog.text
    assert "test_hosting.py" in caplog.text
    assert "Ana Elm" not in caplog.text
