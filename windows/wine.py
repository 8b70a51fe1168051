"""Unzip the build under an awkward path, and run a browser journey and the tests on it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from windows.build import HERE, PACKAGES, ZIP, install

FOLDER = "Élèves & cours (2)"
CHECKOUT = "tests benchmarks docs pages sample_data app.py README.md pyproject.toml"
TOOLS = "pytest", "pytest-xdist", "hypothesis", "psutil"
ELSEWHERE = "browser", "test_architecture.py", "test_packaging.py", "test_run.py"


def check(arguments: list[str]) -> int:
    if not (shutil.which("wine") and ZIP.exists()):
        sys.exit("This needs Wine 10 on the PATH, and the zip of `python run.py windows`.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        shutil.unpack_archive(ZIP, unzipped := Path(temporary, FOLDER, "rldm"))
        # Wine's own C runtime lacks functions that NumPy calls.
        environment = os.environ | {"WINEDLLOVERRIDES": "ucrtbase=n,b", "WINEDEBUG": "-all"}
        environment |= {"WINEPREFIX": f"{temporary}/wine", "RLDM_UNZIPPED": str(unzipped)}
        environment.pop("TMPDIR", None)
        subprocess.run(["wine", "wineboot"], env=environment, check=True, capture_output=True)

        # First, as the tests' tools could supply what the zip lacks.
        journey = [sys.executable, "-m", "pytest", "tests/browser/test_windows.py"]
        status = subprocess.call(journey, cwd=HERE.parent, env=environment)

        # Beside no source, so that the tests import the zip's rldm.
        (checkout := Path(temporary, FOLDER, "checkout")).mkdir()
        for own in map(HERE.parent.joinpath, CHECKOUT.split()):
            (shutil.copytree if own.is_dir() else shutil.copy)(own, checkout / own.name)
        checkout.with_name("shared").symlink_to(HERE.parents[1] / "shared")
        install(unzipped / "program" / PACKAGES, *TOOLS)
        suite = ["wine", str(unzipped / "program/python.exe"), "-m", "pytest", "--numprocesses=2"]
        suite += ["--dist=loadfile", *(f"--ignore=tests/{each}" for each in ELSEWHERE), *arguments]
        done = subprocess.run(suite, cwd=checkout, env=environment, input=b"", capture_output=True)
        print((done.stdout + done.stderr).decode("cp1252", "replace"))
    return status or done.returncode


if __name__ == "__main__":
    sys.exit(check(sys.argv[1:]))
