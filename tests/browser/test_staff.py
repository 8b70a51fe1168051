import psutil
from playwright.sync_api import expect

import rldm
from benchmarks.domains import invented
from benchmarks.groups import District, sat
from tests.support import BANK, ROOT, pdf_pages

SCIENCE = ROOT / "sample_data/science_items.csv", ROOT / "sample_data/science_class.csv"


def test_a_district_from_its_upload_to_a_boards_summary(server, visit):
    items, answers, _ = invented(1, 0)
    answers.iloc[:100, 3] = 0
    about = {
        "School": ["Elm", "Oak"] * 150,
        "Section": "4-1",
        "Meals": ["Free"] * 100 + ["Paid"] * 200,
    }
    lead = visit(server.port)
    lead.upload(0, "results.csv", answers.assign(**about).to_csv().encode())
    lead.upload(1, "bank.csv", items.to_csv().encode())
    lead.sees("Are they different classes?")
    for column in "School", "Meals":
        lead.click(column)
    lead.click("Show the class")
    expect(lead.page.locator(".rl-grid thead th")).to_have_count(6)
    lead.choose("Show", "D1")
    lead.sees("C07")
    lead.go("Groups")
    expect(lead.page.locator(".rl-shares tbody tr")).to_have_count(2)
    assert "By school" in pdf_pages(lead.download("Summary for a board"))[0]
    lead.click("Fairness", "tab")
    lead.sees("I03 is harder for “Free”")
    lead.click("Columns kept")
    lead.twice("Remove")
    expect(lead.page.get_by_role("button", name="Remove")).to_have_count(1)


def test_the_tag_check_is_withdrawn_by_a_change_and_a_dismissal_can_be_restored(server, visit):
    (staff := visit(server.port)).open_sample("science")
    staff.go("Evidence", "Tag check")
    staff.click("Check the tags")
    staff.sees("S07: also needs Matter at Analyze")
    staff.click("Dismiss")
    staff.page.get_by_text("Dismissed: 1").click()
    staff.click("Restore")
    expect(staff.page.get_by_role("button", name="Accept").first).to_be_visible()
    staff.click("Method and calibration", "tab")
    staff.page.get_by_text("dina", exact=True).click()
    staff.wait()
    staff.click("Tag check", "tab")
    expect(staff.page.get_by_role("button", name="Accept")).to_have_count(0)
    staff.click("Check the tags")
    staff.sees("S07: also needs Matter at Analyze")
    staff.click("Accept")
    staff.sees("Check the tags")


def test_raters_sheets_come_one_by_one_and_no_entry_is_lost(server, visit, running):
    staff = visit(server.port)
    staff.upload(1, "bank.csv", BANK.encode())
    staff.click("Open the item bank")
    staff.go("Raters")

    def bring(name, rows):
        staff.upload(0, name, f"item,concept,level\n{rows}".encode())

    bring("rating sheet (1).csv", "Q1,Fractions,1\nQ2,Fractions,3")
    staff.type("Whose sheet", "Ann")
    staff.click("Add the ratings")
    staff.sees("So far Ann.")
    bring("Ben.csv", "Q01,Fraction,2\nQ2,Fraction,4")
    staff.sees('Which concept is "Fraction"?')
    staff.click("Add the ratings")
    staff.click("Settle differences", "tab")
    staff.page.get_by_role("textbox", name="Reason").first.fill("We talked")
    staff.click("Accept all")
    staff.click("Agreement", "tab")
    bring("Cy.csv", "Q1,Fractions,\n")
    staff.sees("Cy.csv has no ratings")
    staff.page.reload()
    staff.wait()
    bring("Ben.csv", "Q1,Fractions,2\nQ2,Fractions,5")
    staff.sees("They replace the earlier ones.")
    staff.click("Add the ratings")
    staff.click("Settle differences", "tab")
    assert b"Ann: Remember; Ben: Understand,1,1,1,We talked" in staff.download(
        "Record of decisions"
    )


def test_evidence_says_what_a_calibration_left_out_and_fits_a_tablet(server, visit, running):
    items, answers, *_ = sat(District(200, 12), [0])
    answers = answers.drop(columns="subgroup").assign(I005=1.0)
    calibration = rldm.diagnose(items, answers, "paper").calibration
    rldm.diagnose(items, answers, calibration=calibration).save(running[1] / "own.rldm")
    staff = visit(server.port, "questions?test=own&tab=slip-and-guess")
    staff.page.get_by_text("As a table", exact=True).click()
    staff.sees("left out when calibrating")
    staff.go("Evidence", "Method and calibration")
    staff.click("Stop using it")
    expect(staff.page.get_by_role("radio", name="standard").first).to_be_checked()
    staff.click("Fit", "tab")
    assert b"SRMSR is" in staff.download("The verdict")
    staff.click("Levels told apart", "tab")
    staff.page.set_viewport_size({"width": 820, "height": 1180})
    expect(staff.page.locator(".rl-table td:nth-child(2)").first).to_be_in_viewport(ratio=1)


def test_a_long_simulation_shows_progress_and_stops_when_it_is_left(server, visit):
    visitor = visit(server.port, "simulation")
    for label, number in ("Learners", "20000"), ("Items", "60"), ("Concepts", "12"):
        (box := visitor.page.get_by_role("spinbutton", name=label)).fill(number)
        box.press("Enter")
        visitor.wait()
    visitor.page.get_by_role("button", name="Run the simulation").click()
    expect(visitor.page.get_by_role("progressbar")).to_be_visible()
    visitor.go("Guide")
    assert psutil.Process(server.process.pid).cpu_percent(1) < 30
