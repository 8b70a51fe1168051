import re
import shutil
import subprocess
import sys
import time

import pytest

from benchmarks.dashboard import free_port
from rldm.errors import RldmError
from rldm.server.school import sign_ins
from rldm.server.school.settings import read_settings
from rldm.server.school.signing_in import is_verified
from tests.support import ROOT

ANN, BEN = "ann@school.example", "ben@school.example"
DOCUMENTED = re.search(r"```toml\n(.*?)```", (ROOT / "docs/school.md").read_text("utf-8"), re.S)[1]


def written(tmp_path, old="", new=""):
    (path := tmp_path / "school.toml").write_text(DOCUMENTED.replace(old, new), "utf-8")
    return path


def test_the_documented_settings_admit_the_schools_own_addresses(tmp_path):
    settings = read_settings(written(tmp_path, "allow", 'deny = ["Ben@school.example"]\nallow'))
    people = ANN, BEN, "ann@school.example.org", "ann@notschool.example"
    assert list(map(settings.admits, people)) == [True, False, False, False]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("https://rldm", "http://rldm", "address must start with https://"),
        ('rldm.school.example"', 'school.example/rldm"', "no path"),
        ("allow", "alow", '"alow" is no setting'),
        ('["@school.example"]', '"@school.example"', "allow is a list"),
        ('["@school', '["school', "is not an address, or a domain"),
        ('["lead@', '["@', "in staff is not an address"),
        ('client_secret = "…"', "", "RLDM_CLIENT_SECRET"),
        ("[sign_in]", "", r"section \[sign_in\]"),
        ('"rldm"', "rldm", "line 8"),
    ],
)
def test_bad_settings_say_what_to_mend(tmp_path, old, new, said):
    with pytest.raises(RldmError, match=said):
        read_settings(written(tmp_path, old, new))


def test_a_provider_must_vouch_for_the_address():
    said = {"email_verified": True}, {"email_verified": "true"}, {"xms_edov": True}
    unsaid = {}, {"email_verified": "false"}, {"email_verified": False, "xms_edov": True}
    assert list(map(is_verified, (*said, *unsaid))) == [True] * 3 + [False] * 3


def test_a_sign_in_lasts_a_school_day(tmp_path, monkeypatch):
    cookie, began = (store := sign_ins.SignIns(tmp_path)).begin(ANN), time.time()
    for hours, lasts in (11.9, True), (12.1, False):
        monkeypatch.setattr(sign_ins.time, "time", lambda hours=hours: began + 3600 * hours)
        assert bool(store.of(cookie)) == lasts


def test_a_restart_a_restored_copy_and_removing_a_person(stopped):
    with stopped.serving():
        ann, ben, eve = map(stopped.signed_in, (ANN, BEN, "eve@school.example"))
        (tab := stopped.tab(ann)).go("")
        tab.click("Open the sample class")
        tab.go("learner")
        tab.set("A comment for the report", string_value="Kept in the copy")
        (tab := stopped.tab(ben)).go("")
        tab.click("Sign out")
        shutil.copytree(data := stopped.folder / "data", copy := stopped.folder / "copy")
    shutil.rmtree(data)
    copy.rename(data)
    stopped.settings.write_text(f'deny = ["eve@school.example"]\n{stopped.settings.read_text()}')
    with stopped.serving():
        assert [web.get("/").status_code for web in (ann, ben, eve)] == [200, 401, 401]
        (tab := stopped.tab(ann, "test=sample-class")).go("learner")
        assert b"Kept in the copy" in tab.said
        command = [sys.executable, "-m", "rldm", "remove-person", stopped.settings, ANN.upper()]
        assert "with 1 course" in subprocess.run(command, capture_output=True, text=True).stdout
        assert ann.get("/").status_code == 401
        assert not list(data.rglob("*.rldm"))


def test_the_gate_stays_shut_while_the_provider_is_down(stopped):
    own = stopped.settings.read_text()
    stopped.settings.write_text(
        own.replace(f":{stopped.provider.server.port}/", f":{free_port()}/")
    )
    with stopped.serving():
        answer = (web := stopped.web()).get("/sign-in")
        assert (answer.status_code, web.get("/").status_code) == (503, 401)
        assert "sign-in service is not answering" in answer.text
