"""Writes a table as an Excel workbook for people to read and fill in."""

from datetime import datetime
from pathlib import Path

import pandas as pd
import xlsxwriter

_TEXT_COLUMNS = ("id", "label")
_CREATED = datetime(2000, 1, 1)  # A fixed date, so that equal tables give equal files.


def write_xlsx(frame: pd.DataFrame, path: str | Path) -> None:
    """Text stays text, and so does what people type under `id` and `label`, such as `007`."""
    with xlsxwriter.Workbook(path) as workbook:
        workbook.set_properties({"created": _CREATED})
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold, text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        for column, (name, values) in enumerate(frame.items()):
            style = text if name in _TEXT_COLUMNS else None
            longest = max(len(str(value)) for value in [name, *values.head(1000)])
            sheet.set_column(column, column, min(max(longest + 2, 14), 60), style)
            sheet.write_string(0, column, str(name), bold)
            for row, value in enumerate(values.tolist(), start=1):
                if pd.isna(value) or value == "":
                    sheet.write_blank(row, column, None, style)
                elif style or isinstance(value, str) or value in (float("inf"), float("-inf")):
                    sheet.write_string(row, column, str(value), style)
                else:
                    sheet.write(row, column, value)
