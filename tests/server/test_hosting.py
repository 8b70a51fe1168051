import logging
import sys

from rldm.server import hosting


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
