import shutil

import openpyxl
import pandas as pd
import pytest
from PIL import Image

from checkouts import write_table
from selflabel.io.folder import Listing
from selflabel.io.spreadsheets import read_csv
from selflabel.io.tables import Table
from selflabel.labelling.items import Items
from selflabel.labelling.sheets import write_labels, write_sheets

FIRST, SECOND = ["to_label.csv", "to_label.xlsx"], ["to_label_2.csv", "to_label_2.xlsx"]


def suggest(folder, *ids):
    table = Table(list(ids), False, [], None, pd.DataFrame(index=range(len(ids))), [])
    files = write_sheets(Items("t", table=table), range(len(ids)), [], folder, "to_label")
    return sorted(file.name for file in files)


def ids_in(file):
    return read_csv(file, ["id"])["id"].tolist()


def type_into(file):
    if file.suffix == ".csv":
        file.write_text(file.read_text().rstrip("\n") + "cat\n")
    else:
        workbook = openpyxl.load_workbook(file)
        workbook.active["B2"] = "cat"
        workbook.save(file)
    return file.read_bytes()


def test_both_sheets_hold_the_ids_as_text_beside_empty_labels(tmp_path):
    assert suggest(tmp_path, "007", "=1+1") == FIRST
    assert (tmp_path / "to_label.csv").read_text() == "id,label\n007,\n'=1+1,\n"
    cells = list(openpyxl.load_workbook(tmp_path / "to_label.xlsx").active.values)
    assert cells == [("id", "label"), ("007", None), ("=1+1", None)]


def test_untouched_sheets_are_replaced(tmp_path):
    suggest(tmp_path, "a")
    assert suggest(tmp_path, "b") == FIRST
    assert ids_in(tmp_path / "to_label.csv") == ["b"]


@pytest.mark.parametrize("name", FIRST)
def test_a_sheet_that_someone_typed_into_is_never_replaced(tmp_path, name):
    suggest(tmp_path, "a")
    typed = type_into(tmp_path / name)
    assert suggest(tmp_path, "a") == suggest(tmp_path, "b") == SECOND
    typed_later = type_into(tmp_path / "to_label_2.csv")
    assert suggest(tmp_path, "c") == ["to_label_3.csv", "to_label_3.xlsx"]
    assert (tmp_path / name).read_bytes() == typed
    assert (tmp_path / "to_label_2.csv").read_bytes() == typed_later


def test_typed_labels_survive_the_loss_of_our_records(tmp_path):
    suggest(tmp_path, "a")
    typed = type_into(tmp_path / "to_label.csv")
    shutil.rmtree(tmp_path / "history")
    assert suggest(tmp_path, "b") == SECOND
    assert (tmp_path / "to_label.csv").read_bytes() == typed


@pytest.mark.parametrize("lock", ["~$to_label.xlsx", ".~lock.to_label.csv#"])
def test_a_sheet_that_is_open_in_a_spreadsheet_program_is_not_replaced(tmp_path, lock):
    suggest(tmp_path, "a")
    (tmp_path / lock).touch()
    assert suggest(tmp_path, "b") == SECOND
    assert ids_in(tmp_path / "to_label.csv") == ["a"]


def test_pictures_get_a_contact_sheet_on_which_ids_stay_text(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "<u>.png")
    items = Items("p", Listing(str(tmp_path), {"<u>.png": ""}, [[8, 8]], None))
    write_sheets(items, [0], [], tmp_path, "to_label")
    page = (tmp_path / "to_label.html").read_text()
    assert "&lt;u&gt;.png" in page
    assert "<u>" not in page
    assert "data:image/" in page


def test_a_tables_sheet_shows_the_rows_and_offers_the_known_classes(tmp_path):
    table = pd.DataFrame({"id": ["a", "b"], "width": [1.5, 2.5], "given": ["x", "y"]})
    write_sheets(write_table(tmp_path / "t.csv", table), [1], ["oak"], tmp_path, "to_label")
    sheet = openpyxl.load_workbook(tmp_path / "to_label.xlsx").active
    assert list(sheet.values) == [("id", "label", "width", "given (table)"), ("b", None, 2.5, "y")]
    assert [rule.type for rule in sheet.data_validations.dataValidation] == ["list"]


def test_a_result_too_long_for_a_workbook_points_to_the_csv_file(tmp_path, monkeypatch):
    monkeypatch.setattr("selflabel.labelling.sheets.MOST_WORKBOOK_ROWS", 1)
    answers = pd.DataFrame({"id": ["a", "b"], "label": ["oak", "elm"]})
    write_labels(write_table(tmp_path / "t.csv", answers.assign(x=[1, 2])), answers, tmp_path)
    assert "Use labels.csv" in openpyxl.load_workbook(tmp_path / "labels.xlsx").active["A2"].value
    assert ids_in(tmp_path / "labels.csv") == ["a", "b"]
