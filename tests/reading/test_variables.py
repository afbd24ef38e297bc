import numpy as np
import pandas as pd
import pytest

import segmentation as sg
from segmentation.reading import with_kind
from segmentation.reading.patterns import variable_names
from tests.support import read


def column(name, cells):
    return read(pd.DataFrame({name: cells, "other": 1}).to_csv(index=False).encode())


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("q", [1, 5, 3, 2], "rating"),
        ("q", [-5, 0, 5, 2], "rating"),
        ("q", [10, 35, 20, 5], "number"),
        ("q", [1.5, 2, 3, 4], "number"),
        ("q", [0, 1, 1, 0], "binary"),
        ("q", ["Yes", "no", "YES", ""], "binary"),
        ("q", ["North", "South", "north", "North"], "category"),
        ("RespID", [4, 9, 2, 7], "id"),
        ("Person", range(101, 141), "id"),
        ("code", ["007", "012", "113", "020"], "id"),
        ("State", ["AZ", "CO", "FL", "IL"], "id"),
        ("paid", [14, 29, 52, 77], "number"),
        ("q", ["2024-01-31", "2024-02-01 10:00", "2024-02-01", "2024-02-01"], "date"),
        ("q", ["31/01/2024", "1/2/2024", "1/2/2024", "1/2/24"], "date"),
        ("StartDate", [20240131, 20240201, 20240201, 20240202], "date"),
        ("q", [f"I liked it {n} times over" for n in range(9)], "text"),
    ],
)
def test_kinds(name, cells, kind):
    assert column(name, cells).variables[name].kind == kind


def test_none_and_na_are_answers_among_words_and_gaps_among_numbers():
    data = read("id,cars,region,n / 1,None,NA,1 / 2,One,EU,NA / 3,None,NA,3 / 4,,EU,4").data
    assert data["cars"].value_counts().to_dict() == {"None": 2, "One": 1}
    assert data["region"].tolist() == ["NA", "EU", "NA", "EU"]
    assert data["n"].isna().tolist() == [False, True, False, False]


def test_decimal_commas_and_thousands():
    assert read("id;a;b / 1;0,512;2,5 / 2;1,250;4 / 3;0,038;3,25").data[
        ["a", "b"]
    ].mean().tolist() == pytest.approx([0.6, 3.25])
    assert read('region,spend / North," 12,500 " / South," 1,250,000 "').data["spend"].tolist() == [
        12500,
        1250000,
    ]
    assert read("a;b / 1.250;2,5 / 950;4").data["a"].tolist() == [1250, 950]


def test_long_ids_stay_apart():
    ids = ["12345678901234567", "12345678901234568"]
    assert column("key", ids).data["key"].tolist() == ids


def test_text_among_numbers_is_named_and_the_note_reaches_the_solution():
    survey = column("q", [1, 2, "three", 4, 5, "inf"])
    np.testing.assert_array_equal(survey.data["q"], [1, 2, np.nan, 4, 5, np.nan])
    notes = sg.fit(sg.prepare(survey, ["q"]), sg.KMeans(), k=2).notes
    assert "“three” and “inf” in rows 3 and 6" in notes[0]


def test_labels_that_carry_a_number_are_that_number():
    survey = column("Like", ["I hate it!-5", "-1", "0", "+2", "I love it!+5"])
    assert survey.data["Like"].tolist() == [-5, -1, 0, 2, 5]
    assert "“I love it!+5” as 5" in survey.variables["Like"].notes[0]


@pytest.mark.parametrize("stray", ["#DIV/0!", "Refused (99)", "0 - don't know", "room 101"])
def test_a_number_in_other_text_is_no_answer(stray):
    np.testing.assert_array_equal(column("q", [1, 2, 5, stray]).data["q"], [1, 2, 5, np.nan])


def test_changing_a_kind_reads_the_cells_again():
    survey = read("id,sex,q,word / 10,F,1,a / 20,m,2,b / 30,M,10,c")
    assert with_kind(survey, "id", "number").data["id"].tolist() == [10, 20, 30]
    assert with_kind(survey, "sex", "binary").data["sex"].tolist() == [0, 1, 1]
    assert with_kind(survey, "q", "category").data["q"].cat.categories.tolist() == ["1", "2", "10"]
    assert survey.variables["q"].kind == "rating"
    with pytest.raises(sg.SegmentationError, match="holds no numbers"):
        with_kind(survey, "word", "rating")
    with pytest.raises(sg.SegmentationError, match="3 different answers"):
        with_kind(survey, "q", "binary")


def test_names_as_typed_on_the_command_line():
    survey = read('Q5_1,Q5_2,Q5_date,"fun, games",x [a] / 1,2,2024-01-01,3,4 / 2,3,2024-01-02,4,5')
    assert variable_names(survey, "q5_*, fun, games,X [a],") == [
        "Q5_1",
        "Q5_2",
        "fun, games",
        "x [a]",
    ]
    with pytest.raises(sg.SegmentationError, match="Did you mean “Q5_"):
        variable_names(survey, "Q5_3")
