"""The ways of running: on one's own computer; shared, which never saves; and for a school."""

import asyncio
import logging
import os
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from rldm import limits
from rldm.server import internals
from rldm.server.school.settings import OWN_HOSTS, read_settings
from rldm.server.school.site import Action, School
from rldm.storage.library import Library

SWEEP = 10  # seconds between looks for sessions that have ended


def school() -> School | None:
    return _school(path) if (path := os.environ.get("RLDM_SCHOOL")) else None


@cache
def _school(path: str) -> School:
    return School(read_settings(Path(path)))


def person() -> str:
    """On a school server, the address of this session's user. Only the gate sets it."""
    if not (address := st.user.get("person")):
        raise PermissionError("A session did not come through the gate.")
    return str(address)


def staffs_school() -> School | None:
    """The school, if this session's user is one of its staff."""
    return own if (own := school()) and person() in own.settings.staff else None


def _is_own_computer() -> bool:
    """Only `rldm app` asks for saving, and saved work is never served beyond this machine."""
    return os.environ.get("RLDM_SAVING") == "1" and st.get_option("server.address") in OWN_HOSTS


def library() -> Library | None:
    if own := school():
        return own.publisher.library_of(person())
    return Library.of_user() if _is_own_computer() else None


def recorder() -> Callable[[Action, str], None]:
    """It writes in a school's record for this session's user, also from another thread."""
    return partial(own.record, person()) if (own := school()) else lambda action, what: None


def middleware() -> list[Middleware]:
    if (own := school()) is None:
        return []
    from rldm.server.school.gate import Gate  # Authlib is slow to load

    return [Middleware(Gate, own)]


def _without_messages(*arguments: Any, **named: Any) -> logging.LogRecord:
    """An exception's message may quote a learner's data. Where it happened is enough to mend it."""
    record = logging.LogRecord(*arguments, **named)
    if record.exc_info and record.exc_info[0]:
        kind, _, stack = record.exc_info
        record.msg, record.args = "%s at:\n%s", (kind.__name__, "".join(traceback.format_tb(stack)))
        record.exc_info = record.exc_text = None
    return record


async def _sweeping() -> None:
    sweeper = internals.Sweeper()
    while True:
        await asyncio.sleep(SWEEP)
        sweeper.sweep()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Set the server up, before its first request."""
    internals.stop_address_lookups()
    internals.keep_uploads_in_memory()
    internals.tell_large_downloads_apart()
    internals.tie_downloads_to_sessions()
    if not _is_own_computer():
        logging.setLogRecordFactory(_without_messages)
    sweeping = asyncio.create_task(_sweeping())
    with limits.applied(limits.OWN_COMPUTER if _is_own_computer() else limits.SHARED):
        yield
    sweeping.cancel()
