"""`run.py` on machines with other Pythons. Each is a script that stands in for one."""

import ast
import os
import sys

import pytest

import run
from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The stand-ins are shell scripts.")
WANTED = run.VERSION
OLDER, NEWER = (3, WANTED[1] - 1), (3, WANTED[1] + 1)
PYTHON = """#!/bin/sh
PATH=/usr/bin:/bin
case "$1 $2" in
  "-m venv") rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python";;
  "-m pip") echo "{failure}" >&2; test -z "{failure}";;
  *) echo {major} {minor};;
esac
"""


@pytest.fixture
def add_python(tmp_path, monkeypatch):
    """Start from a machine with no Python, and return a function that installs one."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(run, "PYTHON", str(tmp_path / ".venv/bin/python"))

    def add(version, starts_run_py=False, failure=""):
        path = tmp_path / "python{}.{}".format(*version)
        path.write_text(PYTHON.format(major=version[0], minor=version[1], failure=failure))
        path.chmod(0o755)
        if starts_run_py:
            monkeypatch.setattr(sys, "executable", str(path))
        return str(path)

    return add


@pytest.mark.parametrize("starter", [OLDER, WANTED, NEWER])
def test_the_wanted_python_is_used_whichever_starts_the_script(add_python, starter):
    add_python(WANTED)
    add_python(starter, starts_run_py=True)
    run.set_up("")
    assert run.version_of([run.PYTHON]) == WANTED


def test_a_newer_python_serves_where_the_wanted_one_is_missing(add_python):
    add_python(NEWER, starts_run_py=True)
    run.set_up("")
    assert run.version_of([run.PYTHON]) == NEWER


def test_an_older_python_alone_is_told_which_to_get(add_python):
    add_python(OLDER, starts_run_py=True)
    with pytest.raises(SystemExit, match=f"Install Python {run.VERSION_NAME} "):
        run.set_up("")


def test_an_environment_is_kept_until_it_is_too_old(add_python, monkeypatch, capsys):
    add_python(WANTED, starts_run_py=True)
    run.set_up("")
    run.set_up("")
    assert capsys.readouterr().out.count("Setting up") == 1
    add_python(NEWER, starts_run_py=True)
    monkeypatch.setattr(run, "VERSION", NEWER)
    run.set_up("")
    assert run.version_of([run.PYTHON]) == NEWER


def test_without_a_compiler_the_advice_names_a_python_that_then_works(add_python):
    add_python(NEWER, starts_run_py=True, failure="ERROR: Failed building wheel for clevercsv")
    with pytest.raises(SystemExit, match=f"C compiler. Install Python {run.VERSION_NAME} "):
        run.set_up("")
    add_python(WANTED)
    run.set_up("")
    assert run.version_of([run.PYTHON]) == WANTED


def test_another_failure_is_not_blamed_on_the_compiler(add_python, capsys):
    add_python(NEWER, starts_run_py=True, failure="No route to host")
    with pytest.raises(SystemExit, match=r"^1$"):
        run.set_up("")
    assert "No route to host" in capsys.readouterr().err


def test_an_old_python_can_read_the_script():
    assert ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 9)).body
