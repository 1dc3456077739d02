"""Writes tables as CSV and xlsx files that are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from itertools import chain
from math import isfinite
from pathlib import Path

import pandas as pd

from selflabel.errors import InputError
from selflabel.io.numerals import PLAIN

XLSX_ROWS, XLSX_COLUMNS, XLSX_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's own limits

# Text that only looks guarded gets a guard too, or reading would take off its own apostrophe.
_FORMULA = re.compile(rf"'*+(?!{PLAIN.pattern}\Z)(\s*[=+\-@]|[\t\r])")


def guarded(text: str) -> str:
    """`=1+1` becomes `'=1+1`. Other text, and plain numbers such as `-1`, stay as they are."""
    return f"'{text}" if not text[:1].isalnum() and _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """Undo `guarded`. An apostrophe that guards nothing, as in `'s-Hertogenbosch`, stays."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def write_csv(frame: pd.DataFrame, path: str | Path) -> None:
    """UTF-8, without the index. Text that would run as a formula gets a leading apostrophe."""
    frame = _with_text(frame, guarded)
    texts = (cells.unique() for _, cells in frame.select_dtypes(exclude="number").items())
    text = "".join(map(str, chain(frame.columns, *texts)))
    frame.to_csv(
        path,
        index=False,
        # Python quotes a carriage return in a cell only if lines end with one.
        lineterminator="\r\n" if "\r" in text else "\n",
        # Without a byte-order mark, spreadsheets garble accents.
        encoding="utf-8" if text.isascii() else "utf-8-sig",
    )


def read_csv(path: str | Path, text_columns: Collection[str] = ()) -> pd.DataFrame:
    """Read what `write_csv` wrote. `text_columns` stay text, with "" for an empty cell."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        header = next(csv.reader(file), [])
    frame = pd.read_csv(
        path,
        converters={guarded(name): str for name in text_columns},
        keep_default_na=False,
        na_values={name: [""] for name in header if unguarded(name) not in text_columns},
        float_precision="round_trip",
        skip_blank_lines=False,
        low_memory=False,
    )
    return _with_text(frame, unguarded)


def _with_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    def changed(value: object) -> object:
        return change(value) if isinstance(value, str) else value

    frame = frame.rename(columns=changed)
    for place, kind in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            frame.isetitem(place, frame.iloc[:, place].map(changed))
    return frame


def write_xlsx(frame: pd.DataFrame, path: str | Path, choices: Sequence[str] = ()) -> None:
    """Text stays text, and so does what people type under `id` and `label`, such as `007`.

    The cells under `label` offer `choices` in a drop-down list, and accept any other class too.
    """
    import xlsxwriter  # The studies' jobs write only CSV.

    if len(frame) > XLSX_ROWS or frame.shape[1] > XLSX_COLUMNS:
        raise InputError(f"{path}: a workbook cannot hold so large a table. Use a CSV file.")
    with xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # Equal tables, equal files.
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold, text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        styles = [text if name in ("id", "label") else None for name in frame]
        for column, (name, cells) in enumerate(frame.head(1000).items()):
            longest = max(len(str(cell)) for cell in [name, *cells])
            sheet.set_column(column, column, min(max(longest + 2, 14), 60), styles[column])
            sheet.write_string(0, column, _cell_text(name), bold)
        for row, cells in enumerate(frame.itertuples(index=False, name=None), start=1):
            for column, (cell, style) in enumerate(zip(cells, styles, strict=True)):
                if not style and isinstance(cell, int | float) and isfinite(cell):
                    sheet.write(row, column, cell)
                elif pd.isna(cell) or cell == "":
                    sheet.write_blank(row, column, None, style)
                else:
                    sheet.write_string(row, column, _cell_text(cell), style)
        # On a sheet of their own, since a list in the rule holds only 255 characters.
        if len(choices) and "label" in frame:
            classes = workbook.add_worksheet("classes")
            classes.hide()
            for row, choice in enumerate(choices):
                classes.write_string(row, 0, _cell_text(choice))
            source, column = f"=classes!$A$1:$A${len(choices)}", list(frame).index("label")
            rule = {"validate": "list", "source": source, "show_error": False}
            sheet.data_validation(1, column, max(len(frame), 1), column, rule)


def _cell_text(cell: object) -> str:
    text = str(cell)
    if text.endswith("</r>"):  # XlsxWriter would take <r>…</r> for its own markup.
        text += " "
    return text if len(text) <= XLSX_CHARACTERS else text[: XLSX_CHARACTERS - 1] + "…"
