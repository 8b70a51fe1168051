"""Make the zip from conda-forge's Python and the Windows wheels."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path(__file__).resolve().parent
ZIP = HERE.parent / "dist" / "rldm-windows.zip"
PYTHON = (HERE.parent / ".python-version").read_text().strip()
MOST_BYTES = 200e6
PACKAGES = "Lib/site-packages"
FOR_WINDOWS_ONLY = "colorama", "tzdata"  # pip judges a requirement's markers by the host
# Tools for compiling, installing and testing, and parts of libraries that rldm never loads.
UNUSED = """
    conda-meta etc include lib libs share bin Scripts Tools Library *.pdb pythonw.exe
    DLLs/_test* DLLs/_tkinter* DLLs/tcl* DLLs/tk* DLLs/api-ms-*
    Lib/ensurepip Lib/idlelib Lib/test Lib/tkinter Lib/turtledemo Lib/venv
    **/__pycache__ **/tests **/*.lib **/*.h **/*.pxd **/*.pyx **/*.pxi **/*.js.map
"""
UNUSED_IN_PACKAGES = """
    bin etc share pyarrow/include pyarrow/includes pyarrow/src pyarrow/*flight* plotly/labextension
    pydeck/nbextension man streamlit/.agents */direct_url.json
"""


def install(folder: Path, *requirements: str | Path) -> None:
    target = ["--platform=win_amd64", f"--python-version={PYTHON}", "--only-binary=:all:"]
    pip = [sys.executable, "-m", "pip", "install", "-qq", "--no-compile", *target]
    subprocess.run([*pip, "--target", folder, *requirements, *FOR_WINDOWS_ONLY], check=True)


def _add_python(program: Path) -> None:
    create = [
        "micromamba",
        "create",
        "--yes",
        "--quiet",
        "--platform=win-64",
        f"--prefix={program}",
    ]
    source = ["--override-channels", "--channel=conda-forge", f"python={PYTHON}"]
    subprocess.run([*create, *source], check=True)
    for library in program.glob("Library/bin/*.dll"):  # Windows looks beside a module first
        if not (program / library.name).exists():
            shutil.copy(library, program / "DLLs")


def _add_licences(program: Path, folder: Path) -> None:
    """Each part's own files, and a list of every part with the licence that it names."""
    parts = []
    for path in sorted(program.glob("conda-meta/*.json")):
        record = json.loads(path.read_bytes())
        files = list(Path(record["extracted_package_dir"], "info/licenses").rglob("*"))
        parts.append((record["name"], record["version"], record["license"], files))
    for wheel in distributions(path=[str(program / PACKAGES)]):
        about = wheel.metadata
        classes = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
        names = *about.get_all("License-Expression", []), *classes, *about.get_all("License", [])
        marks = "LICEN", "COPYING", "NOTICE"
        own = [each for each in wheel.files or () if each.name.upper().startswith(marks)]
        if wheel.name != "rldm":
            licence = next(iter(names), "see its files").split(" :: ")[-1].splitlines()[0]
            parts.append((wheel.name, wheel.version, licence, [Path(x.locate()) for x in own]))
    folder.mkdir()
    for name, version, _, files in parts:
        texts = [
            f"=== {file.name}\n".encode() + file.read_bytes() for file in files if file.is_file()
        ]
        if texts:
            (folder / f"{name} {version}.txt").write_bytes(b"\n\n".join(texts))
    lines = sorted(
        (f"{name} {version}: {licence}\n" for name, version, licence, _ in parts), key=str.lower
    )
    lines.append("\nStreamlit comes with no file. Its licence's text is in openssl's.\n")
    (folder / "All parts.txt").write_text("".join(lines), "utf-8", newline="\r\n")


def _prune(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        for path in sorted(folder.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def build() -> None:
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on the PATH, to fetch conda-forge's Python for Windows.")
    with tempfile.TemporaryDirectory() as temporary:
        program = (folder := Path(temporary)) / "program"
        _add_python(program)
        shutil.rmtree(program / PACKAGES)
        install(program / PACKAGES, HERE.parent)
        _add_licences(program, folder / "licences")
        _prune(program, UNUSED)
        _prune(program / PACKAGES, UNUSED_IN_PACKAGES)
        for name in "Start rldm.cmd", "Read me.txt":
            (folder / name).write_text((HERE / name).read_text("ascii"), "ascii", newline="\r\n")
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        ZIP.parent.mkdir(exist_ok=True)
        with ZipFile(ZIP, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in files:
                archive.write(file, file.relative_to(folder))
        unzipped = sum(file.stat().st_size for file in files)
    size = ZIP.stat().st_size
    print(f"{ZIP}: {size / 1e6:.0f} MB; unzipped, {unzipped / 1e6:.0f} MB in {len(files):,} files.")
    if size > MOST_BYTES:
        sys.exit(f"That is over {MOST_BYTES / 1e6:.0f} MB. Add to UNUSED in {__file__}.")


if __name__ == "__main__":
    build()
