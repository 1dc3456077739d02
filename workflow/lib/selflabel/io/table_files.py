"""Finds the header and the rows in a CSV, TSV, workbook or Parquet file."""

import codecs
import csv
import glob
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import TextIO

import numpy as np
import pandas as pd
import webencodings
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from selflabel.errors import InputError
from selflabel.io.numerals import MISSING, PLAIN, as_text, is_number, proven_mark
from selflabel.io.spelling import PLACEHOLDERS, folded, listed
from selflabel.io.spreadsheets import unguarded

LIMITS = {"bytes": 2 * 10**9, "rows": 2 * 10**6, "columns": 10**4, "cells": 10**8}
LIMITS |= {"cells in a workbook": 2 * 10**7, "bytes when unpacked": 10**9}
MAX_NAME_LENGTH = 500
TOP_ROWS = 60  # How far down the header is looked for.

Rows = dict[int, list[str]]  # each row's cells under its line number
IsText = Callable[[str], bool]


@dataclass(frozen=True)
class Sheet:
    """A file's table. A cell is text, NaN if empty, or a number where there was no doubt of it."""

    path: Path
    names: list[str]  # "" where a column has none
    rows: pd.DataFrame  # The columns are numbered, and the index has the file's line numbers.
    notes: list[str]
    separator: str = ""  # of a text file
    mark: str = ""  # the decimal mark, if the first rows show it

    def find(self, name: str) -> int | None:
        """The number of the column with this name, in any letter case."""
        alike = [place for place, own in enumerate(self.names) if folded(own) == folded(name)]
        places = [place for place in alike if self.names[place] == name] or alike
        if len(places) > 1:
            raise InputError(f'{self.path}: {len(places)} columns are called "{name}". Keep one.')
        return places[0] if places else None

    def require(self, name: str, cure: str) -> int:
        if (place := self.find(name)) is None:
            raise InputError(f'{self.path}: no column "{name}" among {listed(self.names)}. {cure}')
        return place

    def text(self, column: int) -> list[str]:
        """A column of ids, labels or groups, without the apostrophes that guard formulas."""
        cells = as_text(self.rows[column])
        if len(longest := max(cells, key=len, default="")) > MAX_NAME_LENGTH:
            problem = f"over {MAX_NAME_LENGTH} characters. Shorten it."
            raise self.error(cells.index(longest), column, problem)
        return [unguarded(cell) if "'" in cell else cell for cell in cells]

    def without(self, lines: Collection[int], reason: str) -> "Sheet":
        if not len(lines):
            return self
        note = f"Passed over as {reason}: lines {listed(sorted(lines))}."
        return replace(self, rows=self.rows.drop(index=list(lines)), notes=[*self.notes, note])

    def error(self, row: int, column: int, problem: str) -> InputError:
        place = f'{self.path}, line {self.rows.index[row]}, column "{self.names[column]}"'
        return InputError(f"{place}: {problem}")


def read_sheet(path: Path, expected: list[str], is_text: IsText, encoding: str | None) -> Sheet:
    """The `expected` column names help to find the header. `is_text` columns stay as typed."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the path.")
    _check_limits(path, {"bytes": path.stat().st_size})
    try:
        with path.open("rb") as file:
            start = file.read(4)
        if start == b"PAR1":
            return _read_parquet(path, is_text)
        if start in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
            sheet = _read_workbook(path, expected)
        else:
            sheet = _read_text(path, expected, is_text, *_encoding(path, start, encoding))
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a readable workbook ({error}). Save it again.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Make it readable.") from error
    if len(blank := _rows_like(sheet.rows, [""] * len(sheet.names))):
        sheet = replace(sheet, rows=sheet.rows.drop(index=blank))
    text = sheet.rows.select_dtypes(exclude="number")
    repeats = _rows_like(text, sheet.names) if any(sheet.names[place] for place in text) else []
    return sheet.without(repeats, "repeats of the header")


def _rows_like(rows: pd.DataFrame, cells: list[str]) -> pd.Index:
    places = np.arange(len(rows))
    for column in rows:
        left = rows[column].iloc[places]
        same = left.isna() if left.dtype.kind in "fiu" else map(cells[column].__eq__, as_text(left))
        if not len(places := places[np.fromiter(same, bool)]):
            break
    return rows.index[places]


def _check_limits(path: Path, counts: dict[str, int]) -> None:
    for unit, count in counts.items():
        if count > LIMITS[unit]:
            raise InputError(f"{path}: more than {LIMITS[unit]:,} {unit}. Use a part of the table.")


def _check_size(path: Path, rows: int, columns: int, cells: str = "cells") -> None:
    _check_limits(path, {"rows": rows, "columns": columns, cells: rows * columns})


def _count_expected(cells: Iterable[str], expected: list[str]) -> int:
    return len({folded(cell[:MAX_NAME_LENGTH]) for cell in cells} & set(map(folded, expected)))


def _header(path: Path, top: Rows, expected: list[str]) -> tuple[int, list[str], list[str]]:
    """The header's line, its names, and a note on the lines above it."""
    if not top:
        raise InputError(f"{path}: the file is empty. It needs a header and one row for each item.")
    lines, rows = list(top)[:TOP_ROWS], list(top.values())[:TOP_ROWS]
    widths = [len(row) - row.count("") for row in rows]
    found = [_count_expected(row, expected) for row in rows]
    at, least = found.index(max(found)), min(2, max(widths))
    # One expected name could be a title or a value, unless its row is the first so wide.
    if found[at] < 2 and not (found[at] and widths[at] > max([least - 1, *widths[:at]])):
        usual = max(median_low(widths), least)
        # An index column has no name.
        full = [n + (n > 1 and not row[0]) >= usual for n, row in zip(widths, rows, strict=True)]
        at = next((n for n, row in enumerate(rows) if full[n] and row[0][:2] != "# "), 0)
    pairs = zip(rows[at], rows[at + 1] if rows[at + 1 :] and not found[at] else [], strict=False)
    names = [name for name, cell in pairs if name and is_number(cell)]
    steps = {int(b) - int(a) for a, b in pairwise(names)} if "".join(names).isdecimal() else None
    if names and all(map(is_number, names)) and steps != {1}:  # 0, 1, 2 and years are names.
        raise InputError(
            f"{path}, line {lines[at]}: numbers stand where the column names should. "
            'Add a header row; if this is one, add a column called "id".'
        )
    notes = [f"Passed over as titles: lines {listed(lines[:at])}."] if at else []
    return lines[at], [unguarded(" ".join(name.split())) for name in rows[at]], notes


def _encoding(path: Path, start: bytes, named: str | None) -> tuple[str, int]:
    """The file's encoding and its number of lines. `named` serves files that are not Unicode."""
    marked = webencodings.decode(start, "utf-8")[1]
    for label in filter(None, [marked.name, named]):
        try:
            known = webencodings.lookup(label)
            name = (known.codec_info if known else codecs.lookup(label)).name
            with path.open(encoding=name) as file:
                lines, block = 0, "\n"
                for block in iter(partial(file.read, 2**20), ""):
                    if "\0" in block:
                        raise UnicodeError
                    lines += block.count("\n")
            return name, lines + (block[-1] != "\n")
        except (UnicodeError, LookupError):
            continue
    raise InputError(
        f"{path}: not plain text in {' or '.join(filter(None, ['UTF-8', named]))}. Save it as xlsx "
        'or "CSV UTF-8", or name its encoding, such as encoding=windows-1252 for Western Windows.'
    )


def _open(path: Path, encoding: str, skip: int = 0) -> TextIO:
    file = path.open(encoding=encoding)
    if file.read(1) != "\ufeff":
        file.seek(0)
    for _ in range(skip):
        file.readline()
    return file


def _records(path: Path, encoding: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line. Slower than pandas, but strict about quotation marks."""
    csv.field_size_limit(10**7)
    with _open(path, encoding) as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{path}, line {line}: a quotation mark is out of place, or a cell is too long "
                f"({error}). Mend the line, or save the table again from a spreadsheet."
            ) from error


def _separator(lines: list[str], expected: list[str]) -> str:
    """The right one lays bare the most column names, then numbers, then splits the most lines."""

    def fit(separator: str) -> tuple[int, int, int]:
        rows = [row for row in csv.reader(lines, delimiter=separator) if len(row) > 1]
        cells = [cell.strip(' "') for row in rows for cell in row]
        # A few split lines that start further down are texts in a single column.
        rank = len(rows) if 4 * len(rows) > len(lines) or separator in lines[0] else 0
        return _count_expected(cells, expected), rank and sum(map(is_number, cells[:500])), rank

    declared = re.match(r'"?sep=(.)"?[,;\s]*$', lines[0], re.IGNORECASE)
    # Among equals the first wins, since commas also turn up inside cells.
    return declared[1] if declared else max("\t;,|", key=fit)


def _read_text(path: Path, expected: list[str], is_text: IsText, encoding: str, size: int) -> Sheet:
    with _open(path, encoding) as file:
        start = file.read(2**17).split("\n")
    separator = _separator([line for line in start if line][:TOP_ROWS] or [""], expected)
    top: Rows = {}
    for line, cells in _records(path, encoding, separator):
        _check_limits(path, {"columns": len(cells)})
        if any(cells := list(map(str.strip, cells))):
            top[line] = cells
        if len(top) > TOP_ROWS + 3000 // max(len(cells), 10):
            break
    first, names, notes = _header(path, top, expected)
    sample = pd.DataFrame([cells for line, cells in top.items() if line > first], dtype=object)
    if len(sample):  # The first rows show how many lines a row takes.
        _check_size(path, (size - first) * len(sample) // (max(top) - first), len(names))
    maybe = [place for place in sample.columns[: len(names)] if not is_text(names[place])]
    mark = proven_mark(sample[maybe].to_numpy().ravel())
    # pandas may read the columns that hold plain numbers under any further header rows. Without
    # a sure decimal mark it gets one that cannot occur, and so reads whole numbers only.
    decimal = mark or ("." if separator == "," else separator)
    swap = str.maketrans(decimal + ".", "." + decimal)
    lower = sample[maybe].iloc[len(sample) // 20 :].fillna("")
    plain = [
        place
        for place, cells in lower.items()
        if all(cell.lower() in MISSING or PLAIN.fullmatch(cell.translate(swap)) for cell in cells)
    ]
    columns = range(max(sample.shape[1], len(names)) + 1)  # One to spare, for overlong rows.
    skip = next((line - 1 for line in top if line > first), size)
    with _open(path, encoding, skip) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        try:
            rows = pd.read_csv(
                file,
                sep=separator,
                decimal=decimal,
                names=columns,
                dtype=dict.fromkeys(set(columns) - set(plain), object),
                keep_default_na=False,
                # NA stays text in the first column, or a row full of it would pass for blank.
                na_values=dict.fromkeys(columns, [""])
                | {place: ["", *PLACEHOLDERS] for place in plain if place},
                skipinitialspace=True,
                skip_blank_lines=False,
            )
        except pd.errors.ParserError as error:
            _row_lines(path, encoding, separator, first, len(names))
            raise InputError(f"{path}: {error}. Save it again from a spreadsheet.") from error
    _check_size(path, len(rows), len(names))
    if len(rows) == size - skip and rows.iloc[:, len(names) :].isna().all(axis=None):
        rows.index = pd.RangeIndex(skip + 1, size + 1)
    else:  # A cell with line breaks may come from a stray quotation mark that swallowed rows.
        rows.index = [
            n for n in _row_lines(path, encoding, separator, first, len(names)) if n > skip
        ]
    return Sheet(path, names, rows.iloc[:, : len(names)], notes, separator, mark)


def _row_lines(path: Path, encoding: str, separator: str, first: int, width: int) -> list[int]:
    lines = []
    for line, cells in _records(path, encoding, separator):
        if line > first and len(cells) > width and "".join(cells[width:]).strip():
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells, but the header on line {first} has "
                f"{width}. Name every column, and put quotation marks around cells that hold "
                "the separator."
            )
        lines.append(line)
    return lines


def _read_workbook(path: Path, expected: list[str]) -> Sheet:
    is_ods = zipfile.is_zipfile(path) and _check_archive(path)
    sheets = {}
    # From the open file, so that the content tells the format whatever the file is called.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name)
            _check_size(path, sheet.height - 1, sheet.width, "cells in a workbook")
            rows = pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object)
            # A cell merged down a column, such as one label beside five items, counts for each.
            for (row, column), (last, _) in [] if is_ods else sheet.merged_cell_ranges or []:
                if row < len(rows) and column in rows:
                    rows.iloc[row : last + 1, column] = rows.iat[row, column]
            rows = rows.mask(rows == "").set_axis(rows.index + 1).dropna(how="all")
            top = {line: as_text(cells) for line, cells in rows.head(TOP_ROWS).iterrows()}
            if top := {line: cells for line, cells in top.items() if any(cells)}:
                found = max(_count_expected(cells, expected) for cells in top.values())
                sheets[about.name] = (found, len(rows)), top, rows
    best, *others = sorted(sheets, key=lambda name: sheets[name][0], reverse=True) or [""]
    (found, _), top, rows = sheets.get(best, ((0, 0), {}, None))
    if others and sheets[others[0]][0][0] == found > 0:
        raise InputError(
            f'{path}: the sheets "{best}" and "{others[0]}" both look like the table. '
            "Save the right one as a file of its own, or hide the other."
        )
    first, names, notes = _header(path, top, expected)
    notes += [f'Of {len(sheets)} sheets, only "{best}" was read.'] if others else []
    rows = rows.loc[first + 1 :]
    return Sheet(path, names, rows, notes, mark=proven_mark(rows.head(200).to_numpy().ravel()))


def _check_archive(path: Path) -> bool:
    """Refuse what python-calamine would fill the memory with, or misread. True for an ods file."""
    with zipfile.ZipFile(path) as archive:
        _check_limits(path, {"bytes when unpacked": sum(m.file_size for m in archive.infolist())})
        for name in filter(re.compile(r"xl/worksheets/\w+\.xml").fullmatch, archive.namelist()):
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            columns = (
                reduce(lambda sum_, letter: sum_ * 26 + letter - 64, corner[1], 0) if corner else 0
            )
            # Generous, because the rectangle also counts cells that hold only formatting.
            if corner and columns * int(corner[2]) > 3 * LIMITS["cells in a workbook"]:
                raise InputError(
                    f"{path}: a sheet reaches to cell {(corner[1] + corner[2]).decode()}, too far "
                    "for a workbook. Copy the table to a new workbook, or save it as CSV."
                )
        is_ods = "content.xml" in archive.namelist()
        if is_ods and re.search(rb"rows-spanned=.(?!1\D)", archive.read("content.xml")):
            raise InputError(f"{path}: cells merged down a column need xlsx. Save it as xlsx.")
    return is_ods


def _read_parquet(path: Path, is_text: IsText) -> Sheet:
    import duckdb  # It takes a while, and most tables are not Parquet.

    try:
        with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as engine:
            engine.execute("SET enable_progress_bar = false")
            table = engine.read_parquet(glob.escape(str(path.resolve())), hive_partitioning=False)
            _check_size(path, *table.shape)
            names = [" ".join(name.split()) for name in table.columns]
            casts = []
            for place, (name, kind) in enumerate(zip(names, table.types, strict=True)):
                number = kind.id in ("float", "double") or (
                    re.search("int$|integer|decimal", kind.id) and not is_text(name)
                )
                casts.append(f"#{place + 1}::{'DOUBLE' if number else 'VARCHAR'} AS c{place}")
            columns = table.project(", ".join(casts)).fetchnumpy().values()
    except duckdb.Error as error:
        raise InputError(
            f"{path}: not a readable Parquet file ({error}). Write it again."
        ) from error
    cells = {place: np.ma.filled(column, np.nan) for place, column in enumerate(columns)}
    rows = pd.DataFrame(cells, copy=False)
    return Sheet(path, names, rows.set_axis(rows.index + 1), [], ",")
