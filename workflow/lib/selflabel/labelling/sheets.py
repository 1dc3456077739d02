"""The files that people type labels into. One that anyone has changed is never replaced."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from selflabel.io.spreadsheets import write_csv
from selflabel.io.workbooks import write_xlsx
from selflabel.labelling.edits import is_edited, remember
from selflabel.reports.pages import render
from selflabel.reports.thumbnails import thumbnails

TYPED_INTO = ("csv", "xlsx")


def write_sheets(
    folder: Path, stem: str, ids: Sequence[str], pictures: Mapping[str, str]
) -> list[str]:
    """`stem`.csv, .xlsx and for pictures .html, or `stem`_2.csv and so on. Returns their names."""
    work = folder / "work"
    work.mkdir(parents=True, exist_ok=True)
    stems = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    free = next(
        each
        for each in stems
        if all(_is_untouched(folder / f"{each}.{kind}") for kind in TYPED_INTO)
    )
    frame = pd.DataFrame({"id": pd.Series(ids, dtype=str), "label": ""})
    with TemporaryDirectory(dir=work) as scratch:
        write_csv(frame, Path(scratch, f"{free}.csv"))
        write_xlsx(frame, Path(scratch, f"{free}.xlsx"))
        if pictures:
            page = render("sheet", sheet=free, items=thumbnails(ids, pictures))
            Path(scratch, f"{free}.html").write_text(page, encoding="utf-8")
        written = sorted(Path(scratch).iterdir())
        for file in written:
            remember(file, folder)
            file.replace(folder / file.name)
    return [file.name for file in written]


def _is_untouched(file: Path) -> bool:
    # A spreadsheet program may hold unsaved labels; its lock file shows that.
    locks = (f"~${file.name}", f".~lock.{file.name}#")
    return not is_edited(file) and not any(file.with_name(lock).exists() for lock in locks)
