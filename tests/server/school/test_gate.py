import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.dashboard import Client
from benchmarks.school import STAFF

ANN, BEN = "ann@school.example", "ben@school.example"
PATHS = (
    "/",
    "/class",
    "/_stcore/health",
    "/_stcore/metrics",
    "/media/x.bin",
    "/favicon.png",
    "/sign-in/x",
)


def with_the_sample(site, web):
    (tab := site.tab(web)).go("")
    tab.click("Open the sample class")
    return tab


@pytest.mark.parametrize("cookie", ["", "made-up", "../record.jsonl"])
def test_nothing_is_served_without_a_sign_in(site, cookie):
    claims = {"x-rldm-person": STAFF, "X-Forwarded-User": STAFF, "Cookie": f"rldm={cookie}"}
    web = site.web(headers=claims)
    assert {web.get(path).status_code for path in PATHS} == {401}
    assert web.put("/_stcore/upload_file/a/b").status_code == 401
    page = web.get("/class?test=x", headers={"accept": "text/html"})
    assert page.headers["location"] == "/sign-in?then=%2Fclass%3Ftest%3Dx"
    with pytest.raises(InvalidStatus):
        Client(site.port, "", claims)


@pytest.mark.parametrize(
    ("address", "verified"),
    [("cy@school.example", False), ("cy@elsewhere.example", True), ("cy@x.school.example", True)],
)
def test_only_a_verified_and_allowed_address_gets_in(site, address, verified):
    assert site.provider.sign_in(web := site.web(), address, verified).status_code == 403
    assert web.get("/").status_code == 401


@pytest.mark.parametrize(
    ("then", "place"),
    [("/class?tab=x", "/class?tab=x"), ("@elsewhere.invalid", "/"), ("//a.invalid", "//a.invalid")],
)
def test_a_sign_in_returns_to_this_server_only(site, then, place):
    assert (
        site.provider.sign_in(site.web(), ANN, then=then).headers["location"]
        == site.address + place
    )


def test_an_answer_that_nobody_asked_for_signs_nobody_in(site):
    web = site.web()
    assert web.get("/sign-in/done?code=x&state=y").status_code == 400
    assert web.get("/").status_code == 401


def test_no_header_or_address_claims_anothers_work(site):
    with_the_sample(site, site.signed_in(ANN))
    (tab := site.tab(site.signed_in(BEN), "test=sample-class", **{"X-Rldm-Person": ANN})).go(
        "class"
    )
    assert b"No course is open yet" in tab.said
    (tab := site.tab(site.signed_in(BEN), f"test=../{ANN}/sample-class")).go("class")
    assert b"No course is open yet" in tab.said


def test_another_site_cannot_use_the_cookie(site):
    with pytest.raises(InvalidStatus):
        site.tab(site.signed_in(ANN), Origin="http://localhost:1")


def test_a_download_an_upload_and_the_metrics_have_their_owners(site):
    ann, ben, lead = map(site.signed_in, (ANN, BEN, STAFF))
    (tab := with_the_sample(site, ann)).go("reports")
    path = tab.download("Excel workbook")
    (other := site.tab(ben)).go("")
    for _ in range(3):  # others' clicks do not delete it
        other.go("guide")
    assert [web.get(path).status_code for web in (ann, ben, lead)] == [200, 403, 403]
    assert ann.get(path).headers["cache-control"] == "no-store"
    place = f"/_stcore/upload_file/{tab.session}/file"
    assert [web.delete(place).text == "Not yours." for web in (ann, ben)] == [False, True]
    assert [web.get("/_stcore/metrics").status_code for web in (ann, lead)] == [403, 200]


def test_the_record_says_who_did_what_and_names_no_learner(site, sample):
    (tab := with_the_sample(site, site.signed_in("dee@school.example"))).go("learner")
    tab.click("Report (PDF)")
    record = (site.folder / "data/record.jsonl").read_text()
    own = [line for line in map(json.loads, record.splitlines()) if line["person"][:3] == "dee"]
    assert [(line["action"], line["what"]) for line in own] == [
        ("signed in", ""),
        ("downloaded", "Report (PDF) of sample-class"),
    ]
    assert not any(name in record for name in sample.labels)


def test_signing_out_closes_every_tab_of_that_sign_in(site):
    web, elsewhere = site.signed_in(ANN), site.signed_in(ANN)
    (one := site.tab(web)).go("")
    other = site.tab(web)
    one.click("Sign out")
    with pytest.raises(ConnectionClosed):
        other.go("")
    assert (web.get("/").status_code, elsewhere.get("/").status_code) == (401, 200)


def test_no_script_can_read_the_cookie(site):
    assert (
        "httponly"
        in site.provider.sign_in(site.web(), ANN).headers.get_list("set-cookie")[0].lower()
    )


def test_a_file_that_no_session_owns_is_nobodys(site):
    assert site.signed_in(ANN).put("/_stcore/upload_file/ended/file").text == "Not yours."
