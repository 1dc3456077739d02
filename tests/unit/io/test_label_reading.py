import pandas as pd
import pytest

from selflabel.errors import InputError
from selflabel.io.labels import read_labels
from selflabel.io.spreadsheets import write_csv
from selflabel.io.workbooks import write_xlsx

IDS = ["007", "7", "=1+1", "'=1", "'t", "-1", "NA", "<b>", "a_b%", "{x}", "$5", "../up", "a;b,c"]
IDS += ['say "x"', " lead.png", "é/ü.png", "A.png", "a.png", "# 1.png", "1e5", "id", "Total"]


@pytest.fixture
def read(tmp_path):
    def read(text, ids=("1", "2", "3")):
        (tmp_path / "l.csv").write_text(text, encoding="utf-8")
        return read_labels(tmp_path / "l.csv", ids)

    return read


@pytest.mark.parametrize(("name", "write"), [("l.csv", write_csv), ("l.xlsx", write_xlsx)])
def test_awkward_ids_and_labels_survive_the_trip(tmp_path, name, write):
    labels = [("007", "=1+1", "NA", "-1", "Käfer")[number % 5] for number in range(len(IDS))]
    write(pd.DataFrame({"id": IDS, "label": labels, "note": "x"}), tmp_path / name)
    assert read_labels(tmp_path / name, IDS) == dict(zip(IDS, labels, strict=True))


def test_only_filled_rows_count(read):
    text = "My labels\n\nLabel;Note;ID\n Oak;;1\n;unsure;2\noak;;3\n;;a remark\n"
    assert read(text) == {"1": "Oak", "3": "Oak"}
    assert read("id,label\n1,\n2\n") == read("id,label\n") == {}


def test_ids_that_were_altered_are_matched_if_only_one_fits(read):
    ids = ["007", "1.50", "oak/A.png", "12345678901234567"]
    text = "id;label\n7;a\n1,5;b\noak\\a.PNG;c\n12345678901234500;d\n"
    assert read(text, ids) == dict(zip(ids, "abcd", strict=True))


def test_a_bare_7_beside_007_is_trusted_only_where_zeros_survive(read, tmp_path):
    ids, path = ["007", "7", "08"], tmp_path / "l.xlsx"
    with pytest.raises(InputError, match='any of the ids "007", "7"'):
        read("id,label\n7,a\n8,\n", ids)
    assert read("id,label\n7,a\n08,\n", ids) == {"7": "a"}
    write_xlsx(pd.DataFrame({"id": ["7"], "label": "a"}), path)
    assert read_labels(path, ids) == {"7": "a"}
    pd.DataFrame({"id": [7], "label": "a"}).to_excel(path)
    with pytest.raises(InputError, match="any of the ids"):
        read_labels(path, ids)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\n9,a\n", 'line 2, column "id": "9" is not among the ids'),
        ("id,label\n1,a\n1,b\n", "line 3.*already has a label on line 2"),
        ("id,label\n,a\n", "without an id"),
        ("id,class\n1,a\n", 'no column "label"'),
        ("id,label\n1,oak, old\n", "line 2: 3 cells"),
        ("id,label\n1,,oak\n", "line 2: 3 cells"),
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


def test_a_label_typed_one_column_too_far_is_refused(read):
    with pytest.raises(InputError, match='line 3.*"elm" is in a column without a name'):
        read("id,label,\n1,oak,\n2,,elm\n")


def test_an_invisible_space_makes_no_new_class(read):
    assert set(read("id,label\n1,oak\n2,oak\u200b\n").values()) == {"oak"}
