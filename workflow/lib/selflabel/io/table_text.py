"""Reads the table in a CSV or TSV file."""

import codecs
import csv
import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

import pandas as pd
import webencodings

from selflabel.errors import InputError
from selflabel.io.numerals import MISSING, PLAIN, is_number, proven_mark
from selflabel.io.spelling import PLACEHOLDERS
from selflabel.io.table_layout import (
    TOP_ROWS,
    IsText,
    Rows,
    Sheet,
    check_limits,
    check_size,
    count_expected,
    find_header,
)

Row = tuple[int, list[str]]  # its line number and its cells


def read_text_file(path: Path, expected: list[str], is_text: IsText, named: str | None) -> Sheet:
    """`named` is the encoding of a file that is not Unicode."""
    encoding, line_count = _encoding(path, named)
    with _open(path, encoding) as file:
        start = [line for line in file.read(2**17).split("\n") if line]
    separator = _separator(start[:TOP_ROWS] or [""], expected)
    top = _top_rows(path, encoding, separator)
    first, names, notes = find_header(path, top, expected)
    width, skip = len(names), next((line - 1 for line in top if line > first), line_count)
    sample = pd.DataFrame([cells for line, cells in top.items() if line > first], dtype=object)
    if len(sample):  # The first rows show how many lines a row takes.
        check_size(path, (line_count - first) * len(sample) // (max(top) - first), width)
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
    check_size(path, len(rows), width)
    if len(rows) == line_count - skip and rows.iloc[:, width:].isna().all(axis=None):
        rows.index = pd.RangeIndex(skip + 1, line_count + 1)
    else:  # A cell with line breaks may come from a stray quotation mark that swallowed rows.
        with _open(path, encoding, skip) as file:
            rows.index = [line for line, _ in _records(file, separator, width, skip)]
    sheet = Sheet(path, names, rows.iloc[:, :width], notes, separator, mark)
    return sheet.without(_emptied_lines(sheet, encoding), "rows without any value")


def _emptied_lines(sheet: Sheet, encoding: str) -> list[int]:
    """The lines that are not blank, but seem so because pandas read their - or NA as empty."""
    empty = set(sheet.lines_with(dict.fromkeys(sheet.rows, "")))
    if not empty:
        return []
    with _open(sheet.path, encoding) as file:
        texts = {line: text for line, text in enumerate(file, start=1) if line in empty}
    filled = re.compile(rf'[^\s"{re.escape(sheet.separator)}]')
    return [line for line, text in texts.items() if filled.search(text)]


def _encoding(path: Path, named: str | None) -> tuple[str, int]:
    """The file's encoding and its number of lines."""
    with path.open("rb") as raw:
        marked = webencodings.decode(raw.read(4), "utf-8")[1]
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
    """The right one reveals the most column names, then numbers, then splits the most lines."""

    def fit(separator: str) -> tuple[int, int, int]:
        rows = [row for row in csv.reader(lines, delimiter=separator) if len(row) > 1]
        cells = [cell.strip(' "') for row in rows for cell in row]
        # A few split lines that start further down are texts in a single column.
        if 4 * len(rows) <= len(lines) and separator not in lines[0]:
            return count_expected(cells, expected), 0, 0
        return count_expected(cells, expected), sum(map(is_number, cells[:500])), len(rows)

    declared = re.match(r'"?sep=(.)"?[,;\s]*$', lines[0], re.IGNORECASE)
    # Among equals the first wins, since commas also turn up inside cells.
    return declared[1] if declared else max("\t;,|", key=fit)


def _top_rows(path: Path, encoding: str, separator: str) -> Rows:
    """Enough filled rows to find the header, and to see how the numbers are written."""
    top = {}
    with _open(path, encoding) as file:
        for line, cells in _records(file, separator):
            check_limits(path, {"columns": len(cells)})
            if any(map(str.strip, cells)):
                top[line] = list(map(str.strip, cells))
            if len(top) > TOP_ROWS + 3000 // max(len(cells), 10):
                break
    return top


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
