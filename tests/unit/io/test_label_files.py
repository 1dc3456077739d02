import openpyxl
import pandas as pd
import pytest

from selflabel.errors import InputError
from selflabel.io.label_files import read_label_file
from selflabel.io.spreadsheets import write_csv, write_xlsx

IDS = ["007", "7", "=1+1", "'=1", "'t", "-1", "NA", "<b>", "a_b%", "{x}", "$5", "../up", "a;b,c"]
IDS += ['say "x"', " lead.png", "é/ü.png", "A.png", "a.png", "# 1.png", "1e5", "id", "Total"]
PICTURES = ["1.png", "007.png", "oak/2.png", "elm/2.png", "elm/3.png"]


def labels_in(path, ids, **settings):
    rows, _ = read_label_file(path, ids, **settings)
    return dict(zip(rows["id"], rows["label"], strict=True))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "l.csv"


@pytest.fixture
def read(path):
    def read(text, ids=("1", "2", "3"), **settings):
        path.write_text(text, encoding="utf-8")
        return labels_in(path, ids, **settings)

    return read


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_awkward_ids_and_labels_survive_the_trip(path, write):
    labels = [("007", "=1+1", "none", "-1", "Käfer")[number % 5] for number in range(len(IDS))]
    write(pd.DataFrame({"id": IDS, "label": labels, "note": ""}), path)
    assert labels_in(path, IDS) == dict(zip(IDS, labels, strict=True))


def test_a_workbook_filled_in_by_hand_opens_whole(tmp_path):
    path, ids = tmp_path / "to_label.xlsx", ["007", "8", "b.png"]
    write_xlsx(pd.DataFrame({"id": ids, "label": ""}), path, choices=["oak", "id", "label"])
    book = openpyxl.load_workbook(path)
    book.active["B2"], book.active["B3"], book.active["B4"] = "oak", -1, True
    book.save(path)
    assert labels_in(path, ids) == {"007": "oak", "8": "-1", "b.png": "TRUE"}


def test_only_filled_rows_count_and_placeholders_are_announced(read, path):
    text = "My labels\n\nLabel;Note;ID\n Oak;;1\n?;unsure;2\nLabel;Note;ID\nelm;;3\n;;a remark\n"
    assert read(text) == {"1": "Oak", "3": "elm"}
    rows, notes = read_label_file(path, ["1", "2", "3"])
    assert rows["line"].tolist() == [4, 7]
    assert any(note.startswith('l.csv: "?" was read as no label') for note in notes)
    assert read("id,label\n1,\n2\n") == read("id,label\n") == {}


def test_minus_one_is_no_label_only_if_most_of_all_the_items_have_it(read):
    text = "id,label\n1,a\n2,b\n3,-1\n4,-1\n5,-1\n"
    assert read(text, ids=[*"12345"]) == {"1": "a", "2": "b"}
    assert read(text, ids=[*"123456"])["3"] == "-1"


def test_our_own_results_come_back_with_their_further_columns(path):
    columns = {"id": ["9"], "label": "-a", "confidence": 0.5, "given": False, "guess": "-a"}
    write_csv(pd.DataFrame(columns | {"width": 2, "row_checksum": "x00"}), path)
    rows, _ = read_label_file(path, ["1"], id_column="key", label_column="kind")
    texts = {"confidence": "0.5", "given": "False", "guess": "-a", "row_checksum": "x00"}
    assert rows.to_dict("records") == [{"line": 2, "id": "9", "label": "-a", **texts}]


def test_other_column_names_and_two_people_who_agree(read):
    text = "id,file,class\n8,1,oak\n9,1,Oak\n"
    assert read(text, id_column="file", label_column="class") == {"1": "Oak"}


def test_ids_that_were_altered_are_matched_if_only_one_fits(read):
    ids = ["007", "1.50", "oak/A.png", "12345678901234567"]
    text = "id;label\n7;a\n1,5;b\noak\\a.PNG;c\n12345678901234500;d\n"
    assert read(text, ids) == dict(zip(ids, "abcd", strict=True))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1", "1.png"),
        ("7", "007.png"),
        ("3.png", "elm/3.png"),
        ("oak/2", "oak/2.png"),
        ("photos/1.png", "1.png"),
        ("C:\\photos\\elm\\2.png", "elm/2.png"),
    ],
)
def test_file_names_may_lack_the_extension_and_have_more_or_fewer_folders(read, path, typed, meant):
    assert read(f"id,label\n{typed},a\n", PICTURES) == {meant: "a"}
    assert f'to "{meant}"' in read_label_file(path, PICTURES)[1][0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2.png,a,", 'any of the ids "oak/2.png", "elm/2.png"'),
        ("oak/3.png,a,", r'"oak/3.png" is not among the ids of the data \("1.png"'),
        ("1.jpg,a,", "not among"),
        ("1,a,/upload/0a1b-007.png", "not among.*id_column="),
    ],
)
def test_a_label_never_lands_on_another_file(read, row, message):
    with pytest.raises(InputError, match=message):
        read(f"id,label,image\n{row}\n", PICTURES)


def test_a_bare_7_beside_007_is_trusted_only_where_zeros_survive(read, tmp_path):
    ids, path = ["007", "7", "08"], tmp_path / "l.xlsx"
    with pytest.raises(InputError, match='any of the ids "007", "7"'):
        read("id,label\n7,a\n8,\n", ids)
    assert read("id,label\n7,a\n08,\n", ids) == {"7": "a"}
    write_xlsx(pd.DataFrame({"id": ["7"], "label": "a"}), path)
    assert labels_in(path, ids) == {"7": "a"}
    pd.DataFrame({"id": [7], "label": "a"}).to_excel(path)
    with pytest.raises(InputError, match="any of the ids"):
        labels_in(path, ids)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\n9,a\n", 'line 2, column "id": "9" is not among the ids'),
        ("id,label\n1,a\n1,b\n", 'line 3.*already has the label "a" on line 2'),
        ("id,label\n,a\n", "without an id"),
        ("id,class\n1,a\n", 'no column "label".*label_column='),
        ("id,label\n1,oak, old\n", "line 2: 3 cells"),
        ("id,label\n1,,oak\n", "line 2: 3 cells"),
        ("id,label,\n1,oak,\n2,,elm\n", 'line 3.*"elm" is in a column without a name'),
    ],
)
def test_messages(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("line", ["2;elm", "2 elm", "2\tred elm"])
def test_a_label_typed_into_the_cell_of_its_id_is_not_lost(read, line):
    with pytest.raises(InputError, match=r"line 3.*holds an id and more"):
        read(f"id,label\n1,oak\n{line}\n3,oak\n")
    assert read(f'id,label\n1,oak\n"{line}",\n', ids=["1", "2", line]) == {"1": "oak"}
