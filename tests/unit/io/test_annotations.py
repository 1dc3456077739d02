import csv
import errno
import os

import pytest

from selflabel.errors import InputError
from selflabel.io.annotations import Answer, append_annotations, read_annotations

# Files like this one must open for ever. Add samples, but never change one.
SAMPLE = """\ufeffstep,time,id,label,row_checksum,kind\r
1,2027-01-04T10:00:00Z,a.jpg,oak,,label\r
2,2027-01-04T10:00:02Z,"b, c.jpg",chêne,,label\r
3,2027-01-04T10:00:03Z,'007,'=elm,,check\r
4,2027-01-04T10:00:05Z,d.jpg,,,skip\r
5,2027-01-04T10:00:09Z,a.jpg,ash,,label\r
5,2027-01-04T10:00:09Z,e.jpg,ash,,label\r
6,2027-01-04T10:00:11Z,e.jpg,,,undo\r
7,2027-01-04T10:00:12Z,f.jpg,,,label\r
8,2027-01-04T10:00:14Z,12,oak,9f3ac1,label\r
9,2027-01-05T08:30:00Z,12,ash,b07e55,label\r
"""
STANDING = [
    Answer("b, c.jpg", "chêne"),
    Answer("007", "=elm", "check"),
    Answer("d.jpg", "", "skip"),
    Answer("a.jpg", "ash"),
    Answer("f.jpg", ""),
    Answer("12", "oak", "label", "9f3ac1"),
    Answer("12", "ash", "label", "b07e55"),
]
NEW = Answer("g.jpg", "yew")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "trees.csv"


def test_the_fixed_sample_reads_as_it_always_did(path):
    assert read_annotations(path) == []
    path.write_bytes(SAMPLE.encode())
    assert read_annotations(path) == STANDING


def test_any_text_comes_back_and_none_is_left_for_a_spreadsheet_to_alter(path):
    fragile = ["=1+1", " @a", "-1", "007", "1-2", "1e5", "1.50", "'s", "\tx", "123456789012345678"]
    plain = ["12", "0", "001.jpg", "NA", 'a "b",\nc', "a\rb", "東京", "x;y"]
    answers = [Answer(text, text, "label", text) for text in fragile + plain]
    append_annotations(path, answers)
    assert read_annotations(path) == answers
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [row["id"] for row in csv.DictReader(file)] == ["'" + t for t in fragile] + plain


def test_a_file_cut_at_any_byte_keeps_its_whole_rows_and_can_be_added_to(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    answers = [Answer("a, b", "chêne"), Answer("2", "label", "check", "label")]
    append_annotations(path, answers)
    content = path.read_bytes()
    ends = [content.index(b",label\r") + 6, content.index(b",check\r") + 6]
    for size in range(len(content)):
        path.write_bytes(content[:size])
        whole = answers[: sum(end <= size for end in ends)]
        assert read_annotations(path) == whole
        append_annotations(path, [NEW])
        assert read_annotations(path) == [*whole, NEW]


def test_a_step_that_does_not_reach_the_disk_leaves_the_file_as_it_was(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_bytes(SAMPLE.encode())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        append_annotations(path, [NEW])
    assert path.read_bytes() == SAMPLE.encode()


@pytest.mark.parametrize(("separator", "line_end"), [(";", "\r\n"), ("\t", "\n"), (",", "\r")])
def test_a_spreadsheet_may_sort_the_rows_and_add_a_column(path, separator, line_end):
    header, *rows = csv.reader(SAMPLE[1:].splitlines())
    rows = [["note", *header], *(["", *row] for row in reversed(rows)), [""] * 7]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=line_end).writerows(rows)
    append_annotations(path, [NEW])
    assert read_annotations(path) == [*STANDING, NEW]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAMPLE[1:].encode("cp1252"), "no longer in UTF-8"),
        (SAMPLE[1:].encode("utf-16"), "first line must name"),
        (b"id,label\na.jpg,oak\n", "first line must name"),
        (SAMPLE.replace("skip", "later").encode(), 'line 5: the kind is "later"'),
        (SAMPLE.replace('c.jpg"', "c.jpg").encode(), "unexpected end of data"),
        (SAMPLE.encode() + b",,g.jpg,yew,,label", 'line 12: the step is ""'),
        (SAMPLE.encode() + b",,g.jpg,yew", 'line 12: the kind is ""'),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"trees.csv.*{message}"):
        append_annotations(path, [NEW])
    assert path.read_bytes() == content
