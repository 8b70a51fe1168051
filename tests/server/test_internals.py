"""Each test shows the library's own behaviour first, so that it fails if those insides move."""

import re
from pathlib import Path

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.testing.v1 import AppTest
from streamlit.web import cli
from streamlit.web.server.server_util import is_url_from_allowed_origins

from rldm import folders
from rldm.server import internals
from rldm.server.launch import Launch
from tests.support import awaited


def test_a_foreign_origin_is_refused_without_looking_anything_up(monkeypatch):
    lookups = []
    for name in "get_external_ip", "get_internal_ip":
        monkeypatch.setattr(net_util, name, lambda: lookups.append(1))
    is_url_from_allowed_origins("https://elsewhere.invalid")
    assert lookups == [1, 1]
    lookups.clear()
    internals.stop_address_lookups()
    assert (is_url_from_allowed_origins("https://elsewhere.invalid"), lookups) == (False, [])


def test_a_large_upload_never_reaches_the_disk(monkeypatch):
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\n'
        yield bytes(3_000_000) + b"\r\n--x--\r\n"

    async def is_on_disk():
        headers = Headers({"Content-Type": "multipart/form-data; boundary=x"})
        with (await MultiPartParser(headers, body()).parse())["f"].file as file:
            return file.name is not None

    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)
    assert awaited(is_on_disk())
    internals.keep_uploads_in_memory()
    assert not awaited(is_on_disk())


def test_a_pages_thread_is_told_from_any_other():
    script = "import streamlit as st, rldm.server.internals as it\nst.text(it.is_page_thread())"
    assert AppTest.from_string(script, default_timeout=60).run().text[0].value == "True"
    assert not internals.is_page_thread()


def test_streamlit_takes_every_setting_of_a_launch(monkeypatch):
    given = {}
    monkeypatch.setenv("RLDM_SAVING", "")
    monkeypatch.setattr(cli, "_main_run", lambda *_, flag_options: given.update(flag_options))
    with pytest.raises(SystemExit, match="0"):
        Launch("127.0.0.1", 8765, ("a.invalid", "localhost"), shared=True).run(open_browser=False)
    assert (given["server_port"], given["server_maxUploadSize"]) == (8765, 10)
    assert given["server_allowedHosts"] == ("a.invalid", "localhost")


def test_the_style_sheet_names_only_elements_that_streamlit_has():
    names = set(re.findall(r'testid="(\w+)"', (folders.ASSETS / "style.css").read_text()))
    scripts = Path(net_util.__file__).parent.glob("static/static/js/*.js")
    front_end = "".join(path.read_text(encoding="utf-8") for path in scripts)
    assert {name for name in names if name in front_end} == names != set()


def test_two_large_downloads_that_differ_in_one_byte_are_two(monkeypatch):
    def count():
        storage = memory_media_file_storage.MemoryMediaFileStorage("/media")
        files = (bytes(400_000) + mark + bytes(2_000_000) for mark in (b"a", b"b"))
        return len(
            {
                storage.load_and_get_id(each, "text/html", MediaFileKind.DOWNLOADABLE)
                for each in files
            }
        )

    monkeypatch.setattr(memory_media_file_storage, "_PARTIAL_HASH_THRESHOLD", 2**20)
    assert count() == 1
    internals.tell_large_downloads_apart()
    assert count() == 2
