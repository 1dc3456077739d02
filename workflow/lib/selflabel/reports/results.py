"""Reading the studies' results, and putting their names and numbers into words."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from selflabel.home import HOME
from selflabel.io.spreadsheets import read_csv

# These hold users' names, which may look like numbers or missing values.
TEXT_COLUMNS = ("pair", "positive", "class", "view", "id", "label", "variant", "stopped")
CLEAR, UNCLEAR = "a clear difference", "not a clear difference"
CHANCE = 0.5  # the accuracy of a coin
BASELINES = ("svm", "knn")  # the methods that use no unlabelled rows


def read_result(path: str | Path) -> pd.DataFrame:
    return read_csv(path, TEXT_COLUMNS)


def read_results(paths: Iterable[str]) -> dict[str, pd.DataFrame]:
    """The CSV files among `paths`, by name."""
    return {path.stem: read_result(path) for path in map(Path, paths) if path.suffix == ".csv"}


def published(name: str) -> pd.DataFrame:
    return read_result(HOME / "resources" / f"{name}.csv")


def points(difference: float) -> str:
    """A difference between two fractions, in percentage points."""
    return f"{100 * difference:+z.1f}".replace("-", "−")


def with_interval(difference: float, low: float, high: float) -> str:
    interval = "" if pd.isna(low) else f" ({points(low)} to {points(high)})"
    return f"{points(difference)} points{interval}"


def pair_name(pair: str) -> str:
    return {"svm": "SVM on each view", "knn": "k-NN on each view"}.get(pair, f"both on {pair}")


def start_name(bag: str, distribution: str) -> str:
    return f"{bag}, {distribution.replace('nonm', 'non-m')}".removesuffix(", as drawn")
