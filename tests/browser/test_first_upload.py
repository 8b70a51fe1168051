import csv
import io

import numpy as np
from playwright.sync_api import expect

STEM = "Which of the following is true of"


def forms_export(questions=10):
    """As Google Forms writes it. The learners are invented; half of them miss question 4."""
    wording = [f"{STEM} case {number}?" for number in range(1, questions + 1)]
    parts = ("", " [Score]", " [Feedback]")
    rows = [
        ["Timestamp", "Total score", *(own + part for own in ["Name", *wording] for part in parts)]
    ]
    for learner, luck in enumerate(np.random.default_rng(0).random((20, questions))):
        given = np.where(luck < 0.95, "It floats", "It melts")
        given[3] = "It sinks" if learner % 2 else "It floats"
        right = given == "It floats"
        cells = [own for at in range(questions) for own in (given[at], f"{right[at]:d}.00 / 1", "")]
        total = f"{right.sum()}.00 / {questions}"
        rows.append(["2026/09/07 9:00:00 AM GMT", total, f"Pupil {learner}", "-- / 0", "", *cells])
    csv.writer(content := io.StringIO()).writerows(rows)
    return content.getvalue().encode()


def uploaded(teacher):
    teacher.upload(0, "Floating.csv", forms_export())
    teacher.click("Show the answers")
    return teacher


def test_the_commonest_wrong_answer_is_one_click_from_the_upload(server, visit):
    teacher = uploaded(visit(server.port))
    wrong = teacher.page.locator("summary", has_text="It sinks")
    expect(wrong).to_be_in_viewport()
    wrong.click()
    teacher.sees("Pupil 1, Pupil 11")
    teacher.click("Name a misconception")
    teacher.page.get_by_role("combobox", name="It sinks").fill("heavy things sink")
    teacher.page.keyboard.press("Enter")
    expect(wrong).to_contain_text("heavy things sink")
    teacher.page.keyboard.press("Escape")
    teacher.go("Class")
    assert b"Marks (out of 10)" in teacher.download("Scores for the mark book")


def test_ten_questions_are_tagged_in_fifteen_clicks(server, visit):
    teacher = uploaded(visit(server.port))
    teacher.click("Tag the questions", "tab")
    teacher.sees(f"{STEM} case 10?")
    teacher.type("name the concepts", "Density, Forces")
    teacher.click("Add")
    levels = ["Remember", "Understand", "Apply"] * 4
    clicks = [(f"Level of Q{number}", levels[number]) for number in range(1, 11)]
    clicks.insert(5, ("Concept of Q6", "Forces"))
    for group, name in ("Concept of Q1", "Density"), *clicks:
        teacher.pill(group, name)
    expect(teacher.page.get_by_text("All at once")).to_have_count(0)
    teacher.click("Show the class")
    expect(teacher.page.locator(".rl-grid td", has_text="/5")).to_have_count(40)


def test_the_slip_chart_names_every_question_under_its_own_point(server, visit):
    teacher, names = visit(server.port), [f"{STEM} case {number}?" for number in range(40)]
    marks = np.random.default_rng(0).integers(0, 2, (20, 40)).astype(str)
    rows = [f"L{row}," + ",".join(own) for row, own in enumerate(marks)]
    teacher.upload(0, "marks.csv", "\n".join([",".join(["name", *names]), *rows]).encode())
    teacher.upload(1, "bank.csv", ("item,Heat\n" + "".join(f"{n},2\n" for n in names)).encode())
    teacher.click("Show the class")
    teacher.go("Questions", "Slip and guess")
    labels = teacher.page.locator(".xtick text")
    expect(labels).to_have_count(40)
    assert len(set(labels.all_text_contents())) == 40
    points = teacher.page.locator(".scatterlayer .trace").first.locator(".point")
    centres = [
        [(box := each.bounding_box())["x"] + box["width"] / 2 for each in own.all()]
        for own in (labels, points)
    ]
    assert np.abs(np.subtract(*centres)).max() < np.diff(centres[0]).min() / 3
