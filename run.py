"""Set rldm up in .venv, then open the dashboard or run the tests. Python alone is enough.

python run.py           the dashboard; further arguments go to `rldm app`
python run.py test      the tests; further arguments go to pytest
python run.py lint      ruff and mypy
python run.py windows   on Linux, build the zip for Windows
python run.py wine      test that zip under Wine; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    """Install once, and again whenever the requirements change."""
    lists = "pyproject.toml", "requirements.txt", "tests/requirements.txt"
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in lists)).hexdigest()
    stamp = ROOT / ".venv" / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up rldm. The first time takes a few minutes.", flush=True)
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    run("pip", "install", "--quiet", "--editable", f".{extras}")
    stamp.write_text(wanted)


def run(*module: str) -> None:
    if status := subprocess.call([str(PYTHON), "-m", *module], cwd=ROOT):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script meets whatever Python is there
        sys.exit("rldm needs Python 3.11 or newer. Get it from python.org.")
    task = arguments[0] if arguments[:1] in (["test"], ["lint"], ["windows"], ["wine"]) else "app"
    set_up("" if task == "app" else "[dev]")
    if task == "test":
        run("pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:])
    elif task == "lint":
        run("ruff", "check")
        run("ruff", "format", "--check")
        run("mypy")
    elif task == "windows":
        run("windows.build")
    elif task == "wine":
        run("windows.wine", *arguments[1:])
    else:
        run("rldm", "app", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
