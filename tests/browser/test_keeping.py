from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.dashboard import serving
from tests.support import BANK


def address(visitor):
    parts = urlsplit(visitor.page.url)
    return f"{parts.path[1:]}?{parts.query}"


def test_work_outlasts_a_refresh_and_a_restart(visit, tmp_path):
    with serving(tmp_path) as server:
        teacher = visit(server.port)
        teacher.open_sample()
        teacher.go("Learner")
        teacher.type("A comment for the report", "Kept for good")
        teacher.choose("Level", "Create")
        teacher.sees("Create (teacher's judgement, ")
        place = address(teacher)
        teacher.page.close()
    with serving(tmp_path, port=server.port):
        teacher = visit(server.port, place)
        teacher.sees("Create (teacher's judgement, ")
        expect(teacher.page.get_by_role("textbox", name="A comment")).to_have_value("Kept for good")
        teacher.page.get_by_text("Hide names").click()
        teacher.go("Class")
        teacher.page.reload()
        teacher.sees("Learner 01")
        teacher.go("Start")
        teacher.click("Delete")
        teacher.click("Delete for good")
        expect(teacher.page.get_by_text("Your courses")).to_have_count(0)
        assert not list(tmp_path.glob("*.rldm"))


def test_two_tabs_never_overwrite_each_other_in_silence(server, visit):
    one = visit(server.port)
    one.open_sample()
    one.go("Learner")
    other = visit(server.port, address(one))
    one.type("A comment for the report", "From the first tab")
    other.type("A comment for the report", "From the second tab")
    other.sees("changed in another tab")
    other.click("Drop mine")
    expect(other.page.get_by_role("textbox", name="A comment")).to_have_value("From the first tab")
    one.type("A comment for the report", "Changed again")
    other.click("Next")
    one.type("A comment for the report", "And again")
    other.type("A comment for the report", "For someone else")
    other.click("Previous")
    expect(other.page.get_by_role("textbox", name="A comment")).to_have_value("And again")
    assert "not saved" not in other.text()


def test_shared_sessions_see_nothing_of_each_other_and_leave_nothing(visit, tmp_path):
    log = tmp_path / "log"
    with log.open("wb") as output, serving(tmp_path / "home", "--shared", log=output) as server:
        teachers = {name: visit(server.port) for name in ("Ana Elm", "Bo Fern")}
        for name, teacher in teachers.items():
            teacher.sees("This is a shared server")
            teacher.upload(
                0, "results.csv", f"learner,name,Q1,Q2,Q3\n1,{name},1,0,1\n2,Cy,0,0,1".encode()
            )
            teacher.upload(1, "bank.csv", BANK.encode())
            teacher.click("Show the class")
        for name, teacher in teachers.items():
            teacher.go("Class")
            teacher.sees(name)
            assert [each for each in teachers if each in teacher.text()] == [name]
        assert teacher.download("Download this course").startswith(b"PK")
        visit(server.port, address(teacher)).sees("No course is open yet")
    assert not (tmp_path / "home").exists()
    assert b"Elm" not in log.read_bytes()
