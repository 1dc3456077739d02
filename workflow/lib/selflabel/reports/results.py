"""Reading the long tables of the studies, and the papers' published numbers."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from selflabel.home import HOME
from selflabel.io.spreadsheets import read_csv

# These hold users' names, which may look like numbers or missing values.
TEXT_COLUMNS = ("pair", "positive", "class", "view", "id", "label", "variant", "stopped")


def read_result(path: str | Path) -> pd.DataFrame:
    return read_csv(path, TEXT_COLUMNS)


def read_results(paths: Iterable[str]) -> dict[str, pd.DataFrame]:
    """The CSV files among `paths`, by name."""
    return {path.stem: read_result(path) for path in map(Path, paths) if path.suffix == ".csv"}


def published(name: str) -> pd.DataFrame:
    return read_result(HOME / "resources" / f"{name}.csv")
