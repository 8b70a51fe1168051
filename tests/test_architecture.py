import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

# Imports point to earlier lines. Within a line they point left, or at the same folder.
LAYERS = [
    "errors limits progress folders words output memory",
    "engine",
    "model model.changes",
    "readers.files readers.headings readers.row_names readers.choices readers.account",
    "readers.bank readers.results readers",
    "simulation",
    "analysis",
    "sentences charts storage reports",
    "samples result answers_result course_file api",
    "server",
    "ui.address ui.widgets ui.session ui.pickers ui.school ui.reports ui.cohort ui.learner",
    "ui.start ui.bank ui.raters ui.groups ui.evidence ui",
    "cli __init__ __main__",
]
RANK = {name: rank for rank, name in enumerate(" ".join(LAYERS).split())}
ONLY_IN = {
    "streamlit": ("ui", "server"),
    "starlette": ("server",),
    "authlib": ("server.school.signing_in",),
    "typer": ("cli",),
    "typst": ("reports",),
    "pygal": ("charts",),
    "rldm.ui": ("ui",),
}
NEVER_IN = {"pandas": ("engine",), "rldm.words.say": ("engine", "analysis")}
MODULES = {
    ".".join(path.relative_to(ROOT / "rldm").with_suffix("").parts): path
    for path in (ROOT / "rldm").rglob("*.py")
}
FOLDERS = {name.rpartition(".")[0] for name in MODULES} - {""}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = [(own, other) for own, path in MODULES.items() for other in imports(path)]


def is_in(name, *places):
    return any(f"{name}.".startswith(f"{place}.") for place in places)


def rank(name):
    return RANK[max((place for place in RANK if is_in(name, place)), key=len)]


def test_imports_point_down():
    inside = [(own, other[5:]) for own, other in IMPORTS if other.startswith("rldm.")]
    assert [(own, other) for own, other in inside if rank(other) > rank(own)] == []


def test_each_library_stays_in_its_layer():
    assert [
        (own, other)
        for own, other in IMPORTS
        if any(is_in(other, name) and not is_in(own, *homes) for name, homes in ONLY_IN.items())
        or any(is_in(other, name) and is_in(own, *others) for name, others in NEVER_IN.items())
    ] == []


def test_one_module_reaches_into_streamlit():
    assert {own for own, other in IMPORTS if other.startswith("streamlit.")} == {"server.internals"}


def test_the_architecture_page_names_every_folder():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert [each for each in FOLDERS if f"{each.rpartition('.')[2]}/" not in page] == []


def test_the_tests_mirror_the_folders():
    tests = ROOT / "tests"
    folders = {".".join(path.parent.relative_to(tests).parts) for path in tests.rglob("test_*.py")}
    assert folders - FOLDERS == {"", "browser"}


@pytest.mark.parametrize(
    "path", [ROOT / "app.py", *sorted((ROOT / "pages").glob("*.py"))], ids=lambda path: path.name
)
def test_pages_only_lay_out(path):
    assert all(is_in(name, "streamlit", "rldm.ui", "rldm.server") for name in imports(path))
    assert not any(
        isinstance(node, ast.BinOp)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    )


def test_help_loads_no_heavy_library():
    code = "import sys, rldm.cli.main; print({'numpy', 'pandas', 'streamlit'} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip()
        == "set()"
    )
