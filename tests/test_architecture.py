import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

LAYERS = [
    {"errors", "limits", "progress", "folders", "words", "output"},
    {"engine"},
    {"model"},
    {"readers"},
    {"analysis", "simulation"},
    {"charts"},
    {"storage"},
    {"reports"},
    {"api", "result", "samples"},
    {"ui", "cli"},
    {"__init__", "__main__"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
ONLY_IN = {"streamlit": {"ui", "cli"}, "typer": {"cli"}, "typst": {"reports"}, "pygal": {"charts"}}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_down():
    wrong = []
    for path in (ROOT / "rldm").rglob("*.py"):
        own = path.relative_to(ROOT / "rldm").parts[0].removesuffix(".py")
        for package, *inside in imports(path):
            other = inside[0] if package == "rldm" and inside else own
            sideways = other != own and RANK[other] == RANK[own] and own in ("ui", "cli")
            misplaced = own not in ONLY_IN.get(package, {own}) or (own, package) == (
                "engine",
                "pandas",
            )
            if RANK[other] > RANK[own] or sideways or misplaced:
                wrong.append((path.name, package, other))
    assert wrong == []


@pytest.mark.parametrize(
    "path", [ROOT / "app.py", *sorted((ROOT / "pages").glob("*.py"))], ids=lambda path: path.name
)
def test_pages_only_lay_out(path):
    assert {".".join(name[:2]) for name in imports(path)} <= {"streamlit", "rldm.ui"}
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
