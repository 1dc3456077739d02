from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pytest

from selflabel.errors import InputError
from selflabel.io import spreadsheets
from selflabel.io.spreadsheets import guarded, read_csv, unguarded, write_csv, write_xlsx

NAMES = ["007", "NA", "", "=1+1", "'=1", "-1", 'a,"b"', "two\nlines", "a\rb", " é ", "{=A1}"]


def test_csv_guards_text_and_headers_but_not_numbers(tmp_path):
    frame = pd.DataFrame({"=h": ["=1+1", "-1"], "x": [-0.5, 2], "c": pd.Categorical(["@a", "b"])})
    write_csv(frame, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "'=h,x,c\n'=1+1,-0.5,'@a\n-1,2.0,b\n"
    assert frame.iloc[0, 0] == "=1+1"


def test_csv_comes_back_as_it_went_out(tmp_path):
    values = np.random.default_rng(0).normal(size=len(NAMES))
    values[0] = np.nan
    frame = pd.DataFrame({"=id": NAMES, "label": "0", "other": "NA", "x": values, "given": True})
    write_csv(frame, tmp_path / "t.csv")
    back = read_csv(tmp_path / "t.csv", text_columns=["=id", "label", "absent"])
    pd.testing.assert_frame_equal(back, frame, check_exact=True)


def test_accents_bring_the_mark_that_tells_spreadsheets_the_encoding(tmp_path):
    write_csv(pd.DataFrame({"id": ["é"]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes() == "\ufeffid\né\n".encode()


def test_a_table_without_rows_keeps_its_columns(tmp_path):
    write_csv(pd.DataFrame({"id": [], "x": []}), tmp_path / "t.csv")
    assert list(read_csv(tmp_path / "t.csv", ["id"])) == ["id", "x"]


def test_workbook_holds_text_cells_and_real_numbers(tmp_path):
    frame = pd.DataFrame({"id": ["007", "=1+1"], "label": "", "x": [0.5, np.nan], "t": "{=A1}"})
    write_xlsx(frame, tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert list(sheet.values)[1:] == [("007", None, 0.5, "{=A1}"), ("=1+1", None, None, "{=A1}")]
    assert sheet["A3"].data_type == sheet["D3"].data_type == "s"
    assert sheet["A2"].number_format == sheet["B2"].number_format == "@"


@pytest.mark.parametrize("text", ["=1+1", "+a", "-1-1", "@x", "\tx", " =1", "-", "'=1"])
def test_formulas_get_an_apostrophe(text):
    assert guarded(text) == "'" + text


@pytest.mark.parametrize("text", ["", "oak", "-1", "+2.5", "-1e-3", "007", "a=b", "'t Hooft"])
def test_other_text_stays_raw(text):
    assert guarded(text) == unguarded(text) == text


def test_every_short_string_comes_back():
    for length in range(6):
        for text in map("".join, product("'=-1a \t", repeat=length)):
            assert unguarded(guarded(text)) == text


def test_the_drop_down_offers_any_number_of_classes_and_accepts_new_ones(tmp_path):
    classes = [f"=class, {number}" for number in range(100)]
    write_xlsx(pd.DataFrame({"id": ["a", "b"], "label": ""}), tmp_path / "t.xlsx", classes)
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    (rule,) = book.active.data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1) == ("B2:B3", "classes!$A$1:$A$100")
    assert not rule.showErrorMessage
    assert [name for (name,) in book["classes"].values] == classes


def test_a_workbook_keeps_to_the_limits_of_excel(tmp_path, monkeypatch):
    frame = pd.DataFrame({"text": ["a" * 40_000, "<r>a & b</r>"], "x": [np.inf, 1], "b": True})
    write_xlsx(frame, tmp_path / "t.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "t.xlsx").active.values
    assert rows == [("a" * 32_766 + "…", "inf", True), ("<r>a & b</r> ", 1, True)]
    monkeypatch.setattr(spreadsheets, "XLSX_ROWS", 1)
    with pytest.raises(InputError, match="cannot hold"):
        write_xlsx(frame, tmp_path / "t.xlsx")
