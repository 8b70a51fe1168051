import datetime
import re
from gettext import NullTranslations
from importlib.resources import files

import numpy as np
import pytest
from babel.messages import pofile

import rldm
from rldm import folders
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosing import diagnose
from rldm.model.quiz import Judgement
from rldm.reports.learner import learner_report
from rldm.reports.writer import ReportWriter
from rldm.samples import SAMPLES
from rldm.words import book, say
from rldm.words.languages import Language, code_of, language, speaking
from tests.support import bank, pdf_pages, simulated, text, view_of

CODES = ["es", "fr", "de", "pt", "zh", "ar"]
RESULTS = "name,Q1,Q2,Q3\nAna Elm,1,0,1\nBo Fern,0,0,1\nCy Oak,1,2,1"


class Noting(NullTranslations):
    """It notes the English that it is asked for."""

    def __init__(self):
        super().__init__()
        self.asked = set()

    def gettext(self, message):
        self.asked.add(message)
        return message

    def ngettext(self, singular, plural, n):
        self.asked.add(singular)
        return singular if n == 1 else plural


@pytest.fixture(scope="module")
def english():
    """Every sentence that learners' reports of many kinds ask for."""
    courses = [SAMPLES[name].open() for name in ("class", "weeks", "spring")]
    courses[1] = courses[1].judged(
        courses[1].roster.ids[0], "Fractions", Judgement(2, "", datetime.date.today())
    )
    scales = [
        view_of(*simulated(levels=(1, 2, 3), mixed=0), scale=scale) for scale in ("dok", "solo")
    ]
    plain = view_of(*simulated(levels=(1,), mixed=0))
    noting = Noting()
    with speaking(Language("en", noting)):
        for view in *(TeacherView(each, diagnose(each)) for each in courses), *scales, plain:
            for row in np.flatnonzero(view.known.any(axis=1)).tolist():
                learner_report(view, row, "family" if row % 2 else "learner")
    for_teachers = "or_above", "lowest_untested", "probably", "open"
    claims = (text for name, text in book("sentences")["claim"].items() if name not in for_teachers)
    return noting.asked.union(claims) - set(book("sentences")["date"].values())


@pytest.mark.parametrize("code", CODES)
def test_a_catalogue_has_every_sentence_of_a_learners_report(code, english):
    with (files("rldm.words") / f"locales/{code}.po").open("rb") as file:
        catalogue = pofile.read_po(file)
    assert english - {each.id[0] if each.pluralizable else each.id for each in catalogue} == set()


def test_a_class_list_gives_each_learner_their_language(tmp_path):
    listing = text("Name;Home language\nana elm;Español\nBo Fern;ARABIC\nCy Oak;Klingon")
    result = rldm.diagnose(bank(), text(RESULTS), class_list=listing)
    assert "There are no reports in the language of Cy Oak (Klingon)." in result.summary["notes"]
    writer = ReportWriter.of(result.view, language="de")
    page = writer.learners_html(np.arange(3)).decode()
    assert re.findall(r'<article[^>]* lang="(\w+)" dir="(\w+)"', page) == [
        ("es", "ltr"),
        ("ar", "rtl"),
        ("de", "ltr"),
    ]
    assert "Was Cy Oak gezeigt hat" in pdf_pages(writer.learners_pdf(np.arange(3)))[2]


def write_catalogue(name, translated):
    (folder := folders.home() / "languages").mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(f'msgid "To do"\nmsgstr "{translated}"\n', "utf-8-sig")


def test_a_school_mends_a_language_or_adds_one():
    for name in "es.po", "pt-BR.po", "cy.po", "es - Copy.po":
        write_catalogue(name, f"é {name}")
    said = {}
    for name in "Spanish", "pt-br", "Welsh":
        with speaking(language(name)):
            said[name] = say("report.to_do"), say("report.your_answer") == "Your answer"
    assert said == {
        "Spanish": ("é es.po", False),
        "pt-br": ("é pt-BR.po", False),
        "Welsh": ("é cy.po", True),
    }
    assert code_of("Mandarin") == "zh"


def test_a_catalogue_cannot_reach_into_a_sentences_fields():
    write_catalogue("fr.po", "{name.__class__}")
    with pytest.raises(rldm.RldmError, match=r"fr\.po cannot be used"):
        language("fr")
