"""A file's table, its limits, and which of its rows are titles, headers, items and remarks."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import median_low

import numpy as np
import pandas as pd

from selflabel.errors import InputError
from selflabel.io.numerals import MISSING, as_text, is_number, is_quantity
from selflabel.io.spelling import folded, listed
from selflabel.io.spreadsheets import unguarded

LIMITS = {"bytes": 2 * 10**9, "rows": 2 * 10**6, "columns": 10**4, "cells": 10**8}
LIMITS |= {"cells in a workbook": 2 * 10**7, "bytes when unpacked": 10**9}
MAX_NAME_LENGTH = 500
TOP_ROWS = 60  # How far down the header is looked for.
_SUMMARY = re.compile(
    r"(grand )?totals?|totale|totaal|sum|summe|summa|suma|somme|gesamt|итого|合计|合計|합계|count"
    r"|average|avg|mean|median|mittelwert|moyenne|promedio|平均|sd|std|stdev|m(in|ax)(imum)?"
)

Rows = dict[int, list[str]]  # the cells on each line
IsText = Callable[[str], bool]  # whether the column of this name stays as typed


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
            places = places[np.asarray(same)]
            if not places.size:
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


def check_limits(path: Path, counts: dict[str, int]) -> None:
    for unit, count in counts.items():
        if count > LIMITS[unit]:
            raise InputError(f"{path}: more than {LIMITS[unit]:,} {unit}. Use a part of the table.")


def check_size(path: Path, rows: int, columns: int, cells: str = "cells") -> None:
    check_limits(path, {"rows": rows, "columns": columns, cells: rows * columns})


def count_expected(cells: Iterable[str], expected: list[str]) -> int:
    names = {folded(cell) for cell in set(cells) if len(cell) <= MAX_NAME_LENGTH}
    return len(names & set(map(folded, expected)))


def find_header(path: Path, top: Rows, expected: list[str]) -> tuple[int, list[str], list[str]]:
    """The header's line, its names, and a note on the lines above it."""
    if not top:
        raise InputError(f"{path}: the file is empty. It needs a header and one row for each item.")
    lines, rows = list(top)[:TOP_ROWS], list(top.values())[:TOP_ROWS]
    at = _header_place(rows, expected)
    header, below = rows[at], rows[at + 1 :]
    if below and not count_expected(header, expected) and _is_data(header, below[0]):
        raise InputError(
            f"{path}, line {lines[at]}: numbers stand where the column names should. "
            'Add a header row; if this is one, add a column called "id".'
        )
    notes = [f"Passed over as titles: lines {listed(lines[:at])}."] if at else []
    return lines[at], [unguarded(" ".join(name.split())) for name in header], notes


def _header_place(rows: list[list[str]], expected: list[str]) -> int:
    """The row with the most expected names, or else the first of the usual width."""
    widths = [len(row) - row.count("") for row in rows]
    found = [count_expected(row, expected) for row in rows]
    best, least = found.index(max(found)), min(2, max(widths))
    # One expected name could be a title or a value, unless its row is the first so wide.
    if found[best] > 1 or (found[best] and widths[best] > max([least - 1, *widths[:best]])):
        return best
    usual = max(median_low(widths), least)
    for place, (row, width) in enumerate(zip(rows, widths, strict=True)):
        if width > 1 and not row[0]:  # An index column has no name.
            width += 1
        if width >= usual and not row[0].startswith("# "):
            return place
    return 0


def _is_data(header: list[str], below: list[str]) -> bool:
    """Whether it has numbers wherever the row below has. But 0, 1, 2 and years are names."""
    names = [name for name, cell in zip(header, below, strict=False) if name and is_number(cell)]
    steps = {int(b) - int(a) for a, b in pairwise(names)} if "".join(names).isdecimal() else None
    return bool(names) and all(map(is_number, names)) and steps != {1}


def further_headers(sheet: Sheet, label_at: int | None) -> list[int]:
    """The first rows, such as units or a survey's questions, if no cell is like those below."""
    unlike: list[list[bool]] = [[], [], []]
    for _, column in sheet.rows.iloc[:200, :50].items():
        cells = as_text(column)
        below = [cell for cell in cells[3:] if cell.lower() not in MISSING]
        numbers = all(map(is_quantity, below[:10]))
        if below and (numbers or 4 * len(set(below)) <= len(below)):  # or a few categories
            for row, cell in enumerate(cells[:3]):
                if cell.lower() not in MISSING:
                    unlike[row].append(not is_quantity(cell) if numbers else cell not in below)
    lines = []
    for row, line in enumerate(sheet.rows.index[:3]):
        if len(unlike[row]) < 2 or not all(unlike[row]) or _has_known_label(sheet, label_at, row):
            break
        lines.append(line)
    return lines


def remarks(sheet: Sheet, label_at: int | None) -> set[int]:
    """Comment lines, and the remarks and totals under the table."""
    rows, wide = sheet.rows, sum(map(bool, sheet.names)) > 2
    lone = sheet.lines_with(dict.fromkeys(rows.columns[1:], "")) if wide else []
    lines = {line for line, cell in rows[0].loc[lone].items() if str(cell).startswith("# ")}
    for row in range(len(rows) - 1, 0, -1):
        if not _is_remark(rows, row, wide) or _has_known_label(sheet, label_at, row):
            break
        lines.add(rows.index[row])
    return lines


def _is_remark(rows: pd.DataFrame, row: int, wide: bool) -> bool:
    """A word such as "Total" before numbers, or a lone phrase or rule in a `wide` table."""
    filled = [(place, cell) for place, cell in enumerate(as_text(rows.iloc[row])) if cell]
    if not filled:
        return False
    (place, first), *rest = filled
    if rest:
        return (
            _SUMMARY.fullmatch(first.lower().rstrip(":.")) is not None
            and all(is_quantity(cell) or cell.lower() in MISSING for _, cell in rest)
            and (rows[place] == first).sum() < 2
        )
    above = as_text(rows.iloc[row - 1])
    items_are_phrases = sum(map(bool, above)) > 1 and " " in above[place]
    return wide and ((" " in first and not items_are_phrases) or not re.search(r"\w", first))


def _has_known_label(sheet: Sheet, label_at: int | None, row: int) -> bool:
    """A row of a class that other rows have too is an item, whatever it looks like."""
    if label_at is None or as_text(sheet.rows[label_at].iloc[[row]])[0].lower() in MISSING:
        return False
    return (sheet.rows[label_at] == sheet.rows[label_at].iloc[row]).sum() > 1
