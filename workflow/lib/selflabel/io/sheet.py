"""Finds the table in a file: its header, and the rows that are items."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import median_low

from selflabel.errors import InputError
from selflabel.io.cells import unguarded
from selflabel.io.grids import TOP_ROWS, Row, count_expected, read_grid
from selflabel.io.numerals import is_number
from selflabel.io.spelling import folded

MAX_NAME_LENGTH = 500

_TOTAL = re.compile(
    r"(grand )?totals?|totale|totaal|sum|summe|summa|suma|somme|gesamt|итого|合计|合計|합계",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sheet:
    """A table of text, column by column."""

    path: Path
    names: list[str]  # "" where a column has none
    columns: list[tuple[str, ...]]
    lines: list[int]  # where each row stands in the file
    separator: str  # "" in a workbook
    notes: list[str]

    def find(self, name: str) -> int | None:
        """The number of the column with this name, in any letter case."""
        alike = [place for place, own in enumerate(self.names) if folded(own) == folded(name)]
        places = [place for place in alike if self.names[place] == name] or alike
        if len(places) > 1:
            raise InputError(f'{self.path}: {len(places)} columns are called "{name}". Keep one.')
        return places[0] if places else None

    def require(self, name: str, cure: str) -> int:
        place = self.find(name)
        if place is None:
            raise InputError(f'{self.path}: no column "{name}" among {listed(self.names)}. {cure}')
        return place

    def text(self, column: int) -> list[str]:
        """A column of ids, labels or groups, without the apostrophes that guard formulas."""
        for row, cell in enumerate(self.columns[column]):
            if len(cell) > MAX_NAME_LENGTH:
                raise self.error(row, column, f"over {MAX_NAME_LENGTH} characters. Shorten it.")
        return [unguarded(cell) for cell in self.columns[column]]

    def error(self, row: int, column: int, problem: str) -> InputError:
        place = f'{self.path}, line {self.lines[row]}, column "{self.names[column]}"'
        return InputError(f"{place}: {problem}")


def read_sheet(path: Path, expected: Collection[str]) -> Sheet:
    """Read a CSV, TSV or workbook. The header probably holds some of the `expected` names."""
    grid = read_grid(path, expected)
    if not grid.rows:
        raise InputError(f"{path}: the file is empty. It needs a header and one row for each item.")
    start = _header_place(grid.rows[:TOP_ROWS], expected)
    header, below = grid.rows[start], grid.rows[start + 1 :]
    if below and not count_expected(header.cells, expected) and _is_data(header, below[0]):
        raise InputError(
            f"{path}, line {header.line}: numbers stand where the column names should. "
            'Add a header row; if this is one, add a column called "id".'
        )
    rows = _items(header, below)
    _refuse_long_rows(path, header, rows)

    notes = list(grid.notes)
    kept = {row.line for row in rows} | {header.line}
    if passed := [row.line for row in grid.rows if row.line not in kept]:
        notes.append(f"Passed over as titles, remarks or totals: lines {listed(passed)}.")
    if short := [row.line for row in rows if any(header.cells[len(row.cells) :])]:
        notes.append(f"Lines that end early count as empty from there on: {listed(short)}.")
    columns = list(zip_longest(header.cells, *(row.cells for row in rows), fillvalue=""))
    return Sheet(
        path=path,
        names=[unguarded(" ".join(column[0].split())) for column in columns],
        columns=[column[1:] for column in columns],
        lines=[row.line for row in rows],
        separator=grid.separator,
        notes=notes,
    )


def listed(things: Collection[object], most: int = 8) -> str:
    """The first few, for a message."""
    shown = [f'"{thing[:40]}"' if isinstance(thing, str) else str(thing) for thing in things]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _header_place(rows: list[Row], expected: Collection[str]) -> int:
    widths = [_filled(row) for row in rows]
    found = [count_expected(row.cells, expected) for row in rows]
    named = found.index(max(found))
    # One expected name could be a title or a value, unless its row is the first so wide.
    widest_yet = widths[named] > max(widths[:named], default=0)
    if found[named] > 1 or (found[named] and widest_yet and widths[named] >= min(2, max(widths))):
        return named
    usual = max(median_low(widths), min(2, max(widths)))
    for place, row in enumerate(rows):
        over_index = widths[place] > 1 and not row.cells[0]  # An index column has no name.
        if widths[place] + over_index >= usual and not row.cells[0].startswith("# "):
            return place
    return 0


def _is_data(header: Row, first: Row) -> bool:
    """Whether the supposed header has numbers wherever the row below it has."""
    above = [name for name, cell in zip(header.cells, first.cells, strict=False) if is_number(cell)]
    numbers = [name for name in above if name]
    if len(numbers) > 1 and all(name.isdecimal() for name in numbers):
        counting = all(int(b) - int(a) == 1 for a, b in pairwise(numbers))
        if counting:  # Column numbers or years.
            return False
    return bool(numbers) and all(map(is_number, numbers))


def _items(header: Row, rows: list[Row]) -> list[Row]:
    """Leave out repeats of the header, comments, and the remarks and totals under the table."""
    width = _filled(header)
    items = [
        row
        for row in rows
        if row.cells != header.cells
        and not (row.cells[0].startswith("# ") and _filled(row) < min(width, 3) and width > 2)
    ]
    while len(items) > 1 and width > 2 and _is_footer(items[-1], items[-2]):
        items.pop()
    return items


def _is_footer(row: Row, above: Row) -> bool:
    place, first = next((place, cell) for place, cell in enumerate(row.cells) if cell)
    others = [cell for cell in row.cells[place + 1 :] if cell]
    if _TOTAL.fullmatch(first.rstrip(":")) and first not in above.cells:
        return all(map(is_number, others))
    # A lone phrase is a remark, unless the items' own names are phrases too.
    named_alike = _filled(above) > 1 and " " in "".join(above.cells[place : place + 1])
    is_rule = not any(map(str.isalnum, first))
    return not others and (is_rule or " " in first and not named_alike)


def _refuse_long_rows(path: Path, header: Row, rows: list[Row]) -> None:
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise InputError(
                f"{path}, line {row.line}: {len(row.cells)} cells, but the header on line "
                f"{header.line} has {len(header.cells)}. Name every column, and put "
                "quotation marks around cells that hold the separator."
            )
