"""Reads a user's table: its ids, labels and groups, and the cells to learn from."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pandas as pd

from selflabel.errors import InputError
from selflabel.io.numerals import (
    MISSING,
    PLAIN,
    BadCell,
    as_text,
    distinct_texts,
    holds_numbers,
    read_numbers,
)
from selflabel.io.spelling import folded, listed, unify_labels, without_placeholders
from selflabel.io.spreadsheets import unguarded
from selflabel.io.table_files import read_sheet
from selflabel.io.table_layout import IsText, Sheet, further_headers, remarks
from selflabel.storage import load_state, save_state

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")  # as pandas saves an index


@dataclass(frozen=True)
class Table:
    """One item for each row."""

    ids: list[str]
    numbered: bool  # The table has no id column, so the ids are "1", "2" and so on.
    labels: list[str]  # as typed, and "" for none
    groups: list[str] | None
    cells: pd.DataFrame  # the other named columns: float64 or text, with NaN for an empty cell
    notes: list[str]  # what was done on reading, in sentences for the user

    def save(self, path: str | Path) -> None:
        """A column of text is stored as its distinct texts, and each cell's place among them."""
        cells = []
        for name, column in self.cells.items():
            values, texts = (column, None) if column.dtype == float else column.factorize()
            cells.append([name, np.asarray(values), None if texts is None else list(texts)])
        save_state(vars(self) | {"cells": cells}, path)

    @classmethod
    def load(cls, path: str | Path) -> "Table":
        state = load_state(path)
        cells = {
            name: values if texts is None else pd.array(texts, "str").take(values, allow_fill=True)
            for name, values, texts in state.pop("cells")
        }
        return cls(**state, cells=pd.DataFrame(cells, range(len(state["ids"])), copy=False))

    def row_checksums(self, rows: Sequence[int] | None = None) -> list[str]:
        """What a row is known by when it has no id. Label files hold these, so they never change.

        Each is the sum of a hash for every filled cell and its column's name.
        """
        cells = self.cells if rows is None else self.cells.iloc[list(rows)]
        sums = np.zeros(len(cells), np.uint64)
        for name, column in cells.items():
            bits = _cell_bits(column)
            mixed = bits ^ np.uint64(_text_bits(f"column {name}"))
            for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # as in SplitMix64
                mixed = (mixed ^ (mixed >> 31)) * np.uint64(factor)
            sums += np.where(bits == 0, 0, mixed ^ (mixed >> 31))
        return [f"x{value >> 8:014x}" for value in sums.tolist()]  # No spreadsheet alters "x…".


def _cell_bits(column: pd.Series) -> np.ndarray:
    """0 for an empty cell. A number gives the same bits whether or not it was read as text."""
    if column.dtype == float:  # About 11 digits count, since programs differ in the last ones.
        values = column.to_numpy() + 0.0  # which turns -0 into 0
        return np.where(np.isnan(values), 0, ((values.view(np.uint64) + 2**15) >> 16) + 1)
    places, texts = distinct_texts(column)
    numbers = _cell_bits(pd.Series([t if PLAIN.fullmatch(t) else None for t in texts], dtype=float))
    return np.where(numbers, numbers, np.fromiter(map(_text_bits, texts), np.uint64))[places]


def _text_bits(text: str) -> int:
    text = text.lower().replace("\r\n", "\n").removesuffix(" 00:00:00")
    return 0 if text in MISSING else int(blake2b(text.encode(), digest_size=8).hexdigest(), 16)


def matches(name: str, pattern: str) -> bool:
    """Whether a column belongs to a view. Brackets may be meant literally, as in "width [cm]"."""
    name, pattern = folded(name), folded(pattern)
    return fnmatchcase(name, pattern) or fnmatchcase(name, pattern.replace("[", "[[]"))


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with "a (2)" for the second "a"."""
    taken: dict[str, None] = {}
    for name in names:
        free, count = name, 1
        while free in taken:
            count += 1
            free = f"{name} ({count})"
        taken[free] = None
    return list(taken)


def read_table(
    path: str | Path,
    label_column: str = "label",
    id_column: str | None = None,
    group_column: str | None = None,
    views: Sequence[str] | None = None,
    text_columns: Collection[str] | None = None,
    encoding: str | None = None,
    number_columns: Collection[str] | None = None,
) -> Table:
    """Columns outside `views` stay text. If `number_columns` is given, all others stay text."""
    expected = [name for name in (label_column, id_column or "id", group_column) if name]
    texts = {folded(name) for name in [*expected, *(text_columns or ())]}
    numbers = {folded(name) for name in number_columns or ()}

    def is_text(name: str) -> bool:
        if number_columns is not None:
            return folded(name) not in numbers
        return folded(name) in texts or not any(matches(name, view) for view in views or "*")

    sheet = read_sheet(Path(path), expected, is_text, encoding)
    for_model = number_columns is not None  # New rows for a model need neither ids nor labels.

    def place_of(key: str, name: str, required: bool) -> int | None:
        cure = f"Set {key}_column= to one of them."
        return sheet.require(name, cure) if required else sheet.find(name)

    id_at = place_of("id", id_column or "id", bool(id_column) and not for_model)
    label_at = place_of("label", label_column, label_column != "label" and not for_model)
    group_at = place_of("group", group_column, True) if group_column else None
    if sheet.rows.empty:
        raise InputError(f"{path}: no rows under the header. Add one row for each item.")
    sheet = sheet.without(further_headers(sheet, label_at), "further header rows")
    sheet = sheet.without(remarks(sheet, label_at), "remarks or totals")
    ids = list(map(str, range(1, len(sheet.rows) + 1))) if id_at is None else sheet.text(id_at)
    if id_at is not None and len(set(ids) - {""}) < len(ids):
        sheet = sheet.without(_copies(sheet, id_at, ids), "exact copies, id included")
        ids = sheet.text(id_at)

    typed = [""] * len(ids) if label_at is None else sheet.text(label_at)
    labels, notes = without_placeholders(typed, exported=True)
    if label_at is None and not for_model:
        notes.append('No column is called "label", so no row has one. label_column= names another.')
    if id_at is None:
        notes.append(
            f'No column is called "{id_column or "id"}", so the items are numbered: id 1 is line '
            f"{sheet.rows.index[0]} of the file, and id {len(ids)} is line {sheet.rows.index[-1]}. "
            "id_column= names another."
        )
    groups = None
    if group_at is not None:  # A row without a group stands alone.
        pairs = zip(unify_labels(sheet.text(group_at)), ids, strict=True)
        groups = [group or f"(only {name})" for group, name in pairs]

    others = [place for place in sheet.rows if place not in (id_at, label_at, group_at)]
    unnamed = [place for place in others if _UNNAMED.fullmatch(sheet.names[place])]
    if dropped := [place + 1 for place in unnamed if sheet.rows[place].notna().any()]:
        notes.append(f"Left out, because they have no name: columns {listed(dropped)}.")
    named = [place for place in others if place not in unnamed]
    cells = _read_cells(sheet, named, is_text, for_model)
    return Table(ids, id_at is None, labels, groups, cells, [*sheet.notes, *notes])


def _read_cells(sheet: Sheet, places: list[int], is_text: IsText, for_model: bool) -> pd.DataFrame:
    """These columns as numbers or text. All that hold a bad number are named at once."""
    columns, problems = {}, {}
    for name, place in zip(distinct(sheet.names[place] for place in places), places, strict=True):
        column = sheet.rows[place]
        if is_text(sheet.names[place]) or not (for_model or holds_numbers(column)):
            codes, values = distinct_texts(column)
            columns[name] = pd.array([unguarded(text) or None for text in values], "str")[codes]
            continue
        try:
            columns[name] = read_numbers(column, sheet.mark, sheet.separator)
        except BadCell as bad:
            problems[name] = str(sheet.error(bad.row, place, bad.problem))
    if problems:
        last = f"Mend {listed(problems, most=100)}, or leave out what you do not need with views=."
        raise InputError("\n".join([*list(problems.values())[:5], last]))
    return pd.DataFrame(columns, range(len(sheet.rows)), copy=False)


def _copies(sheet: Sheet, id_at: int, ids: list[str]) -> pd.Index:
    """The lines that repeat a row. Refuses an id that is empty or names two different rows."""
    if "" in ids:
        problem = "the id is empty. Give the row an id, or delete it."
        raise sheet.error(ids.index(""), id_at, problem)
    repeated = pd.Index(ids).duplicated()
    first = {ids[row]: row for row in np.flatnonzero(~repeated).tolist()}
    for row in np.flatnonzero(repeated).tolist():
        if as_text(sheet.rows.iloc[row]) != as_text(sheet.rows.iloc[first[ids[row]]]):
            problem = f'"{ids[row]}" is also the id on line {sheet.rows.index[first[ids[row]]]}.'
            cure = "Give each row its own id, or rename the column and set group_column= to it."
            raise sheet.error(row, id_at, f"{problem} {cure}")
    return sheet.rows.index[repeated]
