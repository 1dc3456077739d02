"""annotations/NAME.csv, the answers given on the page. docs/page.md describes the format.

Rows are only ever added, so a crash can harm nothing but the row that was being written.
"""

import csv
import io
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from selflabel.errors import InputError

# `kind` comes last, so that a row that has one is whole.
COLUMNS = ["step", "time", "id", "label", "row_checksum", "kind"]
KINDS = ("label", "check", "skip", "undo")
_HEADER = ("\ufeff" + ",".join(COLUMNS) + "\r\n").encode()  # the mark tells spreadsheets of UTF-8
# What a spreadsheet would run as a formula, or rewrite as a number or a date, such as 007 or 1-2.
_FRAGILE = re.compile(r"\s*[=+\-@]|['\t\r]|(?!(0|[1-9]\d{0,10})$)[\s.,]*\d[\d\s.,:/%eE+-]*$")


class Answer(NamedTuple):
    id: str
    label: str  # "" withdraws a label, wherever it came from
    kind: str = "label"
    row_checksum: str = ""  # for a table without ids, whose rows may move


class _File(NamedTuple):
    columns: list[str]
    separator: str
    rows: list[tuple[int, Answer]]  # each with its step, oldest first
    whole: bytes  # the content, without a half-written last line


def read_annotations(path: str | Path) -> list[Answer]:
    """The answer that now stands for each item, oldest first."""
    standing: dict[tuple[str, str], Answer] = {}
    for _, answer in _read(Path(path)).rows:
        standing.pop((answer.id, answer.row_checksum), None)
        if answer.kind != "undo":
            standing[answer.id, answer.row_checksum] = answer
    return list(standing.values())


def append_annotations(path: Path, answers: Iterable[Answer]) -> None:
    """Put one step on the disk, or raise OSError and add nothing. For one writer at a time."""
    old, text = _read(path), io.StringIO()
    step = old.rows[-1][0] + 1 if old.rows else 1
    time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    writer = csv.DictWriter(text, old.columns, delimiter=old.separator)
    for answer in answers:
        cells = {key: f"'{v}" if _FRAGILE.match(v) else v for key, v in answer._asdict().items()}
        writer.writerow({"step": step, "time": time, **cells})
    rest = text.getvalue().encode()
    if not old.whole:
        rest = _HEADER + rest
    elif not old.whole.endswith((b"\n", b"\r")):
        rest = b"\r\n" + rest
    with path.open("ab", buffering=0) as file:
        try:
            file.truncate(len(old.whole))
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(len(old.whole))
            raise


def _read(path: Path) -> _File:
    content = path.read_bytes() if path.exists() else b""
    if len(content) < len(_HEADER) and _HEADER.startswith(content):
        return _File(COLUMNS, ",", [], b"")
    # A spreadsheet may have saved the file with another separator.
    lines = content.removeprefix(_HEADER[:3]).splitlines(keepends=True) or [b""]
    separator = max(",;\t", key=lambda mark: lines[0].count(mark.encode()))
    columns, last = (
        next(csv.reader([line.decode(errors="replace")], delimiter=separator))
        for line in (lines[0], lines[-1])
    )
    cure = "Put it right in a text editor, or save it from the spreadsheet as CSV UTF-8."
    if any(columns.count(name) != 1 for name in COLUMNS):
        raise InputError(f"{path}: the first line must name {', '.join(COLUMNS)}. {cure}")
    unfinished = len(lines) > 1 and not content.endswith((b"\n", b"\r"))
    if unfinished and last[0] and dict(zip(columns, last, strict=False)).get("kind") not in KINDS:
        content = content.removesuffix(lines[-1])
    try:
        text = io.StringIO(content.decode("utf-8-sig"), newline="")
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is no longer in UTF-8. {cure}") from None
    reader = csv.DictReader(text, delimiter=separator, restval="", strict=True)
    try:
        rows = [_parsed(row) for row in reader if any(row.values())]
    except (csv.Error, ValueError) as error:
        raise InputError(f"{path}, line {reader.reader.line_num}: {error}. {cure}") from None
    # By step, in case someone sorted the rows.
    return _File(columns, separator, sorted(rows, key=lambda row: row[0]), content)


def _parsed(row: dict[str, str]) -> tuple[int, Answer]:
    if row["kind"] not in KINDS:
        raise ValueError(f'the kind is "{row["kind"]}", but must be one of {", ".join(KINDS)}')
    if not row["step"].isdecimal():
        raise ValueError(f'the step is "{row["step"]}", but must be a whole number')
    return int(row["step"]), Answer(*(row[name].removeprefix("'") for name in Answer._fields))
