import errno
import os

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.errors import AdvisorError
from advisor.tables.cells import as_text, numbers, typed
from advisor.tables.files import write_atomically
from advisor.tables.names import level_key
from advisor.tables.reader import read_table
from advisor.tables.writer import write_table

SUFFIXES = [".csv", ".tsv", ".csv.gz", ".xlsx", ".parquet"]
NAMES = ["=1+1", "(+)-limonene", "-", "-5", "+ve", "@home", "007", "None", 'a "b", c;d', "5 µL\nthen 6", "http://x.y"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_names_and_numbers_survive_the_round_trip(tmp_path, suffix):
    frame = pd.DataFrame({"=name": NAMES, "x": [-5, 0.1 + 0.2, np.nan, 1e-7, *range(7)], "blank": "", "dry": False})
    for written in (frame, as_text(frame)):
        write_table(written, tmp_path / f"sheet{suffix}")
        cells = read_table(tmp_path / f"sheet{suffix}").cells
        assert (cells["=name"].tolist(), set(cells.blank), set(cells.dry)) == (NAMES, {""}, {"False"})
        np.testing.assert_array_equal(numbers(cells.x), frame.x)


words = st.text("ab1 ,;\t\"'=+-@|°", max_size=6).map(lambda text: f"{text.strip().lstrip(chr(39))}q".strip())


@given(st.lists(st.tuples(words, words), max_size=6), st.sampled_from([".csv", ".tsv"]))
def test_any_text_survives_the_round_trip(tmp_path_factory, rows, suffix):
    path = tmp_path_factory.mktemp("trip") / f"sheet{suffix}"
    write_table(pd.DataFrame(rows, columns=["candidate", "name"]), path)
    assert list(map(tuple, read_table(path).cells.to_numpy())) == rows


def test_a_csv_never_hands_a_spreadsheet_a_formula(tmp_path):
    write_table(pd.DataFrame({"a": ["=1+1", "-5", "-OH", "-"], "T (°C)": [-5, 1, 2, 3]}), tmp_path / "sheet.csv")
    assert (tmp_path / "sheet.csv").read_bytes().decode() == "\ufeffa,T (°C)\n'=1+1,-5\n-5,1\n'-OH,2\n-,3\n"


def test_a_workbook_stores_names_as_text_and_numbers_as_numbers(tmp_path):
    write_table(pd.DataFrame({"name": ["=1+1"], "T": ["-5"], "code": ["007"]}), tmp_path / "sheet.xlsx")
    row = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in row] == [("=1+1", "s"), (-5, "n"), ("007", "s")]


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(AdvisorError, match=r"\.xlsx"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "sheet.doc")


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, step):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_atomically(tmp_path / "step.json", b"old")
    monkeypatch.setattr(os, step, full_disk)
    with pytest.raises(OSError, match=r"No space.*step\.json"):
        write_atomically(tmp_path / "step.json", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_floats_pass_through_text_exactly(values):
    assert numbers(as_text(pd.DataFrame({"x": values})).x).tolist() == values


def test_only_finite_numbers_are_numbers():
    assert numbers(pd.Series(["+5", "1e3", ".5", "5."])).tolist() == [5, 1000, 0.5, 5]
    for text in ["", "-", "inf", "nan", "1e999", "1,5", "1.32 approx", "0x10", "1_000", "1-2"]:
        assert np.isnan(numbers(pd.Series(["1", text]))).tolist() == [False, True]


def test_typing_loses_nothing():
    cells = {"n": ["1", "2.0"], "x": ["0.5", ""], "code": ["007", "8"], "long": ["1" * 20, "1"], "w": ["1", "-"]}
    frame = typed(pd.DataFrame(cells | {"dry": ["True", "False"], "partly": ["True", ""]}))
    assert [str(dtype) for dtype in frame.dtypes] == ["int64", "float64", "str", "str", "str", "bool", "str"]


@pytest.mark.parametrize("pair", [("Water", " water"), ("true", "TRUE"), ("No", "no"), ("1", "1.0"), ("a b", "ab")])
def test_two_spellings_are_one_name(pair):
    assert level_key(pair[0]) == level_key(pair[1])


@pytest.mark.parametrize(
    "pair", [("Co", "CO"), ("CoCl2", "COCl2"), ("c1ccccc1", "C1CCCCC1"), ("1" * 20, "1" * 19 + "2")]
)
def test_case_that_is_chemistry_keeps_names_apart(pair):
    assert level_key(pair[0]) != level_key(pair[1])
