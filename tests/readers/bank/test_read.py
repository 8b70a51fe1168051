import io

import numpy as np
import pytest

import rldm
from rldm.readers.files.source import Source
from rldm.reports.table_files import bank_csv
from tests.support import BANK, bank


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return Source("bank.npy", content.getvalue())


@pytest.mark.parametrize(
    "source",
    [
        bank("item,A,B\nQ1,2,0\nQ2,4,1"),
        bank(
            "My bank\n\nITEM;A;B;Checked by\nQ1; understanding ;;Jo\nQ2;4 - Analyse;L1;Jo\n"
            "Total;2;1;"
        ),
        bank("item,concept,level\nQ1,A,2\nQ2,a,Analyze\nQ2,B,1"),
        bank("Topic,Question,Level,Week\nA,Q1,2,1\nA,Q2,4,1\nB,Q2,1,2"),
        bank("item,A:2,A:4,B:Remember\nQ1,1,0,0\nQ2,0,1,1"),
        npy(np.eye(7)[[[2, 0], [4, 1]]][:, :, 1:]),
    ],
    ids=["clean", "typed", "long", "topic first", "one-hot", "tensor"],
)
def test_every_layout_gives_the_same_levels(source):
    found = rldm.read_bank(source)
    assert (found.ids, found.required.tolist(), found.scale.key) == (
        ("Q1", "Q2"),
        [[2, 0], [4, 1]],
        "bloom",
    )


def test_a_q_matrix_takes_each_items_level():
    assert rldm.read_bank(bank("item,A,B,Bloom\nQ1,x,,2\nQ2,1,1,Apply")).required.tolist() == [
        [2, 0],
        [3, 3],
    ]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("item,Skill_1,Skill_2\nQ1,1,0\nQ2,1,1", ["Shown"]),
        ("item,A\nQ1,Knowing\nQ2,Applying", ["Knowing", "Applying", "Reasoning"]),
        (
            "Scale: SOLO\nitem,A\nQ1,1",
            ["Unistructural", "Multistructural", "Relational", "Extended abstract"],
        ),
        ("Scale,Emerging,Secure\nitem,A\nQ1,secure", ["Emerging", "Secure"]),
    ],
)
def test_the_scale_is_the_banks_own_and_survives_a_download(content, names):
    found = rldm.read_bank(bank(content))
    again = rldm.read_bank(Source("again.csv", bank_csv(found, for_excel=True)))
    assert list(found.scale.names[1:]) == names
    assert (again.scale, again.required.tolist()) == (found.scale, found.required.tolist())


def test_details_survive_a_download():
    found = rldm.read_bank(bank(BANK.replace("Which is larger?", "=1+1")))
    assert rldm.read_bank(Source("again.csv", bank_csv(found))).items == found.items


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (bank("item,A\nQ1,7"), r'bank\.csv, cell B2: "7" is not a level\. Use 0 to 6'),
        (bank("item,A\nQ1,-1"), r"cell B2"),
        (bank("item,A\nQ1,2.5"), r"cell B2"),
        (bank("item,A\nQ1,1\nQ2,Aply"), r'cell B3.*Did you mean "Apply"'),
        (bank("item,A\nQ1,2 - Apply"), r"cell B2"),
        (bank("item,A\nQ1,2/3"), r"cell B2.*two levels"),
        (bank("item,concept,level\nQ1,A,2\nQ1,A,3"), r'cell A3.*two levels for "A"'),
        (bank("item,A:1,A:2\nQ1,1,1"), r"cell C2.*two levels"),
        (bank("item,A\nQ1,1\nQ2,0"), r'cell A3: "Q2" has no concept'),
        (bank("item,A\nQ1,1\nq1,2"), r"cell A3.*also in row 2"),
        (bank("item,A,a\nQ1,1,2"), r'bank\.csv: The concept "a" is there twice'),
        (bank("item,points,A\nQ1,lots,1"), r"cell B2.*number of points"),
        (bank(""), r"bank\.csv is empty"),
        (npy(np.ones((2, 2, 6))), r"item 1 has two levels"),
        (npy(np.array([[{}]], dtype=object)), r"not a plain array"),
    ],
)
def test_a_bad_bank_says_where_and_what(source, message):
    with pytest.raises(rldm.RldmError, match=message):
        rldm.read_bank(source)


def test_a_download_keeps_an_item_that_is_not_tagged_yet():
    assert b"Which is larger?" in bank_csv(rldm.read_bank(bank()).retagged("Q3", [0, 0]))


@pytest.mark.parametrize("heading", ["Max score", "Pts", "Mark", "Weight"])
def test_points_go_by_many_names(heading):
    found = rldm.read_bank(bank(f"item,{heading},A,B\nQ1,2,1,\nQ2,3,2,\nQ3,1,,3"))
    assert (found.concepts, [item.points for item in found.items]) == (("A", "B"), [2, 3, 1])


@pytest.mark.parametrize(
    "content",
    [
        "item,Minutes,Chapter,Section,A,B\nQ1,2,1,1,1,\nQ2,3,1,2,2,\nQ3,1,2,1,,3",
        "item,Dauer,A,B\nQ1,2,Remember,\nQ2,3,Understand,\nQ3,1,,Apply",
        "item,Seite,A,B\nQ1,12,1,\nQ2,13,2,\nQ3,4,,3",
        "item,Unit,Cognitive demand\nQ1,A,1\nQ2,A,2\nQ3,B,3",
        "item,Tema,Nivel,Puntos\nQ1,A,1,1\nQ2,A,2,2\nQ3,B,3,1",
        "item,Est. time (min),A,B\nQ1,2,1,\nQ2,3,2,\nQ3,1,,3",
        "item,Bereich,Niveau\nQ1,A,1\nQ2,A,2\nQ3,B,3",
        "item,Topic,Stage of thinking\nQ1,A,Remember\nQ2,A,Understand\nQ3,B,Apply",
    ],
)
def test_only_concepts_are_concepts(content):
    found = rldm.read_bank(bank(content))
    assert (found.concepts, found.required.tolist()) == (("A", "B"), [[1, 0], [2, 0], [0, 3]])


def test_time_and_weight_can_be_concepts():
    assert rldm.read_bank(bank("item,Time,Weight\nQ1,2,\nQ2,,3")).concepts == ("Time", "Weight")


def test_a_number_for_every_item_is_queried_once():
    content = bank("item,Punti,A,B\nQ1,2,1,\nQ2,3,2,\nQ3,1,,3")
    with pytest.raises(rldm.ChoiceNeededError, match='under "Punti"'):
        rldm.read_bank(content)
    assert rldm.read_bank(content, concepts=["a", "b"]).concepts == ("A", "B")
    whole = rldm.read_bank(content, concepts=["Punti", "A", "B"])
    assert rldm.read_bank(Source("again.csv", bank_csv(whole))).concepts == whole.concepts


def test_other_right_answers_and_versions_keys_survive_a_download():
    found = rldm.read_bank(bank('item,key,key B,accept,A\nQ1,A,C,"P(A \\| B) | 6",1'))
    assert (found.items[0].accepted, found.items[0].keys_by_version) == (
        ["P(A | B)", "6"],
        {"b": "C"},
    )
    assert rldm.read_bank(Source("again.csv", bank_csv(found))).items == found.items


@pytest.mark.parametrize(
    ("heading", "cells", "concepts", "tasks"),
    [
        ("misconception", ("adds the tops", "halves"), ("Heat",), []),
        ("Misconceptions", ("0", "2"), ("Heat", "Misconceptions"), []),
        ("task", ("What melts?", "What boils?"), ("Heat",), []),
        ("task", ("p. 42", "Sheet 4"), ("Heat",), ["p. 42", "Sheet 4"]),
    ],
)
def test_a_column_is_labels_or_tasks_only_if_its_cells_are(heading, cells, concepts, tasks):
    found = rldm.read_bank(bank(f"item,Heat,{heading}\nQ1,1,{cells[0]}\nQ2,2,{cells[1]}"))
    assert (found.concepts, [*found.tasks.values()], found.misconceptions) == (concepts, tasks, [])
