"""Turns a CSV, TSV or workbook file into rows of text cells, and refuses oversized ones."""

import csv
import fnmatch
import io
import logging
import math
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from selflabel.errors import InputError
from selflabel.io.numerals import StoredNumber, is_number
from selflabel.io.spelling import folded

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 20_000_000
TOP_ROWS = 60  # How far down the header is looked for.

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_LAST_CELL = re.compile(r'dimension ref="\w+:([A-Z]+)(\d+)"')
_SEPARATORS = "\t;,|"  # Among equals the first wins: commas also turn up inside cells.
# What spreadsheets save. Among all encodings, a guess from a few accents goes astray.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_32"),
    *("cp874", "cp932", "gb18030", "cp949", "cp950"),
    *(f"cp{number}" for number in range(1250, 1257)),
]


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet numbers it
    cells: list[str]  # without outer spaces


@dataclass(frozen=True)
class Grid:
    """The rows of a file that hold anything."""

    rows: list[Row]
    separator: str  # "" in a workbook
    notes: tuple[str, ...] = ()


def read_grid(path: Path, expected: Collection[str]) -> Grid:
    """`expected` column names help to tell the separator, or the sheet that holds the table."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the path.")
    _check_limit(path, path.stat().st_size, MAX_BYTES, "bytes")
    if not path.stat().st_size:
        return Grid([], "")
    try:
        if path.suffix.lower() in _WORKBOOKS or zipfile.is_zipfile(path):
            return _read_workbook(path, expected)
        return _read_text(path, expected)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a readable workbook ({error}). Save it again.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Make it readable.") from error


def count_expected(cells: Iterable[str], expected: Collection[str]) -> int:
    """How many of the expected column names stand in these cells."""
    return len(set(map(folded, cells)) & set(map(folded, expected)))


def _read_text(path: Path, expected: Collection[str]) -> Grid:
    readings = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=math.inf)
    # The ranking is made for prose, and on a table it often puts valid UTF-8 second.
    decoded = max(readings, key=lambda one: "utf_8" in one.could_be_from_charset, default=None)
    if decoded is None or "\0" in str(decoded):
        raise InputError(f'{path}: not readable as text. Save it as xlsx or as "CSV UTF-8".')
    lines = _lines(str(decoded))
    top = list(islice(_lines(str(decoded)), TOP_ROWS))
    if top and (declared := re.fullmatch(r'"?sep=(.)"?[,;\s]*', top[0], re.IGNORECASE)):
        separator = declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda mark: _fit(top, mark, expected))
    rows = _filled(path, _split(path, lines, separator))
    if any(name.startswith("utf") for name in decoded.could_be_from_charset):
        return Grid(rows, separator)
    example = next((cell for row in rows for cell in row.cells if not cell.isascii()), "")
    note = (
        f'{path.name} is not UTF-8 and was read as {decoded.encoding}, which gives "{example[:40]}"'
        '. If that looks wrong, save the file as xlsx or as "CSV UTF-8".'
    )
    logging.getLogger(__name__).warning(note)  # A guess, so it must reach the terminal.
    return Grid(rows, separator, (note,))


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n", text))


def _fit(lines: list[str], separator: str, expected: Collection[str]) -> tuple[int, int, int]:
    """The right separator lays bare the most column names, then numbers, then splits most lines."""
    try:
        rows = [row for row in csv.reader(lines, delimiter=separator) if len(row) > 1]
    except csv.Error:
        return (0, 0, 0)
    cells = [cell.strip(' "') for row in rows for cell in row[:MAX_COLUMNS]]
    return count_expected(cells, expected), sum(map(is_number, cells)), len(rows)


def _split(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, list(map(str.strip, cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: a quotation mark is out of place, or a cell is too long "
            f"({error}). Mend the line, or save the table again from a spreadsheet."
        ) from error


def _read_workbook(path: Path, expected: Collection[str]) -> Grid:
    if zipfile.is_zipfile(path):
        _check_archive(path)
    # From bytes, so that the content tells the format whatever the file is called.
    with CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())) as workbook:
        sheets = {
            about.name: rows
            for about in workbook.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible
            and (rows := _filled(path, _sheet_rows(path, workbook.get_sheet_by_name(about.name))))
        }
    if len(sheets) <= 1:
        return Grid(next(iter(sheets.values()), []), "")
    name = _table_sheet(path, sheets, expected)
    return Grid(sheets[name], "", (f'Of {len(sheets)} sheets, only "{name}" was read.',))


def _check_archive(path: Path) -> None:
    """The reader holds a sheet's whole rectangle in memory, so look at its size beforehand."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        _check_limit(path, unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
        for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
            with archive.open(name) as sheet:
                corner = _LAST_CELL.search(sheet.read(4096).decode("ascii", "ignore"))
            if not corner:
                continue
            columns = reduce(lambda sum_, letter: sum_ * 26 + ord(letter) - 64, corner[1], 0)
            # Generous, because the rectangle also counts cells that hold only formatting.
            if columns * int(corner[2]) > 3 * MAX_CELLS:
                raise InputError(
                    f"{path}: a sheet reaches to cell {corner[1]}{corner[2]}, past the limit of "
                    f"{MAX_CELLS:,} cells. Copy the table, or a part of it, to a new workbook."
                )


def _table_sheet(path: Path, sheets: dict[str, list[Row]], expected: Collection[str]) -> str:
    found = {
        name: max(count_expected(row.cells, expected) for row in rows[:TOP_ROWS])
        for name, rows in sheets.items()
    }
    best, second, *_ = sorted(sheets, key=lambda name: (-found[name], -len(sheets[name])))
    if found[best] == found[second] > 0:
        raise InputError(
            f'{path}: the sheets "{best}" and "{second}" both look like the table. '
            "Save the right one as a file of its own, or hide the other."
        )
    return best


def _sheet_rows(path: Path, sheet: CalamineSheet) -> Iterator[Row]:
    _check_size(path, sheet.height - 1, sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged down a column, such as one label beside five items, stands for each of its rows.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    for line, values in enumerate(rows, start=1):
        yield Row(line, list(map(_cell_text, values)))


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return StoredNumber(repr(value).removesuffix(".0"))
    return str(value).strip()


def _filled(path: Path, rows: Iterable[Row]) -> list[Row]:
    kept: list[Row] = []
    width = 0
    for row in rows:
        if any(row.cells):
            width = max(width, len(row.cells))
            _check_size(path, len(kept), width)
            kept.append(row)
    return kept


def _check_size(path: Path, rows: int, columns: int) -> None:
    _check_limit(path, rows, MAX_ROWS, "rows")
    _check_limit(path, columns, MAX_COLUMNS, "columns")
    _check_limit(path, rows * columns, MAX_CELLS, "cells")


def _check_limit(path: Path, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"{path}: more than {limit:,} {unit}. Use a part of the table.")
