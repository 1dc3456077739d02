"""Reads the labels that someone typed into a copy of to_label.csv or to_label.xlsx."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import ROUND_DOWN, Context
from pathlib import Path

from selflabel.io.numerals import StoredNumber
from selflabel.io.sheet import listed, read_sheet
from selflabel.io.spelling import folded, unify_labels

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
_SPREADSHEET_DIGITS = Context(prec=15, rounding=ROUND_DOWN)
_USE_XLSX = "Spreadsheets alter ids in CSV files; to_label.xlsx keeps them as they are."


def read_labels(path: str | Path, ids: Sequence[str]) -> dict[str, str]:
    """The label of each filled-in row, under its id as `ids` spells it."""
    sheet = read_sheet(Path(path), expected=("id", "label"))
    cure = (
        'The header must name the columns "id" and "label", as in to_label.csv. '
        "If your spreadsheet shows both in one cell, fill in to_label.xlsx instead."
    )
    id_at, label_at = sheet.require("id", cure), sheet.require("label", cure)
    typed, labels = sheet.text(id_at), unify_labels(sheet.text(label_at))
    if not sheet.separator:  # Our own workbooks hold no guards, so an apostrophe may be the id's.
        known, raw = set(ids), sheet.columns[id_at]
        typed = [cell if cell in known else bare for cell, bare in zip(raw, typed, strict=True)]

    alike = defaultdict(list)
    for name in map(str, ids):
        alike[_loose(name)].append(name)
    # One surviving 007 shows that no spreadsheet has turned this file's ids into numbers.
    intact = not sheet.separator or any(
        _is_fragile(cell) and cell in alike[_loose(cell)] for cell in typed
    )

    named = zip(sheet.names[label_at:], sheet.columns[label_at:], strict=False)
    unnamed = [column for name, column in named if not name]
    rows: dict[str, int] = {}
    for row, cell in enumerate(typed):
        if not labels[row]:
            if not alike.get(_loose(cell)) and _starts_with_id(cell, alike):
                problem = f'"{cell}" holds an id and more. Put the label in the column "label".'
                raise sheet.error(row, id_at, problem)
            if stray := [column[row] for column in unnamed if column[row] and cell]:
                problem = f'"{stray[0]}" is in a column without a name. Move it here if it is a '
                raise sheet.error(row, label_at, problem + "label, or else name its column.")
            continue
        matches = alike[_loose(cell)]
        trusted = not _is_number(cell) or (intact and not isinstance(cell, StoredNumber))
        if trusted:
            matches = [name for name in matches if name.strip() == cell.strip()] or matches
        if len(matches) != 1:
            raise sheet.error(row, id_at, _mismatch(cell, matches, ids))
        first = rows.setdefault(matches[0], row)
        if first != row:
            problem = f'"{cell}" already has a label on line {sheet.lines[first]}. Keep one row.'
            raise sheet.error(row, id_at, problem)
    return {name: labels[row] for name, row in rows.items()}


def _loose(name: str) -> str:
    """What an id still has in common with itself after a spreadsheet or a typist handled it."""
    name = folded(name).replace("\\", "/")
    if _is_number(name):
        return f"{_SPREADSHEET_DIGITS.create_decimal(name.replace(',', '.')).normalize():f}"
    return name


def _starts_with_id(cell: str, alike: Mapping[str, list[str]]) -> bool:
    """As in `17;oak` or `17 oak`, where a label was typed after the wrong separator."""
    return any(alike.get(_loose(cell[: gap.start()])) for gap in re.finditer(r"[\s,;|]+", cell))


def _is_number(name: str) -> bool:
    return bool(_NUMBER.fullmatch(folded(name)))


def _is_fragile(name: str) -> bool:
    """Whether a spreadsheet that took this id for a number would write it differently."""
    return _is_number(name) and _loose(name) != name.replace(",", ".")


def _mismatch(cell: str, matches: list[str], ids: Sequence[str]) -> str:
    if not cell:
        return "a label without an id. Fill in the id, or empty the label."
    if matches:
        return f'"{cell}" could be any of the ids {listed(matches)}. {_USE_XLSX}'
    return (
        f'"{cell}" is not among the ids of the data ({listed(ids, most=2)}). '
        f"Correct the id or delete the row. {_USE_XLSX}"
    )
