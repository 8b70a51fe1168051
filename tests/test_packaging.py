import subprocess
import sys
import zipfile

from rldm import folders, samples
from tests.support import ROOT


def test_wheel_holds_the_dashboard_and_only_our_samples(tmp_path):
    command = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        ROOT,
    ]
    subprocess.run(command, check=True, capture_output=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    needed = {
        "app.py",
        ".streamlit/config.toml",
        "assets/style.css",
        *(f"pages/{page.name}" for page in (ROOT / "pages").glob("*.py")),
    }
    assert {f"rldm/_app/{name}" for name in needed} <= names
    assert {"rldm/words/sentences.toml", "rldm/reports/templates/learners.typ"} <= names
    assert "rldm/words/locales/ar.po" in names
    shipped = {name.rpartition("/")[2] for name in names if "sample_data" in name}
    assert shipped == {
        file for sample in samples.SAMPLES.values() for file in (sample.bank, *sample.results)
    }


def test_samples_are_what_the_seeded_function_makes():
    for name, content in samples.simulated_files().items():
        assert (folders.SAMPLES / name).read_bytes() == content
        assert content.splitlines()[1].startswith(b"invented")
