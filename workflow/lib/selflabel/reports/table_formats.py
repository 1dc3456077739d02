"""A table as CSV, Markdown and LaTeX. Names from the user's data stay text in each."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from selflabel.io.spreadsheets import write_csv
from selflabel.reports.latex import latex_table


def write_tables(tables: Mapping[str, pd.DataFrame], files: Any) -> None:
    """`files` has a path for NAME, NAME_md and NAME_tex of each table."""
    for name, table in tables.items():
        write_csv(table, files[name])
        Path(files[f"{name}_md"]).write_text(markdown(table), encoding="utf-8")
        Path(files[f"{name}_tex"]).write_text(latex_table(*as_text(table)), encoding="utf-8")


def as_text(table: pd.DataFrame) -> tuple[list[str], list[list[str]], list[bool]]:
    """The headings, the rows, and which columns hold numbers."""
    headings = [name.replace("_", " ").replace("p holm", "p (Holm)") for name in table.columns]
    columns = [[_cell(value, name) for value in table[name].tolist()] for name in table.columns]
    numeric = [kind.kind in "if" for kind in table.dtypes]
    return headings, [list(row) for row in zip(*columns, strict=True)], numeric


def markdown(table: pd.DataFrame) -> str:
    headings, rows, numeric = as_text(table)
    lines = [
        [re.sub(r"([\\`*_{}\[\]<>|$&~])", r"\\\1", cell) for cell in row]
        for row in (headings, *rows)
    ]
    lines.insert(1, ["---:" if is_number else "---" for is_number in numeric])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(value: Any, column: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if pd.isna(value):
        return ""
    if column == "p_holm" and value < 0.001:
        return "<0.001"
    return f"{value:z.{1 if abs(value) >= 10 else 3}f}"
