import csv
import zipfile
from datetime import date

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest

from selflabel.errors import InputError
from selflabel.io import table_layout
from selflabel.io.tables import Table, read_table

CLEAN = "id,width,mass,label\n007,1.5,1200,oak\n8,-0.25,30,elm\nb,2,4,\n"
CELLS = {"width": [1.5, -0.25, 2], "mass": [1200, 30, 4]}
LONG = "id,x,y\n" + "".join(f"r{row},{row}.5,1\n" for row in range(500))


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **settings):
        (tmp_path / "t.csv").write_bytes(text.encode(saved_as))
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
        CLEAN.strip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200", '"1,200"').replace("-", "−").replace("30", "３０"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Trees, 2024\n\nid,17\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN + "Total,3.25,1234,\nAverage:,1.08,411,\nMeasured in May\n",
        CLEAN.replace("oak\n", "oak\n# second day\n"),
        CLEAN.replace("label\n", "label\n,cm,g,\n"),
        CLEAN.replace("id,", "ID,").replace("label", " Label "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("4,\n", "4\n"),
        CLEAN.replace("4,\n", "4,NA\n"),
        CLEAN + CLEAN,
        "".join(f"{n - 1 if n else ''},{row}\n" for n, row in enumerate(CLEAN.splitlines())),
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, text):
    table = read(text)
    assert (table.ids, table.labels) == (["007", "8", "b"], ["oak", "elm", ""])
    assert table.cells.to_dict("list") == CELLS


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("encoding", [None, "windows-1252"])
def test_unicode_is_never_taken_for_another_encoding(read, saved_as, encoding):
    table = read(CLEAN.replace("oak", "Vâlö 黎 ✅"), saved_as, encoding=encoding)
    assert (table.labels[0], table.notes) == ("Vâlö 黎 ✅", [])


@pytest.mark.parametrize(("name", "encoding"), [("chêne", "cp1252"), ("樫", "cp932")])
def test_other_encodings_are_never_guessed(read, name, encoding):
    with pytest.raises(InputError, match="encoding="):
        read(CLEAN.replace("oak", name), encoding)
    with pytest.raises(InputError, match="UTF-8 or klingon"):
        read(CLEAN.replace("oak", name), encoding, encoding="klingon")
    assert read(CLEAN.replace("oak", name), encoding, encoding=encoding).labels[0] == name


@pytest.mark.parametrize("seed", range(20))
def test_random_numbers_come_back_in_any_local_style(tmp_path, seed):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(8, 3)) * 10.0 ** rng.integers(0, 7, 3)).round(2)
    style = str.maketrans(",.", rng.choice([",.", ".,", " ,", "'.", "\u202f,"]))
    grouping = rng.choice(["", ","])
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [[f"{value:{grouping}.2f}".translate(style) for value in row] for row in values]
        csv.writer(file, delimiter=rng.choice([*",;\t"])).writerows([["a", "b", "c"], *rows])
    assert np.array_equal(read_table(tmp_path / "t.csv").cells, values)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12%", "50 %", "0"], [0.12, 0.5, 0]),
        (["$5", "($2.50)", "3"], [5, -2.5, 3]),
        (["4,6 cm", "3 cm", "n/a"], [4.6, 3, np.nan]),
        (["12,34,567", "1e3", "-"], [1234567, 1000, np.nan]),
        (["1,234", "2,345", "3,456"], [1.234, 2.345, 3.456]),
    ],
)
def test_units_and_local_habits(read, cells, values):
    table = read("id;x\n" + "".join(f"r{n};{cell}\n" for n, cell in enumerate(cells)))
    np.testing.assert_array_equal(table.cells["x"], values)


@pytest.mark.parametrize(
    "cells", ["1st 2nd 3rd", "<18 18-65 >65", "1.png 2.png 3.png", "1;2 2;3 1;3", "NA EU ?"]
)
def test_categories_with_digits_stay_text(read, cells):
    table = read("id,x\n" + "".join(f"r{n},{cell}\n" for n, cell in enumerate(cells.split())))
    assert table.cells["x"].tolist() == cells.split()


def test_all_columns_with_doubtful_numbers_are_named_at_once(read):
    text = 'id,a,b,c,d,e\nr,<0.5,12%,"[1, 2]",4.6 cm,1\ns,<0.5,13,"[3, 4]",4.6 mm,2\nt,9,,,,3a\n'
    with pytest.raises(InputError, match='Mend "a", "b", "c", "d", "e", or leave out'):
        read(text)


def test_views_text_columns_and_number_columns_decide_what_is_read_as_numbers(read):
    text = "a,b,c\n01,2,<1\n02,3,5\n"
    for settings in ({"views": ["A", "b"], "text_columns": ["a"]}, {"number_columns": ["B"]}):
        cells = read(text, **settings).cells
        assert cells.to_dict("list") == {"a": ["01", "02"], "b": [2, 3], "c": ["<1", "5"]}
    assert read(text, label_column="kind", number_columns=[]).labels == ["", ""]


def test_without_an_id_rows_are_numbered_and_tied_to_lines(read):
    table = read("A title\na,b,b\n1,label,2\n\nNA,NA,NA\n2,label,3\n")
    assert (table.ids, table.numbered, table.labels) == (["1", "2", "3"], True, [""] * 3)
    assert list(table.cells) == ["a", "b", "b (2)"]
    assert "id 1 is line 3 of the file, and id 3 is line 6" in " ".join(table.notes)
    assert list(read("0,1,2\n5,6,7\n6,7,9\n").cells) == ["0", "1", "2"]
    assert len(read("a,b\n1,2\nNA,NA\n3,4\n").ids) == 3


def test_items_that_look_like_comments_or_totals_are_kept(read):
    table = read("id,x,label\n# 1,1,1\n# 2,2,\ntotal,3,1\n")
    assert (table.ids, table.notes) == (["# 1", "# 2", "total"], [])
    assert read("x,label\n1,label\n2,oak\n").labels == ["label", "oak"]


def test_a_surveys_further_header_rows_are_passed_over_with_a_note(read):
    rows = "".join(f"r{n},{'yes' if n % 2 else 'no'},{n % 3}\n" for n in range(20))
    table = read("id,q1,q2\nResponse,Is it wet?,How steep?\n{a},{b},{c}\n" + rows)
    assert len(table.ids) == 20
    assert table.notes[0] == "Passed over as further header rows: lines 2, 3."


@pytest.mark.parametrize("separator", ",;\t")
def test_a_row_of_dashes_is_passed_over_with_a_note_and_a_blank_one_without(read, separator):
    text = LONG.replace("\n", '\n,-,-\n\n"",,\n', 1) + ",NA,NA\n"
    table = read(text.replace(",", separator))
    assert len(table.ids) == 500
    assert table.notes[0] == "Passed over as rows without any value: lines 2, 505."


@pytest.mark.parametrize("seed", range(10))
def test_random_texts_come_back_whole(tmp_path, seed):
    rng = np.random.default_rng(seed)
    pieces = ["word ", "é ", '"', ",", ";", "\n", "\n\n", "\t", "|", "1", "id"]
    texts = ["a " + "".join(rng.choice(pieces, rng.integers(8))) + "z" for _ in range(400)]
    texts[350] *= 20_000
    frame = pd.DataFrame({"id": range(400), "text": texts})
    frame.to_csv(tmp_path / "t.csv", index=False, sep=",;\t"[seed % 3])
    assert read_table(tmp_path / "t.csv").cells["text"].tolist() == texts


def test_a_single_column_of_texts_is_not_split(read):
    texts = ["it is wet; very wet", "dry", "cold", "hot", '"warm, or so"']
    assert read("\n".join(["text", *texts])).cells["text"].tolist() == [t.strip('"') for t in texts]


def test_many_short_and_blank_lines_are_read(read):
    rows = "".join(f"r{n},{n}\n" + "\n" * 20 for n in range(400))
    table = read("id,a,b,c,d,e,f\n" + rows + "last,1,2,,,,,,,,\n")
    assert table.cells["a"].tolist() == [*range(400), 1]


def test_tiny_numbers_keep_their_digits(read):
    assert read(f"id,x\na,{6.4e-19:.25f}\nb,1\n").cells["x"].tolist() == [6.4e-19, 1]


def test_groups(read):
    groups = read("key,site,x\n1,North,1\n2,north,2\n3,,3\n", group_column="site").groups
    assert groups[0] == groups[1] != groups[2]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("", {}, "empty"),
        ("id,x\n", {}, "no rows"),
        ("5.1,3.5,oak\n4.9,3.0,elm\n", {}, "line 1: numbers stand where"),
        ("id,x\n1,1\n\n2,n.a.\n3,3\n", {}, 'line 4, column "x": "n.a." is not a number'),
        ('id,t,x\n1,"a\nb",1\n2,c,no\n3,d,3\n', {}, 'line 4, column "x"'),
        ("id,x\n1,1\n2,1e999\n", {}, "too large"),
        ("id;x\n1;1.5\n2;2,5\n", {}, "one decimal mark"),
        ("id;x\n1;$1\n2;€2\n", {}, "one unit"),
        ("id;x\n1;1.234\n2;987\n", {}, "decimals or thousands"),
        ("id,x\n1,1\n1,2\n", {}, "also the id on line 2"),
        ("id,x\n1,1\n,2\n", {}, "id is empty"),
        (f"id,x\n{'a' * 501},1\n", {}, "over 500 characters"),
        ("id,x\n1,1,5\n2,2,5\n", {}, "line 2: 3 cells"),
        ('id,x\n1,"1\n2,2\n', {}, "line 2: a quotation mark"),
        ("x,label,label\n1,a,b\n", {}, '2 columns are called "label"'),
        (CLEAN, {"label_column": "kind"}, 'no column "kind".*label_column='),
    ],
)
def test_messages(read, text, settings, message):
    with pytest.raises(InputError, match=message):
        read(text, **settings)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("a,oops,1", 'line 502, column "x": "oops"'),
        ("a,1,1,1", "line 502: 4 cells"),
        ("a,1,1,1,1", "line 502: 5 cells"),
        ('"a,1,1\nb,1,1', "line 502: a quotation mark"),
        ('"a,1,1\nb,1,1\n"c,1,1', "line 502: a quotation mark"),
    ],
)
def test_faults_far_down_are_found_too(read, last, message):
    with pytest.raises(InputError, match=message):
        read(LONG + last)


def test_a_late_point_among_whole_numbers_is_not_taken_for_a_decimal_point(read):
    with pytest.raises(InputError, match="line 502.*decimals or thousands"):
        read(LONG.replace(".5", "").replace(",", ";") + "a;1.234;1\n")


@pytest.mark.parametrize("limit", ["bytes", "rows", "columns", "cells"])
def test_what_is_past_a_limit_is_refused_before_it_is_parsed(read, monkeypatch, limit):
    monkeypatch.setitem(table_layout.LIMITS, limit, 2)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(InputError, match=f"more than 2 {limit}"):
        read(CLEAN)


def test_workbook_with_a_cover_sheet_merged_labels_and_numbers_as_text(tmp_path):
    rows = [["Trees"], [], ["id", "x", "label"], ["007", 1.234, 0], [8, "2,5"], [9, 3, -1]]
    table = read_table(workbook(tmp_path / "t.xlsx", "C4:C5", cover=[["Hello"]], data=rows))
    assert (table.ids, table.labels) == (["007", "8", "9"], ["0", "0", "-1"])
    assert table.cells["x"].tolist() == [1.234, 2.5, 3]


def test_workbooks_that_are_refused(tmp_path):
    rows, path = [["id", "x"], [1, 2]], tmp_path / "t.xlsx"
    with pytest.raises(InputError, match="empty"):
        read_table(workbook(path, a=[]))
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


def test_an_ods_file_is_read_unless_it_has_merged_rows(tmp_path):
    def ods(span):
        cell = '<table:table-cell office:value-type="string" table:number-rows-spanned="{}">'
        row = f"<table:table-row>{cell.format(span)}<text:p>{{}}</text:p></table:table-cell>"
        rows = "".join(row.format(text) + "</table:table-row>" for text in ("label", "oak"))
        with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
        return tmp_path / "t.ods"

    assert read_table(ods(span=1)).labels == ["oak"]
    with pytest.raises(InputError, match="merged.*xlsx"):
        read_table(ods(span=12))


@pytest.mark.parametrize("name", ["t*.parquet", "t[1].parquet", 'it\'s "t"?.pq'])
def test_parquet_is_read_from_just_the_named_file(tmp_path, name):
    folder = tmp_path / "site=north"
    folder.mkdir()
    query = """FROM (VALUES (9007199254740993, 1.5, 2, 'a', 1::DOUBLE), (8, NULL, NULL, NULL, NULL))
        AS t(id, x, "n"" 1", c, label)"""
    duckdb.sql(query).write_parquet(str(folder / "t1.parquet"))
    (folder / name).write_bytes((folder / "t1.parquet").read_bytes())
    table = read_table(folder / name)
    assert (table.ids, table.labels) == (["9007199254740993", "8"], ["1", ""])
    expected = pd.DataFrame({"x": [1.5, None], 'n" 1': [2, None], "c": ["a", None]})
    pd.testing.assert_frame_equal(table.cells, expected)
    (folder / name).write_bytes(b"PAR1 and no more")
    with pytest.raises(InputError, match="not a readable Parquet file"):
        read_table(folder / name)


def test_a_table_comes_back_from_its_file(read, tmp_path):
    table = read('id,x,t,site,none,label\na,1,"é\n1",n,,oak\nb,,,n,,\n', group_column="site")
    table.save(tmp_path / "table.npz")
    back = Table.load(tmp_path / "table.npz")
    pd.testing.assert_frame_equal(back.cells, table.cells)
    assert vars(back) | {"cells": None} == vars(table) | {"cells": None}


def test_row_checksums_stay_forever_whatever_the_order_or_format(read, tmp_path):
    text = "x,y,day,wet,label\n0.1,2,2024-01-06,True,oak\n2,0.1,2024-01-06,NA,\n"
    sums = ["xec2351ecead11e", "xa876637bf021c4"]
    assert read(text).row_checksums() == read(text, number_columns=[]).row_checksums() == sums
    assert read(text).row_checksums([1]) == sums[1:]
    day = date(2024, 1, 6)
    rows = [["wet", "Y", "new", "day", "x"], [None, 0.1, None, day, 2], [True, 2, None, day, 0.1]]
    assert read_table(workbook(tmp_path / "t.xlsx", a=rows)).row_checksums() == sums[::-1]
    query = "SELECT 0.3::DOUBLE - 0.2 x, 2 y, TIMESTAMP '2024-01-06' \"day\", true wet"
    duckdb.sql(query).write_parquet(str(tmp_path / "t.parquet"))
    assert read_table(tmp_path / "t.parquet").row_checksums() == sums[:1]


def test_rows_of_few_values_have_checksums_of_their_own():
    cells = pd.DataFrame(np.indices((4,) * 7).reshape(7, -1).T, dtype=float)
    assert len(set(Table([], True, [], None, cells, []).row_checksums())) == 4**7
