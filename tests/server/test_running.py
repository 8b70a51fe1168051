import os
import re
import subprocess
import sys
import time

import httpx2

from benchmarks.dashboard import Client, serving

# For the server's own process: how many courses it holds, and a callback that fails.
WATCHER = """
import gc, pathlib, threading, time

def watch():
    while True:
        gc.collect()  # the list below can hold garbage through the server's own collection
        count = sum(isinstance(each, Quiz) for each in gc.get_objects())
        pathlib.Path(__file__).with_name("count").write_text(str(count))
        time.sleep(0.5)

def fail(*_):
    raise KeyError("Ana " + "Elm")

from rldm.model.quiz import Quiz
from rldm.server import hosting
from rldm.ui import pickers
hosting.SWEEP, pickers._choose_learner = 0.5, fail
threading.Thread(target=watch, daemon=True).start()
"""


def soon(holds):
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.2)
    return holds()


def test_an_ended_session_leaves_nothing_in_memory_a_link_or_the_log(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "1")
    count, log = tmp_path / "count", tmp_path / "log"
    with log.open("wb") as output, serving(tmp_path, "--shared", log=output) as server:
        (tab := Client(server.port)).go("")
        tab.click("Open the sample class")
        tab.go("learner")
        tab.click("Next")
        tab.go("reports")
        link = f"http://localhost:{server.port}{tab.download('Excel workbook')}"
        assert soon(lambda: count.read_text() not in ("", "0"))
        assert httpx2.get(link, trust_env=False).status_code == 200
        tab.close()
        assert soon(lambda: count.read_text() == "0")
        assert soon(lambda: httpx2.get(link, trust_env=False).status_code == 404)
    assert b"KeyError" in log.read_bytes()
    assert b"Ana Elm" not in log.read_bytes()


def test_a_second_start_finds_the_first_dashboard():
    command = [sys.executable, "-u", "-m", "rldm", "app", "--no-browser"]
    first = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        link = re.search(r"http\S+", first.stdout.readline())[0]
        second = subprocess.run(command, capture_output=True, text=True, timeout=150)
        assert second.stdout.strip() == f"The dashboard is running already: {link}"
    finally:
        first.kill()
        first.communicate()
