import json
import shutil

import pandas as pd
import pytest

import rldm
from rldm.cli.main import main
from tests.support import BANK, FIXTURES, SAMPLE


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(each) for each in arguments])
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def small_bank(tmp_path):
    (tmp_path / "bank.csv").write_text(BANK)
    return tmp_path / "bank.csv"


def test_diagnose_writes_what_python_returns(run, tmp_path):
    assert run("diagnose", *SAMPLE, "--out", tmp_path, "--method", "paper", "--seed", 3)[0] == 0
    result = rldm.diagnose(*SAMPLE, method="paper")
    written = pd.read_csv(tmp_path / "levels.csv", dtype=result.levels.dtypes.to_dict())
    pd.testing.assert_frame_equal(written, result.levels, atol=1e-9)
    assert json.loads((tmp_path / "summary.json").read_text(encoding="utf-8")) == result.summary


def test_check_gives_an_account_and_the_clean_matrix(run, tmp_path, small_bank):
    code, out, _ = run(
        "check",
        small_bank,
        FIXTURES / "layouts/canvas_classic.csv",
        "--out",
        tmp_path / "clean.csv",
        "--blanks",
        "wrong",
    )
    assert code == 0
    for said in (
        "Canvas classic quiz",
        "2 learners, 3 questions",
        "1 blank, counted as wrong",
        "row 2: another attempt",
        "alias",
    ):
        assert said in out
    assert (tmp_path / "clean.csv").read_text().splitlines() == [
        "learner,name,class,Q1,Q2,Q3",
        "008,Bo Fern,7A,0,0,0",
        "007,Ana Elm,7A,1,1,0",
    ]


@pytest.mark.parametrize("command", ["check", "diagnose", "reports"])
def test_ambiguous_input_exits_2_names_the_option_and_writes_nothing(
    run, tmp_path, small_bank, command
):
    (tmp_path / "results.csv").write_text("learner,one,two,three\na,1,0,1")
    arguments = command, small_bank, tmp_path / "results.csv", "--out", tmp_path / "out"
    code, _, error = run(*arguments)
    assert (code, (tmp_path / "out").exists()) == (2, False)
    assert "--by-position" in error
    assert run(*arguments, "--by-position")[0] == 0


@pytest.mark.parametrize(
    "extra",
    [
        ["--method", "irt"],
        ["--pass-mark", "50"],
        ["--match", "Q1"],
        ["--calibration", "none.json"],
        ["missing.csv"],
    ],
)
def test_a_bad_option_is_a_plain_error(run, tmp_path, extra):
    code, _, error = run("diagnose", *SAMPLE, *extra, "--out", tmp_path / "out")
    assert (code, error[:6]) == (2, "Error:")


def test_output_never_replaces_an_input(run, tmp_path):
    items = shutil.copy(SAMPLE[0], tmp_path / "items.csv")
    assert run("diagnose", items, SAMPLE[1], "--out", tmp_path)[0] == 2
    assert [path.name for path in tmp_path.iterdir()] == ["items.csv"]
    assert items.read_bytes() == SAMPLE[0].read_bytes()


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ([], {"learners.pdf", "class.pdf"}),
        (["--format", "html"], {"learners.html", "class.html"}),
        (["--format", "xlsx"], {"class.xlsx"}),
        (["--by-class"], {"4B/learners.pdf", "4B/class.pdf", "4B/class.html", "4B/class.rldm"}),
    ],
)
def test_reports_writes_its_files(run, tmp_path, options, files):
    assert run("reports", *SAMPLE, "--out", tmp_path, *options)[0] == 0
    assert {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("[!.]*.*")} == files


def test_a_saved_test_stands_in_for_both_files(run, tmp_path):
    assert run("diagnose", *SAMPLE, "--out", tmp_path / "one", "--save")[0] == 0
    saved = tmp_path / "one" / "test.rldm"
    assert run("diagnose", saved, "--out", tmp_path / "two", "--earlier", saved)[0] == 0
    assert (tmp_path / "two/levels.csv").read_bytes() == (tmp_path / "one/levels.csv").read_bytes()
    assert set(pd.read_csv(tmp_path / "two/progress.csv")["change"]) == {
        "too few questions to tell"
    }


def test_agreement_compare_and_simulate_write_their_files(run, tmp_path):
    (tmp_path / "ratings.csv").write_text("item,concept,x,y\nQ1,A,1,2\nQ2,A,4,4\nQ3,A,6,5")
    assert run("agreement", tmp_path / "ratings.csv", "--out", tmp_path)[0] == 0
    assert json.loads((tmp_path / "agreement.json").read_text())["exact"] == pytest.approx(1 / 3)
    assert (
        run("simulate", "--out", tmp_path, "--learners", 80, "--concepts", 2, "--repetitions", 2)[0]
        == 0
    )
    assert pd.read_csv(tmp_path / "simulation.csv")["method"].tolist() == [
        "paper",
        "standard",
        "ceiling",
    ]
    assert (
        run(
            "compare",
            tmp_path / "class/items.csv",
            tmp_path / "class/responses.csv",
            "--out",
            tmp_path,
        )[0]
        == 0
    )
    assert " ".join(pd.read_csv(tmp_path / "comparison.csv")).startswith(
        "method loglik parameters aic bic heldout_log_loss"
    )


def test_saved_work_is_never_offered_beyond_loopback(run):
    code, _, error = run("app", "--host", "127.0.0.2")
    assert (code, "--shared" in error) == (2, True)
