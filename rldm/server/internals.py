"""All that rldm uses of Streamlit and Starlette beyond their documented interfaces.

assets/style.css also names some of Streamlit's elements.

requirements.txt caps both versions. Raise a cap once tests/server/test_internals.py passes with it.
"""

from collections.abc import Iterable
from pathlib import Path

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.scriptrunner import get_script_run_ctx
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
