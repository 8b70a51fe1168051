import datetime

import pandas as pd
import pytest

import rldm
from rldm.cli.main import main
from tests.support import ROOT, SAMPLE

WEEKS = {
    datetime.date(2026, 9, 7) + datetime.timedelta(weeks=at): ROOT
    / "sample_data"
    / f"maths_week_{at + 1}.csv"
    for at in range(3)
}


def run(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code


@pytest.fixture
def path(tmp_path):
    for date, results in reversed(WEEKS.items()):
        assert run("add", tmp_path / "4A.rldm", results, "--bank", SAMPLE[0], "--date", date) == 0
    return tmp_path / "4A.rldm"


def test_the_command_and_python_make_the_same_course(path):
    saved, given = rldm.diagnose(path), rldm.diagnose(SAMPLE[0], WEEKS)
    pd.testing.assert_frame_equal(saved.history, given.history)
    last = given.history[given.history["date"] == pd.Timestamp(max(WEEKS))]
    pd.testing.assert_frame_equal(last.drop(columns="date").reset_index(drop=True), given.levels)
    assert given.predict().shape == (28, 27)


def test_a_date_or_one_quiz_can_be_asked_for(path):
    (first, week_1), (second, week_2), _ = WEEKS.items()
    so_far = rldm.diagnose(SAMPLE[0], {first: week_1, second: week_2})
    pd.testing.assert_frame_equal(rldm.diagnose(path, as_of="2026-09-20").levels, so_far.levels)
    alone = rldm.diagnose(SAMPLE[0], week_2)
    pd.testing.assert_frame_equal(rldm.diagnose(path, quiz=2).levels, alone.levels)


def test_each_change_is_saved_and_can_be_undone(path, capsys):
    file = rldm.CourseFile(path)
    before = file.quizzes
    assert (
        run("course", path, "--quiz", 1, "--title", "Last", "--date", "2026-10-01", "--leave-out")
        == 0
    )
    assert file.quizzes.iloc[2][["title", "counts"]].tolist() == ["Last", False]
    assert run("course", path, "--quiz", "last", "--remove") == 0
    assert run("course", path, "--merge", "invented-4A-01=invented-4A-02") == 0
    assert len(rldm.diagnose(path).diagnosis.learners) == 27
    assert [run("course", path, "--undo") for _ in range(3)] == [0, 0, 0]
    pd.testing.assert_frame_equal(file.quizzes, before)
    assert "Undid removing a quiz." in capsys.readouterr().out


def test_a_doubt_or_a_dry_run_writes_nothing(path, tmp_path, capsys):
    content, late = path.read_bytes(), tmp_path / "late.csv"
    late.write_text("learner,name,X01\ninvented-4A-01,Someone Else,1")
    assert run("add", path, late) == 2
    assert "--same-learner or --doubtful-learners" in capsys.readouterr().err
    assert run("add", path, late, "--same-learner", "invented-4A-01=new", "--dry-run") == 0
    assert "New to the course: Someone Else." in capsys.readouterr().out
    assert run("add", late, path) == run("add", path, late, "--date", "7/9/26") == 2
    assert path.read_bytes() == content
