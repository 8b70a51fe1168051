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
from pathlib import Path

# Whatever Python a machine has may start this script, so it keeps to the syntax of 3.9.
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
VERSION_NAME = (ROOT / ".python-version").read_text().strip()
VERSION = tuple(map(int, VERSION_NAME.split(".")))
GET_PYTHON = f"Install Python {VERSION_NAME} from python.org, and run this again."


def version_of(python: list[str]) -> tuple[int, ...]:
    """The major and minor version of a command for Python, or () if it does not run."""
    ask = [*python, "-c", "import sys; print(*sys.version_info[:2])"]
    try:
        return tuple(map(int, subprocess.check_output(ask, stderr=subprocess.DEVNULL).split()))
    except (OSError, subprocess.CalledProcessError):
        return ()


def best_python() -> list[str]:
    """The command for the version in .python-version, or else for this Python if it is newer."""
    for python in [sys.executable], [f"python{VERSION_NAME}"], ["py", f"-{VERSION_NAME}"]:
        if version_of(python) == VERSION:
            return python
    if version_of([sys.executable]) < VERSION:
        sys.exit(f"This Python is too old for rldm. {GET_PYTHON}")
    return [sys.executable]


def install(extras: str) -> None:
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    done = subprocess.run(pip, cwd=ROOT, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode == 0:
        return
    print(done.stderr, file=sys.stderr)
    if "Failed building wheel" in done.stderr and version_of([PYTHON]) != VERSION:
        sys.exit(f"On this Python, a library that rldm uses needs a C compiler. {GET_PYTHON}")
    sys.exit(done.returncode)


def set_up(extras: str) -> None:
    """Install once, and again when the requirements change or the environment is too old."""
    lists = "pyproject.toml", "requirements.txt", "tests/requirements.txt"
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in lists)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    installed_version = version_of([PYTHON])
    if installed_version >= VERSION and stamp.exists() and stamp.read_text() == wanted:
        return
    python = best_python()
    print("Setting up rldm. The first time takes a few minutes.", flush=True)
    if installed_version != version_of(python):
        call(*python, "-m", "venv", "--clear", str(ENVIRONMENT))
    install(extras)
    stamp.write_text(wanted)


def call(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def run(*module: str) -> None:
    call(PYTHON, "-m", *module)


def main(arguments: list[str]) -> None:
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
