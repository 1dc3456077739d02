"""Turns a table's columns into finite numeric features, and says what it did to them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from selflabel.errors import InputError
from selflabel.io.cells import unguarded
from selflabel.io.number_columns import read_number_columns
from selflabel.io.sheet import Sheet, listed
from selflabel.io.spelling import unify_labels

MAX_CATEGORIES = 30
MAX_VALUES = 50_000_000

_FILLED = "Empty cells got the median of their column in"
_CONSTANT = "Left out, because they are empty or the same in every row"
_TICKS = "One value beside empty cells became 1 for filled and 0 for empty in"
_CATEGORIES = f"Text became a 0/1 feature for each repeated value (at most {MAX_CATEGORIES}) in"
_FREE_TEXT = "Left out, because their text hardly repeats"


class Feature(NamedTuple):
    column: int
    name: str
    values: np.ndarray


def make_features(sheet: Sheet, columns: Sequence[int]) -> tuple[list[Feature], list[str]]:
    """The features that these columns give, and notes for the user."""
    numbers = read_number_columns(sheet, columns)
    features: list[Feature] = []
    treated: defaultdict[str, list[str]] = defaultdict(list)
    for column in columns:
        if column in numbers:
            by_suffix, treatment = _from_numbers(numbers[column])
        else:
            by_suffix, treatment = _from_text(sheet.columns[column])
        name = sheet.names[column]
        treated[treatment].append(name)
        features += [Feature(column, name + end, values) for end, values in by_suffix.items()]
        if len(features) * len(sheet.lines) > MAX_VALUES:
            raise InputError(
                f"{sheet.path}: with its text columns the table grows past {MAX_VALUES:,} values. "
                "Choose fewer columns with views=, or use fewer rows."
            )
    notes = [f"{treatment}: {listed(names)}." for treatment, names in treated.items() if treatment]
    return features, notes


def _from_numbers(values: np.ndarray) -> tuple[dict[str, np.ndarray], str]:
    missing = np.isnan(values)
    present = values[~missing]
    if not present.size or present.min() == present.max():
        # A column of ticks, 1 or nothing, would be constant once filled with its median.
        if present.size and missing.any():
            return {"": (~missing).astype(float)}, _TICKS
        return {}, _CONSTANT
    if missing.any():
        return {"": np.where(missing, np.median(present), values)}, _FILLED
    return {"": values}, ""


def _from_text(cells: Sequence[str]) -> tuple[dict[str, np.ndarray], str]:
    cells = unify_labels(cells)
    counts = Counter(cells)
    if len(counts) == 1:
        return {}, _CONSTANT
    del counts[""]
    common = [value for value, count in counts.most_common(MAX_CATEGORIES) if count > 1]
    if not common or len(counts) > max(MAX_CATEGORIES, counts.total() / 2):
        return {}, _FREE_TEXT
    code = {value: place for place, value in enumerate(common)}
    codes = np.array([code.get(cell, -1) for cell in cells])
    return {f"={unguarded(value)}": codes == code[value] for value in common}, _CATEGORIES
