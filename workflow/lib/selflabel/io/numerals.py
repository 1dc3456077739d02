"""What a number looks like, as any country writes it, and which columns hold numbers."""

import re
from collections import Counter
from collections.abc import Iterable
from math import nan

import numpy as np
import pandas as pd

from selflabel.io.spelling import PLACEHOLDERS

MAX_MAGNITUDE = 1e100  # Squares of larger numbers overflow on the way to a distance.
MISSING = {word.lower() for word in PLACEHOLDERS} | {"", "none", "--", "---"}
PLAIN = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")

_SAME_SIGNS = str.maketrans(
    "−–－．，\u00a0\u202f\u2009’'０１２３４５６７８９", "---.,     0123456789"
)
_SYMBOLS = "%$€£¥₹"
_UNIT = re.compile(rf"\s*([{_SYMBOLS}]\s*|(?<=\d) ?(?:[^\W\d_]|°)[^\s\d]{{0,7}}(?:(?<=m)[23])?$)")
_THOUSANDS = re.compile(r"[+-]?[1-9](\d{0,2}( \d{3})+|\d?( \d\d)+ \d{3})")  # 12,34,567 in India


class BadCell(ValueError):
    def __init__(self, row: int, problem: str) -> None:
        self.row, self.problem = row, problem


def as_text(cells: pd.Series) -> list[str]:
    """Cells of any type as a person would type them: without outer spaces, and "" if empty."""
    values = cells.to_numpy(dtype=object, na_value="").tolist()
    return [cell.strip() if type(cell) is str else _typed(cell) for cell in values]


def distinct_texts(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's place in a list of texts, so that work is done once for equal cells."""
    places, values = cells.factorize(use_na_sentinel=False)
    return places, as_text(pd.Series(values))


def _typed(cell: object) -> str:
    return str(cell).upper() if isinstance(cell, bool) else str(cell).removesuffix(".0")


def read_numeral(cell: str) -> tuple[dict[str, float], str]:
    """The cell's value under each decimal mark that fits it, and its unit."""
    cell = cell.translate(_SAME_SIGNS) if len(cell) < 100 else ""
    if cell.startswith("(") and cell.endswith(")"):  # An accountant's minus.
        cell = f"-{cell[1:-1]}"
    before, unit, after = [*_UNIT.split(cell, maxsplit=1), "", ""][:3]
    values, unit = {}, unit.strip()
    for mark, other in (".,", ",."):
        whole, point, rest = (before + after).partition(mark)
        if _THOUSANDS.fullmatch(spaced := whole.replace(other, " ")):
            whole = spaced.replace(" ", "")
        digits = (f"{whole}.{rest}" if point else whole) + ("e-2" if unit == "%" else "")
        if other not in whole and PLAIN.fullmatch(digits):
            values[mark] = float(digits)
    return values, unit


def is_number(cell: str) -> bool:
    values, unit = read_numeral(cell)
    return bool(values) and unit in _SYMBOLS


def is_quantity(cell: str) -> bool:
    """A number, also with any unit or as a limit: 5, 4.6 cm or <0.5."""
    return bool(read_numeral(cell.lstrip("<>≤≥=~ "))[0])


def proven_mark(cells: Iterable[object]) -> str:
    """The decimal mark that cells such as 0,5 show to be in use; "" for neither or both."""
    readings = (read_numeral(cell)[0] for cell in set(cells) if isinstance(cell, str))
    marks = {min(values) for values in readings if len(values) == 1}
    return marks.pop() if len(marks) == 1 else ""


def holds_numbers(column: pd.Series) -> bool:
    """Whether half of the filled cells are numbers, or are plainly meant as measurements."""
    if column.dtype.kind in "fiu":
        return True
    column = column[~column.isin([*PLACEHOLDERS, nan])]
    sample = as_text(column.iloc[:: len(column) // 1000 + 1])
    cells = Counter(cell for cell in sample if cell.lower() not in MISSING)
    units = {cell: numeral[1] for cell in cells if (numeral := read_numeral(cell))[0]}
    any_number, varied = any(unit in _SYMBOLS for unit in units.values()), len(cells) > 30
    one_unit = len(units) == len(cells) and len(set(units.values())) == 1

    def is_measurement(cell: str) -> bool:
        if (unit := units.get(cell)) is not None:  # "4.6 cm" is one, but "1st" and "2nd" are not.
            return unit in _SYMBOLS or one_unit or "." in cell or varied and " " in cell
        parts = re.split(r"[,;\s]+", cell[:200].strip("[]() "))[:5]
        vector = len(parts) > 1 and all(map(PLAIN.fullmatch, parts)) and re.search(r"[.\[]", cell)
        return bool(vector) or any_number and is_quantity(cell)

    return 2 * sum(cells[cell] for cell in filter(is_measurement, cells)) >= cells.total()


def read_numbers(column: pd.Series, mark: str = "", separator: str = ",") -> np.ndarray:
    """Floats, with NaN where missing. `mark` is the decimal mark of the table's other columns."""
    if column.dtype.kind in "fiub":
        values = column.to_numpy(dtype=float, na_value=nan)
    else:
        cells = column.to_numpy(dtype=object, na_value=nan)
        typed = np.array([type(cell) not in (float, int) for cell in cells], dtype=bool)
        values = np.where(typed, nan, cells).astype(float)
        rows = np.flatnonzero(typed)
        codes, texts = distinct_texts(column.iloc[rows])
        try:
            values[rows] = np.array(_read_texts(texts, mark, separator))[codes]
        except BadCell as bad:
            problem = f'"{texts[bad.row][:40]}" {bad.problem}'
            raise BadCell(rows[codes == bad.row][0], problem) from None
    if (huge := np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)).size:
        raise BadCell(huge[0], f"{values[huge[0]]} is too large. Empty or correct the cell.")
    return values


def _read_texts(texts: list[str], mark: str, separator: str) -> list[float]:
    """Reads all texts with both decimal marks, and drops a mark once a text rules it out."""
    readings: dict[str, list[float]] = {".": [], ",": []}
    units: set[str] = set()
    doubtful, filled = [], 0  # Is 1.234 about one, or about a thousand?
    for place, text in enumerate(texts):
        values, unit = dict.fromkeys(".,", nan), ""
        if text.lower() not in MISSING:
            values, unit = read_numeral(text)
            filled += 1
            if any(values.values()):  # 0 needs no unit.
                units.add(unit)
            if len(set(values.values())) > 1:
                doubtful.append(place)
        if not values:
            cure = "Write one number in each cell, or leave it empty if the value is missing."
            raise BadCell(place, f"is not a number. {cure}")
        readings = {key: found for key, found in readings.items() if key in values}
        # People leave out a currency sign, but 12% beside 13 has no sure meaning.
        if not readings or len(units) > 1 and "".join(units) not in set(_SYMBOLS) - {"%"}:
            problem = "is written unlike the numbers above it. Use one decimal mark and one unit."
            raise BadCell(place, problem)
        for key, found in readings.items():
            found.append(values[key])
    if len(readings) == 1 or not doubtful:
        return readings[max(readings)]
    # If every cell is in doubt, a wrong reading would merely change the column's scale.
    seen = "." if "." in texts[doubtful[0]] else ","
    usual = separator == {".": ",", ",": ";"}[seen]
    throughout = len(doubtful) == filled
    is_decimal_mark = (usual or throughout) if seen == "." else (usual and throughout)
    if mark or is_decimal_mark:
        return readings[mark or seen]
    cure = "Remove thousands separators, or save the table as xlsx."
    raise BadCell(doubtful[0], f"could hold decimals or thousands. {cure}")
