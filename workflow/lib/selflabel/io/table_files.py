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

Row = tuple[int, list[str]]  # its line number and its cells
Rows = dict[int, list[str]]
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
        return list(map(unguarded, cells)) if "'" in "".join(cells) else cells

    def lines_with(self, cells: dict[int, str]) -> pd.Index:
        """The lines of the rows that hold this text in each of these columns."""
        places, kinds = np.arange(len(self.rows)), [kind.kind for kind in self.rows.dtypes]
        for column in sorted(cells, key=lambda column: kinds[column] == "O"):  # Text is slower.
            left, cell = self.rows[column].iloc[places], cells[column]
            if kinds[column] in "fiu":
                same = left == pd.to_numeric(cell, errors="coerce") if cell else left.isna()
            else:
                same = np.array(as_text(left), dtype=object) == cell
            if not len(places := places[np.asarray(same)]):
                break
        return self.rows.index[places]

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
    if len(blank := sheet.lines_with(dict.fromkeys(sheet.rows, ""))):
        sheet = replace(sheet, rows=sheet.rows.drop(index=blank))
    if all(map(is_number, sheet.names)):  # A row may well equal a header of column numbers.
        return sheet
    return sheet.without(sheet.lines_with(dict(enumerate(sheet.names))), "repeats of the header")


def _check_limits(path: Path, counts: dict[str, int]) -> None:
    for unit, count in counts.items():
        if count > LIMITS[unit]:
            raise InputError(f"{path}: more than {LIMITS[unit]:,} {unit}. Use a part of the table.")


def _check_size(path: Path, rows: int, columns: int, cells: str = "cells") -> None:
    _check_limits(path, {"rows": rows, "columns": columns, cells: rows * columns})


def _count_expected(cells: Iterable[str], expected: list[str]) -> int:
    names = {folded(cell) for cell in set(cells) if len(cell) <= MAX_NAME_LENGTH}
    return len(names & set(map(folded, expected)))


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


def _records(file: TextIO, separator: str, width: int = 0, skip: int = 0) -> Iterator[Row]:
    """Slower than pandas, but strict about quotation marks, and it knows each row's line."""
    csv.field_size_limit(10**7)
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    line = skip + 1
    try:
        for cells in reader:
            if 0 < width < len(cells) and "".join(cells[width:]).strip():
                raise InputError(
                    f"{file.name}, line {line}: {len(cells)} cells, but the header has {width}. "
                    "Name every column, and put quotation marks around cells with the separator."
                )
            yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file.name}, line {line}: a quotation mark is out of place, or a cell is too long "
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
        start = [line for line in file.read(2**17).split("\n") if line]
    separator, top = _separator(start[:TOP_ROWS] or [""], expected), {}
    with _open(path, encoding) as file:
        for line, cells in _records(file, separator):
            _check_limits(path, {"columns": len(cells)})
            if any(cells := list(map(str.strip, cells))):
                top[line] = cells
            if len(top) > TOP_ROWS + 3000 // max(len(cells), 10):
                break
    first, names, notes = _header(path, top, expected)
    width, skip = len(names), next((line - 1 for line in top if line > first), size)
    sample = pd.DataFrame([cells for line, cells in top.items() if line > first], dtype=object)
    if len(sample):  # The first rows show how many lines a row takes.
        _check_size(path, (size - first) * len(sample) // (max(top) - first), width)
    free = sample[[place for place in sample.columns[:width] if not is_text(names[place])]]
    mark = proven_mark(free.to_numpy().ravel()[:5000])
    # Without a sure decimal mark pandas gets one that cannot occur, and reads whole numbers only.
    decimal = mark or ("." if separator == "," else separator)
    columns = range(max(sample.shape[1], width) + 1)  # One to spare, for overlong rows.
    try:
        with _open(path, encoding, skip) as file:
            rows = _parse(file, separator, decimal, columns, free)
    except pd.errors.ParserError:  # pandas names no line, and also trips over many short rows.
        with _open(path, encoding, skip) as file:
            rows = pd.DataFrame([cells for _, cells in _records(file, separator, width, skip)])
        rows = rows.mask(rows == "").reindex(columns=columns)
    _check_size(path, len(rows), width)
    if len(rows) == size - skip and rows.iloc[:, width:].isna().all(axis=None):
        rows.index = pd.RangeIndex(skip + 1, size + 1)
    else:  # A cell with line breaks may come from a stray quotation mark that swallowed rows.
        with _open(path, encoding, skip) as file:
            rows.index = [line for line, _ in _records(file, separator, width, skip)]
    return Sheet(path, names, rows.iloc[:, :width], notes, separator, mark)


def _parse(file: TextIO, sep: str, decimal: str, names: range, free: pd.DataFrame) -> pd.DataFrame:
    """`free` has the top of the columns that pandas may read as numbers, if these are plain."""
    swap = str.maketrans(decimal + ".", "." + decimal)
    free = free.iloc[len(free) // 20 :].fillna("")  # without any further header rows
    plain = [
        place
        for place, cells in zip(free, map(set, free.to_numpy().T), strict=True)
        if all(cell.lower() in MISSING or PLAIN.fullmatch(cell.translate(swap)) for cell in cells)
    ]
    # NA stays text in the first column, or a row full of it would pass for blank.
    missing = dict.fromkeys(names, [""]) | {place: ["", *PLACEHOLDERS] for place in plain if place}
    tiny = re.search(r"\b0[.,]0{8,}[1-9]", " ".join(free[plain].to_numpy().ravel()))
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(
            file,
            sep=sep,
            decimal=decimal,
            names=names,
            dtype=dict.fromkeys(set(names) - set(plain), object),
            keep_default_na=False,
            na_values=missing,
            float_precision="round_trip" if tiny else None,  # The quick way stops after 17 digits.
            skipinitialspace=True,
            skip_blank_lines=False,
        )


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
    (found, _), top, rows = sheets.get(best, ((0, 0), {}, pd.DataFrame()))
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
            letters, row = map(bytes.decode, corner.groups()) if corner else ("", "0")
            columns = reduce(lambda total, letter: total * 26 + ord(letter) - 64, letters, 0)
            # Generous, because the rectangle also counts cells that hold only formatting.
            if columns * int(row) > 3 * LIMITS["cells in a workbook"]:
                cure = "Copy the table to a new workbook, or save it as CSV."
                raise InputError(f"{path}: a sheet reaches to cell {letters}{row}, too far. {cure}")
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
