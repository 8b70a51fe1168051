"""Every page and tab, on tests of awkward shapes."""

import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

import rldm
from rldm.model.changes.quizzes import with_changed
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.samples import SAMPLES
from rldm.server import hosting
from rldm.storage.format import from_bytes
from rldm.storage.undo import Kept
from rldm.ui import widgets
from rldm.ui.session import state
from tests.support import FIXTURES, ROOT, bank, simulated, text

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
TABS = {
    "groups": "groups",
    "cohort": "class",
    "learner": "learner",
    "bank": "bank",
    "questions": "questions",
    "raters": "raters",
    "evidence": "evidence",
}
SLOW_BUTTONS = "Check the tags", "Choose the questions", "Start the check"


def read(*files, **settings):
    return replace(rldm.check(*files).course(), **settings)


TESTS = {
    "nothing open": lambda: None,
    "a bank alone": lambda: Course(rldm.read_bank(bank())),
    "untagged": lambda: read(None, FIXTURES / "layouts/google_forms.csv"),
    "one learner": lambda: read(bank("item,A\nQ1,3"), text("learner,Q1\n007,1")),
    "first learner absent": lambda: read(
        bank(), text("learner,class,Q1,Q3\na,7A,,\nb,7B,1,\nc,7B,0,1")
    ),
    "q-matrix": lambda: read(*simulated(levels=(1,), concepts=3, items=9)),
    "paper without a concept": lambda: read(
        bank(), text("learner,Q1,Q2,Q3\na,1,0,1\nb,0,1,1"), method="paper"
    ),
    "dina": lambda: read(*simulated(concepts=2, items=8), method="dina"),
    "pg-dina": lambda: read(*simulated(concepts=2, items=8), method="pg-dina"),
    "steps": SAMPLES["problems"].open,
    "two terms": SAMPLES["spring"].open,
    "weeks": SAMPLES["weeks"].open,
    "weeks under dina": lambda: replace(SAMPLES["weeks"].open(), method="dina"),
    "undated": lambda: from_bytes((FIXTURES / "format-1-three-tests.rldm").read_bytes(), ""),
    "all left out": lambda: with_changed(SAMPLES["problems"].open(), 0, left_out=True),
}


def opened(course, page="start"):
    app = AppTest.from_string("import app\napp.main()", default_timeout=60)
    app.session_state["work"] = state.Work(course and Kept(course))
    return app.run().switch_page(str(widgets.page_file(page))).run()


def shown(app):
    elements = [element.proto.body for element in app.get("html")[1:]]
    return " ".join(
        [
            *elements,
            *(
                each.value
                for kind in ("markdown", "caption", "error", "info")
                for each in app.get(kind)
            ),
        ]
    )


@pytest.mark.parametrize("name", TESTS)
def test_every_page_and_tab_shows_without_a_fault(name):
    app = opened(TESTS[name]())
    for page in PAGES:
        app.switch_page(str(widgets.page_file(page))).run()
        for tab in [tab.label for tab in app.tabs] or [None]:
            for label in [None, *SLOW_BUTTONS]:
                buttons = [button for button in app.button if button.label == label]
                if buttons or (label is None and tab):
                    app.session_state[f"tabs/{TABS[page]}"] = tab
                    (buttons[0].click() if buttons else app).run()
            assert not app.exception, (page, tab)
            assert not re.search(r"Something went wrong|\b(?:nan|None)\b", shown(app)), (page, tab)


def test_hidden_names_are_on_no_page():
    test = SAMPLES["spring"].open()
    names = test.roster.names
    app = opened(test.commented(test.roster.ids[0], f"Sits with {names[1]}"))
    app.toggle(key="hide").set_value(True).run()
    for page in PAGES:
        app.switch_page(str(widgets.page_file(page))).run()
        for tab in [tab.label for tab in app.tabs] or [None]:
            app.session_state[f"tabs/{TABS.get(page)}"] = tab
            app.run()
            seen = shown(app) + " ".join(
                str(each.proto)
                for kind in ("selectbox", "text_area", "bidi_component")
                for each in app.get(kind)
            )
            assert [name for name in names if name in seen] == [], (page, tab)


def test_clicks_on_a_class_refit_nothing(monkeypatch):
    fits = []
    monkeypatch.setattr(
        state,
        "diagnose",
        lambda test, progress: fits.append(test) or diagnose(test),
    )
    app = opened(SAMPLES["class"].open(), "cohort")
    next(box for box in app.selectbox if box.label == "Fractions").set_value(2).run()
    assert app.session_state["work"].course.targets == {"Fractions": 2}
    app.switch_page(str(widgets.page_file("learner"))).run()
    app.text_area[0].set_value("Well done").run()
    assert list(app.session_state["work"].course.comments.values()) == ["Well done"]
    assert len(fits) == 1


def test_a_bad_upload_says_where_and_leaves_the_open_test():
    test = SAMPLES["class"].open()
    app = opened(test)
    app.file_uploader[1].upload("bank.csv", b"item,A\nQ1,![](x)\nQ2,1").run()
    assert "cell B2" in app.error[0].value
    assert r"\!\[\]\(x\)" in app.error[0].value
    assert app.session_state["work"].course is test


def test_a_change_that_cannot_be_saved_stays_on_screen(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(hosting, "library", lambda: hosting.Library(tmp_path / "file" / "home"))
    app = opened(SAMPLES["class"].open(), "learner")
    app.text_area[0].set_value("Well done").run()
    assert "not saved" in app.error[0].value
    assert list(app.session_state["work"].course.comments.values()) == ["Well done"]
    assert "Download this course" in [each.label for each in app.get("download_button")]


def test_opening_a_sample_never_loses_the_only_copy():
    test = SAMPLES["problems"].open()
    app = opened(test)
    next(button for button in app.button if button.label == "Open the sample class").click().run()
    assert app.session_state["set aside"] == [test]


def test_the_tag_check_is_withdrawn_when_the_bank_changes():
    def click(label):
        app.session_state["tabs/evidence"] = "Tag check"
        if label:
            next(button for button in app.button if button.label == label).click()
        return [button.label for button in app.run().button]

    app = opened(SAMPLES["science"].open(), "evidence")
    undo = "Undo the change to the item bank"
    click(None)
    assert "Accept" in click("Check the tags")
    assert click("Accept") == ["Check the tags", undo, undo]
    click(undo)
    click("Check the tags")
    click("Dismiss")
    assert app.session_state["work"].course.dismissed == {("S07", "Matter", 4)}
