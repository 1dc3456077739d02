"""Reads the table in a file of any format. Workbooks and Parquet files are read here."""

import glob
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from selflabel.errors import InputError
from selflabel.io.numerals import as_text, is_number, proven_mark
from selflabel.io.table_layout import (
    LIMITS,
    TOP_ROWS,
    IsText,
    Sheet,
    check_limits,
    check_size,
    count_expected,
    find_header,
)
from selflabel.io.table_text import read_text_file


def read_sheet(path: Path, expected: list[str], is_text: IsText, encoding: str | None) -> Sheet:
    """The `expected` column names help to find the header. `is_text` columns stay as typed."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the path.")
    check_limits(path, {"bytes": path.stat().st_size})
    try:
        with path.open("rb") as file:
            start = file.read(4)
        if start == b"PAR1":
            return _read_parquet(path, is_text)
        if start in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
            sheet = _read_workbook(path, expected)
        else:
            sheet = read_text_file(path, expected, is_text, encoding)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: not a readable workbook ({error}). Save it again.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Make it readable.") from error
    if len(blank := sheet.lines_with(dict.fromkeys(sheet.rows, ""))):
        sheet = replace(sheet, rows=sheet.rows.drop(index=blank))
    if all(map(is_number, sheet.names)):  # A row may well equal a header of column numbers.
        return sheet
    return sheet.without(sheet.lines_with(dict(enumerate(sheet.names))), "repeats of the header")


def _read_workbook(path: Path, expected: list[str]) -> Sheet:
    is_ods = zipfile.is_zipfile(path) and _check_archive(path)
    sheets, found = {}, {}  # `found` counts the expected names in each sheet's best row
    # From the open file, so that the content tells the format whatever the file is called.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            rows = _cells_of(path, workbook.get_sheet_by_name(about.name), is_ods)
            top = {line: as_text(cells) for line, cells in rows.head(TOP_ROWS).iterrows()}
            if top := {line: cells for line, cells in top.items() if any(cells)}:
                sheets[about.name] = rows, top
                found[about.name] = max(count_expected(cells, expected) for cells in top.values())
    ranked = sorted(sheets, key=lambda name: (found[name], len(sheets[name][0])), reverse=True)
    best, *others = ranked or [""]
    if others and found[others[0]] == found[best] > 0:
        raise InputError(
            f'{path}: the sheets "{best}" and "{others[0]}" both look like the table. '
            "Save the right one as a file of its own, or hide the other."
        )
    rows, top = sheets.get(best, (pd.DataFrame(), {}))
    first, names, notes = find_header(path, top, expected)
    if others:
        notes.append(f'Of {len(sheets)} sheets, only "{best}" was read.')
    rows = rows.loc[first + 1 :]
    return Sheet(path, names, rows, notes, mark=proven_mark(rows.head(200).to_numpy().ravel()))


def _cells_of(path: Path, sheet: CalamineSheet, is_ods: bool) -> pd.DataFrame:
    """A cell merged down a column, such as one label beside five items, counts for each row."""
    check_size(path, sheet.height - 1, sheet.width, "cells in a workbook")
    rows = pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object)
    merged = None if is_ods else sheet.merged_cell_ranges
    for (row, column), (last, _) in merged or []:
        if row < len(rows) and column in rows:
            rows.iloc[row : last + 1, column] = rows.iat[row, column]
    return rows.mask(rows == "").set_axis(rows.index + 1).dropna(how="all")


def _check_archive(path: Path) -> bool:
    """Refuse what python-calamine would fill the memory with, or misread. True for an ods file."""
    with zipfile.ZipFile(path) as archive:
        check_limits(path, {"bytes when unpacked": sum(m.file_size for m in archive.infolist())})
        for name in filter(re.compile(r"xl/worksheets/\w+\.xml").fullmatch, archive.namelist()):
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            letters, row = map(bytes.decode, corner.groups()) if corner else ("", "0")
            columns = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(letters[::-1]))
            # Generous, because the rectangle also counts cells that hold only formatting.
            if columns * int(row) > 3 * LIMITS["cells in a workbook"]:
                cure = "Copy the table to a new workbook, or save it as CSV."
                raise InputError(f"{path}: a sheet reaches to cell {letters}{row}, too far. {cure}")
        is_ods = "content.xml" in archive.namelist()
        if is_ods and re.search(rb"rows-spanned=.(?!1\D)", archive.read("content.xml")):
            raise InputError(f"{path}: cells merged down a column need xlsx. Save it as xlsx.")
    return is_ods


def _read_parquet(path: Path, is_text: IsText) -> Sheet:
    import duckdb  # It takes a while, and most tables are not Parquet.

    try:
        with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as engine:
            engine.execute("SET enable_progress_bar = false")
            table = engine.read_parquet(glob.escape(str(path.resolve())), hive_partitioning=False)
            check_size(path, *table.shape)
            names = [" ".join(name.split()) for name in table.columns]
            casts = []
            for place, (name, kind) in enumerate(zip(names, table.types, strict=True)):
                is_exact = re.search("int$|integer|decimal", kind.id)
                number = kind.id in ("float", "double") or (is_exact and not is_text(name))
                casts.append(f"#{place + 1}::{'DOUBLE' if number else 'VARCHAR'} AS c{place}")
            columns = table.project(", ".join(casts)).fetchnumpy().values()
    except duckdb.Error as error:
        raise InputError(
            f"{path}: not a readable Parquet file ({error}). Write it again."
        ) from error
    cells = {place: np.ma.filled(column, np.nan) for place, column in enumerate(columns)}
    rows = pd.DataFrame(cells, copy=False)
    return Sheet(path, names, rows.set_axis(rows.index + 1), [], ",")
