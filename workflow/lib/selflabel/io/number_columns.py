"""Tells which columns of a table hold numbers, and reads them with the right decimal mark."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from selflabel.io.numerals import StoredNumber, is_missing, is_number, read_numeral
from selflabel.io.sheet import Sheet

MAX_MAGNITUDE = 1e100  # Squares of larger numbers overflow on the way to a distance.

_PLAIN = re.compile(r"[0-9.,eE+\-\n]*")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

# A column's values under each decimal mark that fits all its cells.
Readings = dict[str, np.ndarray]


def read_number_columns(sheet: Sheet, columns: Iterable[int]) -> dict[int, np.ndarray]:
    """The values (NaN where missing) of those `columns` that hold numbers rather than text."""
    readings = {
        column: found
        for column in columns
        if (found := _plain(sheet.columns[column]) or _cell_by_cell(sheet, column))
    }
    proven = {mark for found in readings.values() if len(found) == 1 for mark in found}
    numbers = {column: _choose(sheet, column, found, proven) for column, found in readings.items()}
    for column, values in numbers.items():
        if (huge := np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)).size:
            cell = sheet.columns[column][huge[0]]
            raise sheet.error(huge[0], column, f'"{cell}" is too large. Empty or correct the cell.')
    return numbers


def _plain(cells: Sequence[str]) -> Readings | None:
    """The quick road, for a column of bare numbers with at most one kind of mark."""
    cells = [cell if len(cell) > 4 or not is_missing(cell) else "" for cell in cells]
    text = "\n".join(cells)
    if not _PLAIN.fullmatch(text) or ("." in text and "," in text):
        return None
    mark, other = (",", ".") if "," in text else (".", ",")
    try:
        values = np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
    except ValueError:
        return None
    marked = [mark in cell and not isinstance(cell, StoredNumber) for cell in cells]
    if not all(map(_MAYBE_THOUSANDS.fullmatch, compress(cells, marked))):
        return {mark: values}
    as_thousands = values.copy()
    as_thousands[marked] = np.round(values[marked] * 1000)
    return {mark: values, other: as_thousands}


def _cell_by_cell(sheet: Sheet, column: int) -> Readings | None:
    cells = sheet.columns[column]
    rows = [row for row, cell in enumerate(cells) if not is_missing(cell)]
    sample = [cells[row] for row in rows[:: len(rows) // 1000 + 1]]
    if 2 * sum(map(is_number, sample)) < len(sample):
        return None
    found = {mark: np.full(len(cells), np.nan) for mark in ".,"}
    unit = ""
    for row in rows:
        numeral = read_numeral(cells[row])
        for mark, value in zip(".,", numeral[:2], strict=True):
            if value is None:
                found.pop(mark, None)
            elif mark in found:
                found[mark][row] = value
        unit = unit or numeral.unit
        if not found or numeral.unit not in ("", unit):
            problem = (
                "is written unlike the numbers above it. Use one decimal mark and one unit."
                if is_number(cells[row])
                else "is not a number. Leave the cell empty if the value is missing."
            )
            raise sheet.error(row, column, f'"{cells[row][:40]}" {problem}')
    return found


def _choose(sheet: Sheet, column: int, found: Readings, proven: set[str]) -> np.ndarray:
    """Settle whether 1.234 is about one or about a thousand. `proven`: the other columns' marks."""
    if len(found) == 1:
        return next(iter(found.values()))
    filled = ~np.isnan(found["."])
    doubtful = np.flatnonzero(filled & (found["."] != found[","]))
    if not doubtful.size:
        return found["."]
    if len(proven) == 1:
        return found[min(proven)]
    cell = sheet.columns[column][doubtful[0]]
    # Where every cell has the mark, the wrong reading would merely change the column's scale.
    throughout = doubtful.size == filled.sum()
    if "." in cell and (throughout or sheet.separator == ","):
        return found["."]
    if "," in cell and throughout and sheet.separator == ";":
        return found[","]
    raise sheet.error(
        doubtful[0],
        column,
        f'"{cell}" could hold decimals or thousands. Remove thousands separators, '
        "or save the table as xlsx.",
    )
