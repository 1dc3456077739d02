"""A label that a person gave is never lost or moved, and a guess never becomes one."""

import shutil

import pandas as pd
import pytest
import yaml

from checkouts import ROOT, make_table, write_table
from selflabel.errors import InputError
from selflabel.io.annotations import Answer, append_annotations
from selflabel.io.folder import Listing
from selflabel.io.spreadsheets import read_csv
from selflabel.io.tables import read_table
from selflabel.labelling.delivery import deliver
from selflabel.labelling.gathering import describe, gather_labels, verify_checks
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels
from selflabel.labelling.sheets import write_sheets
from selflabel.planning.plan import Plan

FORMAT_1 = ROOT / "tests/formats/1"
SHEETS = {"labels": "to_label", "checked": "to_check"}
ROWS = make_table(each=5).drop(columns=["id", "label"])


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def gather(items, tmp_path, model_classes=(), **config):
    settings = Plan({"data": "sample", **config}).label_settings()
    labels = gather_labels(items, settings, tmp_path, list(model_classes))
    verify_checks(items, labels, labels, settings, tmp_path)
    return labels


def typed(tmp_path, text, name="mine.csv"):
    (tmp_path / name).write_text(text)
    return name


def pictures(*ids):
    return Items("photos", Listing("photos", dict.fromkeys(ids, ""), [], None))


def test_a_file_adds_to_the_subfolders_and_a_later_file_corrects_and_says_so(tmp_path):
    items = pictures("blue/1.png", "red/2.png", "3.png", "4.png")
    files = [
        typed(tmp_path, f"id,label\n3.png,{name}\n", f"{name}.csv") for name in ("red", "blue")
    ]
    labels = gather(items, tmp_path, labels=files)
    assert labels.given == {"blue/1.png": "blue", "red/2.png": "red", "3.png": "blue"}
    assert 'blue.csv corrects 1 label(s), such as "3.png" from "red" to "blue".' in labels.notes


def test_folders_that_a_file_contradicts_throughout_stop_the_run(tmp_path):
    items, file = (
        pictures("north/1.png", "south/2.png"),
        typed(tmp_path, "id,label\nnorth/1.png,oak"),
    )
    with pytest.raises(InputError, match="folder_labels=false"):
        gather(items, tmp_path, labels=file)
    assert gather(items, tmp_path, labels=file, folder_labels=False).given == {"north/1.png": "oak"}


def test_for_predict_only_folders_named_after_the_models_classes_are_labels(tmp_path):
    labels = gather(pictures("2027-01-01/1.png", "oak/2.png"), tmp_path, ["elm", "oak"])
    assert labels.given == {"oak/2.png": "oak"}


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_labels_in_our_sheets_follow_their_rows_when_a_table_without_ids_is_sorted(tmp_path, kind):
    write_sheets(write_table(tmp_path / "t.csv", ROWS), [1, 4], [], tmp_path, "to_label")
    sheet = read_csv(tmp_path / "to_label.csv", ["id"]).assign(label=["oak", "elm"])
    getattr(sheet, "to_csv" if kind == "csv" else "to_excel")(f"mine.{kind}", index=False)
    turned = write_table(tmp_path / "t.csv", ROWS[:0:-1])
    assert gather(turned, tmp_path, labels=f"mine.{kind}").given == {"9": "oak", "6": "elm"}
    with pytest.raises(InputError, match='line 2: the row with the id "2" has since been changed'):
        gather(write_table(tmp_path / "t.csv", ROWS[2:]), tmp_path, labels=f"mine.{kind}")


def test_bare_row_numbers_count_only_while_they_mean_the_same_rows(tmp_path):
    gather(write_table(tmp_path / "t.csv", ROWS[:8]), tmp_path)
    file = typed(tmp_path, "id,label\n2,oak\n")
    assert gather(write_table(tmp_path / "t.csv", ROWS), tmp_path, labels=file).given == {
        "2": "oak"
    }
    shifted = write_table(tmp_path / "t.csv", ROWS[1:])
    gather(shifted, tmp_path)  # a run without the file does not make it right
    with pytest.raises(InputError, match="could land on another row"):
        gather(shifted, tmp_path, labels=file)


def test_answers_from_the_page_follow_their_rows_and_the_newest_stands(tmp_path):
    content = write_table(tmp_path / "t.csv", ROWS).row_checksums
    answers = [("3", "oak", "label", 2), ("2", "elm", "label", 2), ("5", "oak", "check", 4)]
    for item, label, kind, row in [*answers, ("1", "ash", "label", 0)]:
        append_annotations(tmp_path / "a.csv", [Answer(item, label, kind, content[row])])
    labels = Labels().with_annotations(write_table(tmp_path / "t.csv", ROWS[2:]), "a.csv")
    assert (labels.given, labels.checked) == ({"1": "elm"}, {"3": "oak"})
    assert "keeps 1 label(s) that are not used" in labels.notes[0]


def test_of_a_result_table_only_given_corrected_and_confirmed_rows_are_labels(tmp_path):
    rows = ["1,oak,1,TRUE,", "2,elm,.9,FALSE,elm", "3,ash,.9,FALSE,elm", "4,oak,.7,TRUE,oak"]
    file = typed(
        tmp_path, "\n".join(["id,label,confidence,given,guess", *rows, "5,Elm,.9,FALSE,elm"])
    )
    labels = gather(write_table(tmp_path / "t.csv", ROWS), tmp_path, labels=file)
    assert labels.given == {"1": "oak", "3": "ash", "4": "oak"}


def test_a_class_that_is_one_typo_from_another_gets_a_question():
    labels = Labels({"1.png": "maple", "2.png": "mapel", "3.png": "oak"})
    assert 'Are "mapel" and "maple" one class?' in describe(pictures(*labels.given), labels, [])


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_sheets_filled_in_under_format_1_open_whole(tmp_path, kind):
    items = Items("rows", table=read_table(FORMAT_1 / "rows.csv"))
    files = {key: str(FORMAT_1 / f"{stem}.{kind}") for key, stem in SHEETS.items()}
    labels = gather(items, tmp_path, check_count=6, **files)
    truth = make_table(("chêne", "=1+1", "007"), 20).set_index("id")["label"]
    assert (len(labels.given), len(labels.checked)) == (9, 6)
    assert labels.known == truth[list(labels.known)].to_dict()


def test_a_corrected_result_of_format_1_is_compared_with_the_result_as_it_was_written(tmp_path):
    items, old = Items("rows", table=read_table(FORMAT_1 / "rows.csv")), FORMAT_1 / "labels.csv"
    file = typed(tmp_path, old.read_text().replace("000,chêne", "000,elm"))
    with pytest.raises(InputError, match='Set "given" to TRUE'):
        gather(items, tmp_path, labels=file)
    deliver(tmp_path / "labels.csv", lambda draft: shutil.copy(old, draft))
    for _ in range(2):  # also once a new result has replaced the old
        labels = gather(items, tmp_path, labels=file)
        assert (len(labels.given), labels.given["000"]) == (10, "elm")
        deliver(tmp_path / "labels.csv", pd.DataFrame({"id": [], "label": []}).to_csv)


def test_the_settings_of_format_1_are_still_the_published_ones():
    old = Plan(yaml.safe_load((FORMAT_1 / "config.yaml").read_text())).settings
    assert old.model_dump(exclude={"sweeps"}) == Plan({}).settings.model_dump(exclude={"sweeps"})


def test_a_result_table_is_known_without_its_column_given_and_in_any_letter_case(tmp_path):
    file = typed(tmp_path, "ID,Label,Guess\n1,oak,\n2,elm,elm\n3,ash,elm\n")
    labels = gather(write_table(tmp_path / "t.csv", ROWS), tmp_path, labels=file)
    assert labels.given == {"1": "oak", "3": "ash"}


def test_renaming_a_class_in_a_result_table_does_not_make_its_guesses_labels(tmp_path):
    file = typed(tmp_path, "id,label,guess\n" + "".join(f"{n},Quercus,oak\n" for n in range(1, 9)))
    with pytest.raises(InputError, match='every "oak" has become "Quercus"'):
        gather(write_table(tmp_path / "t.csv", ROWS), tmp_path, labels=file)


def test_numbers_are_not_read_as_another_kind_of_id_than_in_the_last_run(tmp_path):
    table, file = ROWS.assign(sample=range(10, 0, -1)), typed(tmp_path, "id,label\n2,oak\n")
    gather(write_table(tmp_path / "t.csv", table, id_column="sample"), tmp_path, id_column="sample")
    with pytest.raises(InputError, match="Set id_column as it was"):
        gather(write_table(tmp_path / "t.csv", table), tmp_path, labels=file)


def test_answers_from_the_page_find_their_rows_once_the_table_has_ids_or_else_stop(tmp_path):
    content = write_table(tmp_path / "t.csv", ROWS).row_checksums
    append_annotations(tmp_path / "a.csv", [Answer("1", "oak", "label", content[0])])
    with_ids = write_table(tmp_path / "t.csv", ROWS.assign(id=range(10, 0, -1)))
    assert Labels().with_annotations(with_ids, "a.csv").given == {"10": "oak"}
    with pytest.raises(InputError, match="none of the answers fits a row"):
        Labels().with_annotations(write_table(tmp_path / "t.csv", ROWS.assign(x=1)), "a.csv")


def test_a_check_that_corrects_a_label_says_so():
    labels = Labels({"1": "oak"})
    labels.add({"1": "elm"}, "checks.csv", are_checks=True)
    assert (labels.given, labels.checked) == ({}, {"1": "elm"})
    assert labels.notes == ['checks.csv corrects 1 label(s), such as "1" from "oak" to "elm".']
