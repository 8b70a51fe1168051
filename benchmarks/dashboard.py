"""A real dashboard on loopback, and a client that clicks in it as a browser does."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PATIENCE = 300


class Server(NamedTuple):
    port: int
    process: subprocess.Popen[bytes]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def listening(port: int, command: Sequence[str | Path], **more: Any) -> Iterator[Server]:
    """A program, from when it answers on this port until the block ends."""
    process = subprocess.Popen(command, **more)
    try:
        for _ in range(2400):
            with socket.socket() as probe:
                if process.poll() is not None or not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)
        yield Server(port, process)
    finally:
        process.kill()
        process.wait()


def serving(
    home: Path, *options: str, port: int | None = None, log: Any = subprocess.DEVNULL
) -> AbstractContextManager[Server]:
    port = port or free_port()
    command = [sys.executable, "-m", "rldm", "app", "--no-browser", "--port", str(port), *options]
    environment = os.environ | {"RLDM_HOME": str(home)}
    root = Path(__file__).parents[1]
    return listening(port, command, cwd=root, env=environment, stdout=log, stderr=log)


class Client:
    """Each action returns the seconds until the server has finished the page."""

    def __init__(self, port: int, query: str = "", headers: Mapping[str, str] = {}) -> None:
        self._socket = connect(
            f"ws://localhost:{port}/_stcore/stream",
            additional_headers=headers,
            max_size=None,
            proxy=None,
            ping_interval=None,
            open_timeout=60,
        ).__enter__()
        self._query, self._page = query, ""
        self._widgets: dict[str, str] = {}
        self._values: dict[str, dict[str, Any]] = {}
        self._downloads: dict[str, str] = {}
        self.errors, self.session, self.said = 0, "", b""

    def close(self) -> None:
        self._socket.close()

    def go(self, page: str) -> float:
        self._page, self._values = page, {}
        return self._run()

    def click(self, label: str) -> float:
        return self._run({self._widgets[label]: {"trigger_value": True}})

    def tab(self, label: str) -> float:
        return self.set(label, string_value=label)

    def set(self, label: str, **value: Any) -> float:
        self._values[self._widgets[label]] = value
        return self._run()

    def download(self, label: str) -> str:
        """The path at which the file waits."""
        request = BackMsg()
        operation = request.backend_operation_request
        operation.request_id, operation.session_id = label, self.session
        operation.deferred_file.file_id = self._downloads[label]
        self._socket.send(request.SerializeToString())
        while not (reply := self._reply()).HasField("backend_operation_response"):
            pass
        return str(reply.backend_operation_response.deferred_file.url)

    def _reply(self) -> ForwardMsg:
        self.said += (content := self._socket.recv(PATIENCE, decode=False))
        return ForwardMsg.FromString(content)

    def _run(self, once: dict[str, dict[str, Any]] | None = None) -> float:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self._page, self._query
        for widget, value in (self._values | (once or {})).items():
            request.rerun_script.widget_states.widgets.add(id=widget, **value)
        start, tabs, self.said = time.perf_counter(), "", b""
        self._socket.send(request.SerializeToString())
        while True:
            reply = self._reply()
            self.session = reply.new_session.initialize.session_id or self.session
            if (
                reply.HasField("script_finished")
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - start
            block, element = reply.delta.add_block, reply.delta.new_element
            tabs = block.tab_container.id or tabs
            if block.tab.label:
                self._widgets[block.tab.label] = tabs
            if kind := element.WhichOneof("type"):
                part = getattr(element, kind)
                self.errors += kind == "exception" or (
                    kind == "alert" and part.format == part.ERROR
                )
                if hasattr(part, "id") and hasattr(part, "label"):
                    self._widgets[part.label] = part.id
                if kind == "download_button":
                    self._downloads[part.label] = part.deferred_file_id
