"""Reads a user's table as a Dataset."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.io.sheet import Sheet, listed, read_sheet
from selflabel.io.spelling import folded, unify_labels
from selflabel.io.table_features import Feature, make_features

SHORTEST_COUNTER = 20  # Fewer measurements may rise in steps of one by chance.

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?")  # The latter is pandas's name for a saved index.


def read_table(
    path: str | Path,
    label_column: str = "label",
    id_column: str | None = None,
    group_column: str | None = None,
    views: Sequence[str] | None = None,
) -> Dataset:
    """One item for each row. `views` holds a pattern of column names for each view."""
    expected = [name for name in (label_column, id_column or "id", group_column) if name]
    sheet = read_sheet(Path(path), expected)
    if not sheet.lines:
        raise InputError(f"{path}: no rows under the header. Add one row for each item.")
    id_at = _place(sheet, "id_column", id_column or "id", optional=id_column is None)
    label_at = _place(sheet, "label_column", label_column, optional=label_column == "label")
    group_at = _place(sheet, "group_column", group_column) if group_column else None
    if id_at is not None:
        sheet = _one_row_per_id(sheet, id_at)

    count = len(sheet.lines)
    ids = [str(row + 1) for row in range(count)] if id_at is None else sheet.text(id_at)
    labels = [""] * count if label_at is None else unify_labels(sheet.text(label_at))
    groups = ids if group_at is None else _groups(sheet.text(group_at), ids)

    others = [
        place for place in range(len(sheet.names)) if place not in (id_at, label_at, group_at)
    ]
    unnamed = [place for place in others if _UNNAMED.fullmatch(sheet.names[place])]
    view_columns = _view_columns(sheet, sorted(set(others) - set(unnamed)), views)
    features, feature_notes = make_features(sheet, sorted(set().union(*view_columns.values())))
    view_features = _view_features(sheet, view_columns, features)
    X = np.stack([feature.values for feature in features], axis=1, dtype=np.float64)

    notes = [*sheet.notes, *feature_notes]
    if label_at is None:
        notes.append('No column is called "label", so no row has one. label_column= names another.')
    if id_at is None:
        notes.append(
            f'No column is called "id", so the items are numbered: id 1 is line {sheet.lines[0]} '
            f"of the file, and id {count} is line {sheet.lines[-1]}. id_column= names another."
        )
    if counters := [one.name for one in features if _counts_up(one.values)]:
        notes.append(
            f"Learned from, though they only count the rows: {listed(counters)}. "
            "Name such a column with id_column=, or leave it out with views=."
        )
    if dropped := [place + 1 for place in unnamed if any(sheet.columns[place])]:
        notes.append(f"Left out, because they have no name: columns {listed(dropped)}.")
    if repeats := count - len({row.tobytes() for row in X}):
        notes.append(f"Rows with the same features as an earlier row were kept: {repeats:,}.")
    return Dataset(
        ids=np.array(ids),
        X=X,
        columns=_distinct([feature.name for feature in features]),
        views=view_features,
        labels=np.array(labels),
        groups=np.array(groups),
        notes=tuple(notes),
    )


def _place(sheet: Sheet, setting: str, name: str, optional: bool = False) -> int | None:
    return sheet.find(name) if optional else sheet.require(name, f"Set {setting}= to one of them.")


def _counts_up(values: np.ndarray) -> bool:
    """In a table sorted by class, a running number gives the class away."""
    return len(values) >= SHORTEST_COUNTER and bool((np.diff(values) == 1).all())


def _one_row_per_id(sheet: Sheet, id_at: int) -> Sheet:
    """Drop exact copies of a row; refuse an id that is empty or names two different rows."""
    first_row: dict[str, int] = {}
    copies = []
    for row, name in enumerate(sheet.text(id_at)):
        if not name:
            raise sheet.error(row, id_at, "the id is empty. Give the row an id, or delete it.")
        first = first_row.setdefault(name, row)
        if first == row:
            continue
        if any(column[first] != column[row] for column in sheet.columns):
            raise sheet.error(
                row,
                id_at,
                f'"{name}" is also the id on line {sheet.lines[first]}. Give each row its own '
                "id, or rename the column and set group_column= to it.",
            )
        copies.append(sheet.lines[row])
    if not copies:
        return sheet
    return replace(
        sheet,
        columns=[tuple(column[row] for row in first_row.values()) for column in sheet.columns],
        lines=[sheet.lines[row] for row in first_row.values()],
        notes=[*sheet.notes, f"Left out as exact copies, id included: lines {listed(copies)}."],
    )


def _groups(cells: list[str], ids: list[str]) -> list[str]:
    """A row without a group stands alone."""
    return [group or f"(only {name})" for group, name in zip(unify_labels(cells), ids, strict=True)]


def _view_columns(
    sheet: Sheet, columns: list[int], patterns: Sequence[str] | None
) -> dict[str, set[int]]:
    if not patterns:
        return {"all": set(columns)}
    names = {column: folded(sheet.names[column]) for column in columns}
    views = {}
    for pattern in patterns:
        # Brackets may be meant literally, as in "width [cm]".
        glob = folded(pattern)
        views[pattern] = {
            column
            for column, name in names.items()
            if fnmatchcase(name, glob) or fnmatchcase(name, glob.replace("[", "[[]"))
        }
        if not views[pattern]:
            choice = listed([sheet.names[column] for column in columns])
            raise InputError(
                f'{sheet.path}: the view "{pattern}" matches none of the columns {choice}. '
                "Correct views=; * stands for any text."
            )
    return views


def _view_features(
    sheet: Sheet, view_columns: dict[str, set[int]], features: list[Feature]
) -> dict[str, list[int]]:
    views = {}
    for name, columns in view_columns.items():
        views[name] = [place for place, one in enumerate(features) if one.column in columns]
        if not views[name]:
            raise InputError(
                f'{sheet.path}: nothing to learn from in the view "{name}". Beside the id and '
                "label it needs a named column of numbers or categories that vary; the columns "
                f"found are {listed(sheet.names)}."
            )
    return views


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
