"""Reads the labels that someone typed into a sheet, or exported from another program."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import ROUND_DOWN, Context
from functools import cached_property
from pathlib import Path

import pandas as pd

from selflabel.io.numerals import PLAIN, as_text
from selflabel.io.spelling import class_key, folded, listed, without_placeholders
from selflabel.io.spreadsheets import unguarded
from selflabel.io.table_files import read_sheet
from selflabel.io.table_layout import Sheet

_EXTRAS = ("given", "guess", "confidence", "row_checksum")
_EXTENSION = re.compile(r"\.[a-z]\w{1,4}$")
_SPREADSHEET_DIGITS = Context(prec=15, rounding=ROUND_DOWN, traps=[], Emax=999, Emin=-999)


def read_label_file(
    path: str | Path,
    ids: Sequence[str],
    id_column: str | None = None,
    label_column: str = "label",
    encoding: str | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """The filled-in rows, and notes for the user.

    The columns are `line`, `id` (as `ids` spells it), `label`, and whichever of `given`, `guess`,
    `confidence` and `row_checksum` the file has. Beside a checksum, an id is left as it is.
    """
    expected = [id_column or "id", label_column, "id", "label", *_EXTRAS]
    sheet = read_sheet(Path(path), expected, lambda name: True, encoding)
    cure = (
        f"Set id_column= to the column of ids such as {listed(ids[:1])}, and label_column= to the "
        "labels. If your spreadsheet shows both in one cell, fill in to_label.xlsx instead."
    )

    def place_of(own: str, usual: str) -> int:
        """Our own sheets have the usual names, whatever the user's table calls its columns."""
        is_ours = sheet.find(own) is None and sheet.find(usual) is not None
        return sheet.require(usual if is_ours else own, cure)

    id_at, label_at = place_of(id_column or "id", "id"), place_of(label_column, "label")
    extras = {name: place for name in _EXTRAS if (place := sheet.find(name)) is not None}
    extras = {name: place for name, place in extras.items() if place not in (id_at, label_at)}
    typed = sheet.text(label_at)
    # A person who types -1 means a class. A program that lists every item, mostly as -1, does not.
    exported = len(ids) == len(typed) < 2 * typed.count("-1") and not extras
    labels, notes = without_placeholders(typed, exported)
    if sheet.find("label") not in (None, label_at):
        notes.append(f'The labels are those under "{label_column}", not those under "label".')
    finder = _IdFinder(sheet, id_at, ids)
    unnamed = [as_text(sheet.rows[n]) for n in sheet.rows if n > label_at and not sheet.names[n]]
    further = {name: list(map(unguarded, as_text(sheet.rows[n]))) for name, n in extras.items()}
    checksums = further.get("row_checksum")

    rows, found = [], []
    first: dict[str, int] = {}
    for row, (cell, label) in enumerate(zip(finder.typed, labels, strict=True)):
        if label:
            rows.append(row)
            found.append(cell if checksums else finder.match(row))
            earlier = first.setdefault(cell + checksums[row] if checksums else found[-1], row)
            if earlier != row and class_key(labels[earlier]) != class_key(label):
                problem = f'"{cell}" already has the label "{labels[earlier]}" on line'
                raise sheet.error(row, id_at, f"{problem} {sheet.rows.index[earlier]}. Keep one.")
        elif finder.holds_more(cell):
            problem = f'"{cell}" holds an id and more. Put the label in the column "label".'
            raise sheet.error(row, id_at, problem)
        elif cell and (stray := [column[row] for column in unnamed if column[row]]):
            problem = f'"{stray[0]}" is in a column without a name. Move it here if it is a label'
            raise sheet.error(row, label_at, f"{problem}, or else name its column.")
    frame = pd.DataFrame({"label": labels, **further}, dtype="str").iloc[rows]
    frame.insert(0, "id", pd.array(found, "str"))
    frame.insert(0, "line", sheet.rows.index[rows].to_numpy(int))
    notes = [*sheet.notes, *notes, finder.note]
    return frame.reset_index(drop=True), [f"{sheet.path.name}: {note}" for note in notes if note]


class _IdFinder:
    """Finds the item that a cell means, after a spreadsheet, a typist or a program handled it."""

    def __init__(self, sheet: Sheet, column: int, ids: Sequence[str]) -> None:
        self.sheet, self.column, self.ids, self.known = sheet, column, ids, set(ids)
        self.typed, self.stored = sheet.text(column), sheet.rows[column].tolist()
        self.note = ""

    @cached_property
    def alike(self) -> dict[str, list[str]]:
        return _index((_loose(name), name) for name in map(str, self.ids))

    @cached_property
    def shortened(self) -> dict[str, list[str]]:
        """The ids under each form that lacks some folders or the extension."""
        tails = ((tail, name) for name in map(str, self.ids) for tail in _tails(name))
        forms = ((form, name) for tail, name in tails for form in {tail, _EXTENSION.sub("", tail)})
        return _index((_loose(form), name) for form, name in forms)

    @cached_property
    def intact(self) -> bool:
        """One surviving 007 shows that no spreadsheet has turned this file's ids into numbers."""
        numbers = filter(_is_number, self.known.intersection(self.typed))
        return not self.sheet.separator or any(_loose(n) != n.replace(",", ".") for n in numbers)

    def match(self, row: int) -> str:
        cell, stored = self.typed[row], self.stored[row]
        if not self.sheet.separator and stored in self.known:
            return stored  # Our workbooks hold no guards, so an apostrophe may be the id's own.
        trusted = not _is_number(cell) or (self.intact and isinstance(stored, str))
        if trusted and cell in self.known:
            return cell
        found = self.alike.get(_loose(cell)) or self._by_file_name(row)
        if len(found) == 1:
            return found[0]
        if not cell:
            problem = "a label without an id. Fill in the id, or empty the label."
        elif found:
            problem = f'"{cell}" could be any of the ids {listed(found)}. Write the id in full; '
            problem += "to_label.xlsx keeps ids as they are."
        else:
            problem = f'"{cell}" is not among the ids of the data ({listed(self.ids, most=2)}). '
            problem += "Correct it or delete the row, or name another column with id_column=."
        raise self.sheet.error(row, self.column, problem)

    def _by_file_name(self, row: int) -> list[str]:
        """The ids that the cell names with more folders in front, fewer, or no extension."""
        found: list[str] = []
        for dropped, tail in enumerate(_tails(self.typed[row])):
            fits = self.shortened.get(_loose(tail), [])
            # Other folders in front, as in dogs/1.png for cats/1.png, mean another file.
            found = found or [n for n in fits if not dropped or len(_tails(n)) == len(_tails(tail))]
        name = _tails(found[0])[-1] if len(found) == 1 else ""
        if extension := _EXTENSION.search(name):
            # In an export that names the file elsewhere in the row, "id" may merely count the rows.
            cells = map(folded, as_text(self.sheet.rows.iloc[row]))
            if any(cell.endswith(extension[0]) and not cell.endswith(name) for cell in cells):
                return []
        self.note = f'Ids were matched by name, such as "{self.typed[row]}" to {listed(found)}.'
        return found

    def holds_more(self, cell: str) -> bool:
        """As in `17;oak` or `17 oak`, where a label was typed after the wrong separator."""
        if cell in self.known or _loose(cell) in self.alike:
            return False
        starts = (cell[: gap.start()] for gap in re.finditer(r"[\s,;|]", cell))
        return any(_loose(start) in self.alike for start in starts)


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for key, name in pairs:
        index[key].append(name)
    return index


def _is_number(name: str) -> bool:
    return bool(PLAIN.fullmatch(name.replace(",", ".")))


def _tails(name: str) -> list[str]:
    parts = folded(name).replace("\\", "/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _loose(name: str) -> str:
    """What is left of an id in any letter case, and after a spreadsheet took it for a number."""
    name = folded(name).replace("\\", "/")
    if _is_number(name):
        return f"{_SPREADSHEET_DIGITS.create_decimal(name.replace(',', '.')).normalize():f}"
    return name
