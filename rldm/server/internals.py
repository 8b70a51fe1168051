"""All that rldm uses of Streamlit and Starlette beyond their documented interfaces.

assets/style.css also names some of Streamlit's elements.

requirements.txt caps both versions. Raise a cap once tests/server/test_internals.py passes with it.
"""

import gc
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime, memory_media_file_storage
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.web import cli


def run_server(script: Path, settings: Iterable[tuple[str, object]]) -> None:
    """As `streamlit run`, in this process. A setting that takes a list is given once a value."""
    flags = [f"--{name}={value}" for name, value in settings]
    cli.main(["run", str(script), *flags], prog_name="streamlit")


def stop_address_lookups() -> None:
    """When a page from another site connects, Streamlit asks a web service for this machine's
    address, in case that is the site. Nothing may leave the machine, so it is told there is none.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def keep_uploads_in_memory() -> None:
    """Starlette would otherwise write any upload above 1 MB to a temporary file."""
    MultiPartParser.spool_max_size = 2**40


def tell_large_downloads_apart() -> None:
    """Streamlit knows a file of over 1 MiB by three samples, so an edited one could be the old."""
    memory_media_file_storage._PARTIAL_HASH_THRESHOLD = 2**40  # type: ignore[misc]


def is_page_thread() -> bool:
    """Whether this thread runs a page, and so may draw on it. That of a download does not."""
    return get_script_run_ctx(suppress_warning=True) is not None


_DOWNLOADERS: dict[str, set[str]] = {}  # the sessions that have made each download, by its id


def tie_downloads_to_sessions() -> None:
    """Streamlit gives a download that is made on its click to no session.

    So anyone could fetch it, and two clicks of other users would delete it before it is fetched.
    """
    make = MediaFileManager.execute_deferred

    def execute_deferred(self: MediaFileManager, file_id: str) -> str:
        session = self._deferred_callables[file_id]["session_id"]
        made = PurePosixPath(url := make(self, file_id)).stem
        with self._lock:
            self._files_by_session_and_coord[session][f"download {made}"] = made
            _DOWNLOADERS.setdefault(made, set()).add(session)
        return url

    MediaFileManager.execute_deferred = execute_deferred  # type: ignore[method-assign]


def owners_of(path: str) -> list[Mapping[str, object]] | None:
    """The `st.user` of each session to which a download or an upload belongs; else None."""
    runtime = Runtime.instance()
    match path.strip("/").split("/"):
        case "media", *name:
            files, id_ = runtime.media_file_mgr, "/".join(name).partition(".")[0]
            with files._lock:
                showing = files._files_by_session_and_coord.items()
                sessions = {each for each, own in showing if id_ in own.values()}
                sessions |= _DOWNLOADERS.get(id_, set())
        case "_stcore", "upload_file", *rest:
            sessions = set(rest[:1])
        case _:
            return None
    found = map(runtime._session_mgr.get_session_info, sessions)
    return [each.session._user_info for each in found if each]


class Sweeper:
    """Streamlit forgets an ended session only when another ends, and never shuts it down."""

    def __init__(self) -> None:
        self._seen: dict[str, AppSession] = {}

    def sweep(self) -> None:
        runtime = Runtime.instance()
        sessions: Any = runtime._session_mgr
        with sessions._storage_lock:
            sessions._session_storage._cache.expire()
            live = {each.session.id: each.session for each in sessions.list_sessions()}
        ended, self._seen = [own for id_, own in self._seen.items() if id_ not in live], live
        for session in ended:
            session.shutdown()
            # The runtime can still hold the session, and clear() would leave callbacks' arguments.
            session._session_state = SessionState()
        files = runtime.media_file_mgr
        files.remove_orphaned_files()
        with files._lock:
            for gone in _DOWNLOADERS.keys() - files._file_metadata.keys():
                del _DOWNLOADERS[gone]
        if ended:
            del ended, session
            gc.collect()
