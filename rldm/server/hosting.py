"""The two ways of running: on one's own computer, which saves, and shared, which never does."""

import logging
import os
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from rldm import limits
from rldm.server import internals
from rldm.storage.library import Library

OWN_ADDRESSES = "127.0.0.1", "localhost", "::1"


def library() -> Library | None:
    """Only `rldm app` asks for saving, and saved work is never served beyond this machine."""
    saves = (
        os.environ.get("RLDM_SAVING") == "1" and st.get_option("server.address") in OWN_ADDRESSES
    )
    return Library.of_user() if saves else None


def _without_messages(record: logging.LogRecord) -> bool:
    """An exception's message may quote a learner's data. Where it happened is enough to mend it."""
    if record.exc_info and record.exc_info[0]:
        kind, _, stack = record.exc_info
        record.msg, record.args = "%s at:\n%s", (kind.__name__, "".join(traceback.format_tb(stack)))
        record.exc_info = record.exc_text = None
    return True


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Set the server up, before its first request."""
    internals.stop_address_lookups()
    internals.keep_uploads_in_memory()
    internals.tell_large_downloads_apart()
    if library() is None:
        for name, logger in logging.root.manager.loggerDict.items():
            is_ours = name.startswith(("streamlit", "uvicorn", "rldm"))
            if is_ours and isinstance(logger, logging.Logger):
                logger.addFilter(_without_messages)
    with limits.applied(limits.OWN_COMPUTER if library() else limits.SHARED):
        yield
