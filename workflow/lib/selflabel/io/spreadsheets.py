"""Writes result tables as CSV that is safe to open in a spreadsheet, and reads them back."""

import csv
from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd

from selflabel.io.cells import guarded, unguarded


def write_csv(frame: pd.DataFrame, path: str | Path) -> None:
    """UTF-8, without the index. Text that would run as a formula gets a leading apostrophe."""
    frame = _with_text(frame, guarded)
    text = frame.to_csv(index=False, lineterminator="\n")
    if "\r" in text:  # Python quotes a carriage return in a cell only if lines end with one.
        text = frame.to_csv(index=False, lineterminator="\r\n")
    # Without a byte-order mark, spreadsheets garble accents.
    Path(path).write_text(text, encoding="utf-8" if text.isascii() else "utf-8-sig", newline="")


def read_csv(path: str | Path, text_columns: Collection[str] = ()) -> pd.DataFrame:
    """Read what `write_csv` wrote. `text_columns` stay text, with "" for an empty cell."""
    frame = pd.read_csv(
        path,
        converters={guarded(name): str for name in text_columns},
        keep_default_na=False,
        na_values={name: [""] for name in _header(path) if unguarded(name) not in text_columns},
        float_precision="round_trip",
        skip_blank_lines=False,
        low_memory=False,
    )
    return _with_text(frame, unguarded)


def _header(path: str | Path) -> list[str]:
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return next(csv.reader(file), [])


def _with_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    def changed(value: object) -> object:
        return change(value) if isinstance(value, str) else value

    frame = frame.rename(columns=changed)
    for place, kind in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            frame.isetitem(place, frame.iloc[:, place].map(changed))
    return frame
