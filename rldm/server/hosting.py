"""The two ways of running: on one's own computer, which saves, and shared, which never does."""

import logging
import os
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util

from rldm import limits
from rldm.storage.library import Library

LOOPBACK = "127.0.0.1", "localhost", "::1"


def library() -> Library | None:
    """Only `rldm app` asks for saving, and saved work is never served beyond this machine."""
    saves = os.environ.get("RLDM_SAVING") == "1" and st.get_option("server.address") in LOOPBACK
    return Library.of_user() if saves else None


def _without_messages(record: logging.LogRecord) -> bool:
    """An exception's message may quote a learner's data. Where it happened is enough to mend it."""
    if record.exc_info and record.exc_info[0]:
        kind, _, stack = record.exc_info
        record.msg, record.args = "%s at:\n%s", (kind.__name__, "".join(traceback.format_tb(stack)))
        record.exc_info = record.exc_text = None
    return True


@asynccontextmanager
async def staying_local(app: object) -> AsyncIterator[None]:
    """For the life of the server.

    When a page from another site knocks, Streamlit asks a web service for this machine's address,
    in case that is the site. Nothing may leave the machine, so it is told that there is none.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    yield


@cache
def prepare() -> None:
    """Once for the process."""
    # Starlette would otherwise write any upload above 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2**40
    if library() is None:
        limits.tighten_for_sharing()
        for name, logger in logging.root.manager.loggerDict.items():
            if name.startswith(("streamlit", "uvicorn", "rldm")) and isinstance(
                logger, logging.Logger
            ):
                logger.addFilter(_without_messages)
