import csv

import numpy as np
import openpyxl
import pytest

from selflabel.errors import InputError
from selflabel.io import grids, table_features
from selflabel.io.tables import read_table

CLEAN = "id,width,mass,label\n007,1.5,1200,oak\n8,-0.25,30,NA\nb,2,4,\n"
X = [[1.5, 1200], [-0.25, 30], [2, 4]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **settings):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "t.csv", **settings)

    return read


def workbook(path, merge=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200", '"1,200"').replace("-", "−"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Trees, 2024\n\nid,17\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN + "Total,3.25,1234,\nMeasured in May\n",
        CLEAN.replace("id,", "ID,").replace("label", " Label "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("4,\n", "4\n"),
        CLEAN + CLEAN,
        "".join(f"{n - 1 if n else ''},{row}\n" for n, row in enumerate(CLEAN.splitlines())),
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, text):
    table = read(text)
    assert table.ids.tolist() == table.groups.tolist() == ["007", "8", "b"]
    assert table.labels.tolist() == ["oak", "NA", ""]
    assert (table.X.tolist(), table.columns) == (X, ["width", "mass"])
    assert table.views == {"all": [0, 1]}


@pytest.mark.parametrize("name", ["Veë Vâlö-Maçnümé", "黎驾瞪捆", "👩‍🎨 ✅", "−"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_unicode_is_never_taken_for_another_encoding(read, name, encoding):
    table = read(CLEAN.replace("oak", name), encoding)
    assert (table.labels[0], table.notes) == (name, ())


def test_a_guessed_encoding_is_announced(read, caplog):
    table = read(CLEAN.replace("oak", "Käfer"), "cp1252")
    assert table.labels[0] == "Käfer"
    assert 'gives "Käfer"' in table.notes[0] and table.notes[0] in caplog.text


@pytest.mark.parametrize("seed", range(20))
def test_random_numbers_come_back_in_any_local_style(tmp_path, seed):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(8, 3)) * 10.0 ** rng.integers(0, 7, 3)).round(2)
    style = str.maketrans(",.", rng.choice([",.", ".,", " ,", "'.", "\u202f,"]))
    grouping = rng.choice(["", ","])
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [[f"{value:{grouping}.2f}".translate(style) for value in row] for row in values]
        csv.writer(file, delimiter=rng.choice([*",;\t"])).writerows([["a", "b", "c"], *rows])
    assert np.array_equal(read_table(tmp_path / "t.csv").X, values)


def test_percent_currency_and_accountants_minus(read):
    assert read("a;b\n12%;$5\n50 %;($2.50)\n").X.tolist() == [[0.12, 5], [0.5, -2.5]]


def test_without_id_and_label_rows_are_numbered_and_unlabelled(read):
    table = read("A title\na,b\n1,label\n2,label\n")
    assert (table.ids.tolist(), table.classes) == (["1", "2"], [])
    assert read("0,1,2\n5,6,7\n6,7,9\n").columns == ["0", "1", "2"]


def test_classes(read):
    table = read("x,label\n1,0\n2,-1\n3,NA\n4,Oak\n5, oak \n6,'=1+1\n7,None\n")
    assert table.classes == ["-1", "0", "=1+1", "NA", "None", "Oak"]


def test_text_empty_constant_and_repeated(read):
    table = read("x,c,same,name,tick\n1,red,5,a,1\n,Red,5,b,\n4,blue,5,c,\n4,blue,5,d,\n")
    assert table.columns == ["x", "c=red", "c=blue", "tick"]
    assert table.X.tolist() == [[1, 1, 0, 1], [4, 1, 0, 0], [4, 0, 1, 0], [4, 0, 1, 0]]
    for words in ('median of their column in: "x"', '"same"', '"name"', '"tick"', "kept: 1"):
        assert words in " ".join(table.notes)


def test_a_text_column_gives_few_features(read, monkeypatch):
    text = "c\n" + "".join(f"v{n % 200}\n" for n in range(1000))
    assert read(text).X.shape == (1000, 30)
    monkeypatch.setattr(table_features, "MAX_VALUES", 10_000)
    with pytest.raises(InputError, match="grows past"):
        read(text)


def test_views_and_groups(read):
    text = "key,site,f_1,F_2,w [cm],junk,kind\n1,a,1,2,3,1,x\n2,A,2,3,4,oops,y\n3,,3,4,5,2,x\n"
    table = read(
        text, label_column="kind", id_column="key", group_column="site", views=["f_*", "w [cm]"]
    )
    assert table.views == {"f_*": [0, 1], "w [cm]": [2]}
    assert table.groups[0] == table.groups[1] != table.groups[2]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("", {}, "empty"),
        ("id,x\n", {}, "no rows"),
        ("id,label\n1,a\n2,b\n", {}, "nothing to learn"),
        ("5.1,3.5,oak\n4.9,3.0,elm\n", {}, "line 1: numbers stand where"),
        ("id,x\n1,1\n\n2,n.a.\n3,3\n", {}, 'line 4, column "x": "n.a." is not a number'),
        ("id,x\n1,1\n2,1e999\n", {}, "too large"),
        ("id;x\n1;1.5\n2;2,5\n", {}, "one decimal mark"),
        ("id;x\n1;$1\n2;€2\n", {}, "one unit"),
        ("id;x\n1;1.234\n2;987\n", {}, "decimals or thousands"),
        ("id,x\n1,1\n1,2\n", {}, "also the id on line 2"),
        ("id,x\n1,1\n,2\n", {}, "id is empty"),
        ("id,x\n1,1,5\n2,2,5\n", {}, "line 2: 3 cells"),
        ('id,x\n1,"1\n2,2\n', {}, "line 2: a quotation mark"),
        ("x,label,label\n1,a,b\n", {}, '2 columns are called "label"'),
        (CLEAN, {"label_column": "kind"}, 'no column "kind".*label_column='),
        (CLEAN, {"views": ["lab*"]}, "matches none"),
    ],
)
def test_messages(read, text, settings, message):
    with pytest.raises(InputError, match=message):
        read(text, **settings)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(grids, limit, 2)
    with pytest.raises(InputError, match=f"more than 2 {limit[4:].lower()}"):
        read(CLEAN)


def test_workbook_with_a_cover_sheet_merged_labels_and_numbers_as_text(tmp_path):
    rows = [["Trees"], [], ["id", "x", "label"], ["007", 1.234, 0], [8, "2,5"], [9, 3, -1]]
    table = read_table(workbook(tmp_path / "t.xlsx", "C4:C5", cover=[["Hello"]], data=rows))
    assert (table.ids.tolist(), table.labels.tolist()) == (["007", "8", "9"], ["0", "0", "-1"])
    assert table.X.ravel().tolist() == [1.234, 2.5, 3]


def test_workbooks_that_are_refused(tmp_path):
    rows, path = [["id", "x"], [1, 2]], tmp_path / "t.xlsx"
    with pytest.raises(InputError, match="both look like the table"):
        read_table(workbook(path, a=rows, b=rows))
    book = openpyxl.load_workbook(path)
    book["a"]["XFD1000000"] = "stray"
    book.save(path)
    with pytest.raises(InputError, match="reaches to cell XFD1000000"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="not a readable workbook"):
        read_table(path)


def test_row_numbers_are_tied_to_lines_and_a_running_number_is_pointed_out(read):
    text = "Leaves\nsample,width\n" + "".join(f"{101 + row},{row % 3}\n" for row in range(20))
    notes = " ".join(read(text).notes)
    assert "id 1 is line 3 of the file, and id 20 is line 22" in notes
    assert 'only count the rows: "sample"' in notes
    assert "id_column" not in " ".join(read(text, id_column="sample").notes)
