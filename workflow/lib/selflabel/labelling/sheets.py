"""The files that people type labels into. One that anyone has changed is never replaced."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from selflabel.analysis.pages import render
from selflabel.analysis.thumbnails import thumbnails
from selflabel.spreadsheets import write_csv
from selflabel.workbooks import write_xlsx

TYPED_INTO = ("csv", "xlsx")


def write_sheets(
    folder: Path, stem: str, ids: Sequence[str], pictures: Mapping[str, str]
) -> list[str]:
    """`stem`.csv, .xlsx and for pictures .html, or `stem`_2.csv and so on. Returns their names."""
    blank = folder / "work" / "blank"  # an empty file for each checksum of a sheet as we wrote it
    blank.mkdir(parents=True, exist_ok=True)
    stems = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    free = next(
        each
        for each in stems
        if all(_is_untouched(folder / f"{each}.{kind}", blank) for kind in TYPED_INTO)
    )
    frame = pd.DataFrame({"id": pd.Series(ids, dtype=str), "label": ""})
    with TemporaryDirectory(dir=blank.parent) as scratch:
        write_csv(frame, Path(scratch, f"{free}.csv"))
        write_xlsx(frame, Path(scratch, f"{free}.xlsx"))
        if pictures:
            page = render("sheet", sheet=free, items=thumbnails(ids, pictures))
            Path(scratch, f"{free}.html").write_text(page, encoding="utf-8")
        written = sorted(Path(scratch).iterdir())
        for file in written:
            (blank / _checksum(file)).touch()
            file.replace(folder / file.name)
    return [file.name for file in written]


def _is_untouched(file: Path, blank: Path) -> bool:
    # A spreadsheet program may hold unsaved labels; its lock file shows that.
    locks = (f"~${file.name}", f".~lock.{file.name}#")
    if any(file.with_name(lock).exists() for lock in locks):
        return False
    return not file.exists() or (blank / _checksum(file)).exists()


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
