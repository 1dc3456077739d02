"""Items as people get to see them: in sheets to fill in, in result tables and on static pages."""

import base64
import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from selflabel.io.pictures import read_picture
from selflabel.io.spelling import folded
from selflabel.io.spreadsheets import write_csv, write_xlsx
from selflabel.labelling.delivery import deliver, free_stem
from selflabel.labelling.items import Items
from selflabel.reports.pages import render

THUMBNAIL_SIDE = 240
# Larger workbooks take minutes to write and to open. The cells are the table's own.
MOST_WORKBOOK_ROWS, MOST_WORKBOOK_CELLS = 200_000, 2_000_000
OUR_COLUMNS = {"id", "label", "confidence", "given", "guess", "row_checksum"}


def write_sheets(
    items: Items, rows: Sequence[int], classes: Sequence[str], folder: Path, stem: str
) -> list[Path]:
    """`stem`.csv and .xlsx, and for pictures a contact sheet. No sheet in use is replaced."""
    stem, ids = free_stem(folder, stem), [items.ids[row] for row in rows]
    sheet = pd.DataFrame({"id": pd.Series(ids, dtype=str), "label": ""})
    sheet = with_row_checksums(with_cells(sheet, items, rows), items, rows)
    files = [
        deliver(folder / f"{stem}.xlsx", partial(write_xlsx, sheet, choices=classes)),
        deliver(folder / f"{stem}.csv", partial(write_csv, sheet)),
    ]
    if items.pictures:
        files.append(folder / f"{stem}.html")
        files[-1].write_text(render("sheet", sheet=stem, items=thumbnails(items, ids)), "utf-8")
    return files


def write_labels(items: Items, answers: pd.DataFrame, folder: Path) -> list[Path]:
    """labels.csv, and labels.xlsx with the table's own columns."""
    rows = np.arange(len(answers))
    plain = full = with_row_checksums(answers, items, rows)
    if len(rows) > MOST_WORKBOOK_ROWS:
        full = pd.DataFrame({"note": ["There are too many rows for a workbook. Use labels.csv."]})
    elif items.table and items.table.cells.size <= MOST_WORKBOOK_CELLS:
        full = with_row_checksums(with_cells(answers, items, rows), items, rows)
    classes = sorted(set(answers["label"]))
    return [
        deliver(folder / "labels.csv", partial(write_csv, plain)),
        deliver(folder / "labels.xlsx", partial(write_xlsx, full, choices=classes)),
    ]


def with_cells(frame: pd.DataFrame, items: Items, rows: Sequence[int] | np.ndarray) -> pd.DataFrame:
    if not items.table:
        return frame
    cells = items.table.cells.iloc[list(rows)].set_index(frame.index)
    cells = cells.rename(columns=lambda n: f"{n} (table)" if folded(n) in OUR_COLUMNS else n)
    return pd.concat([frame, cells], axis=1)


def with_row_checksums(
    frame: pd.DataFrame, items: Items, rows: Sequence[int] | np.ndarray
) -> pd.DataFrame:
    """By them, labels find their rows again after a table without ids has been sorted."""
    if not (items.table and items.numbered):
        return frame
    return frame.assign(row_checksum=items.table.row_checksums(list(rows)))


def thumbnails(items: Items, ids: Sequence[str]) -> dict[str, str]:
    """A data URL for each picture."""
    urls = {}
    for name in ids if items.pictures else ():
        buffer = io.BytesIO()
        picture = Image.fromarray(read_picture(items.pictures[name], THUMBNAIL_SIDE, items.levels))
        picture.save(buffer, "JPEG", quality=90, subsampling=0)
        urls[name] = "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()
    return urls
