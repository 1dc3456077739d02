"""`label` on the largest inputs, and the same call again: benchmarks/run DATA large"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from PIL import Image
from sklearn.datasets import make_blobs, make_classification

from benchmarks.timing import run_workflow
from selflabel.reports.table_formats import markdown

LABELS = 100


def with_few_labels(table: pd.DataFrame, truth: np.ndarray, labels: int = LABELS) -> pd.DataFrame:
    given = pd.Series(truth[:labels].astype(str), dtype=object)
    return table.assign(label=given).reset_index(names="id")


def million_rows(data: Path, file: Path) -> list[str]:
    X, y = make_classification(1_000_000, 50, n_informative=20, n_classes=5, random_state=0)
    rows = duckdb.from_df(with_few_labels(pd.DataFrame(X.round(6)).add_prefix("x"), y))
    (rows.to_csv if file.suffix == ".csv" else rows.to_parquet)(str(file))
    return []


def many_classes(data: Path, file: Path) -> list[str]:
    X, y = make_blobs([20] * 1000, 50, random_state=0, shuffle=False)
    order = np.argsort(np.arange(len(y)) % 20, kind="stable")  # two labels for each class
    with_few_labels(pd.DataFrame(X[order]).add_prefix("x"), y[order], 2000).to_csv(
        file, index=False
    )
    return []


def short_texts(data: Path, file: Path) -> list[str]:
    """Real sentences, each made distinct by a number, so that none comes from the cache."""
    real = pd.read_csv(data / "texts/clinc10.csv").sample(100_000, replace=True, random_state=0)
    texts = pd.DataFrame({"text": [f"{text} {n}" for n, text in enumerate(real["text"])]})
    with_few_labels(texts, real["label"].to_numpy()).to_csv(file, index=False)
    return []


def tiny_pictures(data: Path, folder: Path) -> list[str]:
    """Copies of 1,000 pictures: the first run is then short, and planning costs just the same."""
    rng = np.random.default_rng(0)
    for name in ("0", "1"):
        (folder / name).mkdir(parents=True)
    for number in range(1000):
        first = folder / (f"{number % 2}/{number}.png" if number < LABELS else f"{number}.png")
        Image.fromarray(rng.integers(256, size=(8, 8, 3), dtype=np.uint8)).save(first)
        for copy in range(1, 100):
            (folder / f"{number}_{copy}.png").write_bytes(first.read_bytes())
    return ["picture_model=none"]


CASES: dict[str, tuple[str, Callable[[Path, Path], list[str]]]] = {
    "rows.csv": ("1,000,000 × 50, CSV", million_rows),
    "stored.parquet": ("1,000,000 × 50, Parquet", million_rows),
    "classes.csv": ("20,000 × 50 in 1,000 classes", many_classes),
    "texts.csv": ("100,000 short texts", short_texts),
    "pictures": ("100,000 tiny pictures, no model", tiny_pictures),
}


def measure(data: Path, folder: Path, file: str) -> dict[str, Any]:
    title, make = CASES[file]
    command = ("label", "--config", f"data={file}", *make(data, folder / file))
    seconds = run_workflow(folder, *command)
    logs = [log.read_text() for log in folder.glob(f"results/{Path(file).stem}/logs/*.log")]
    peak = max(int(found) for log in logs for found in re.findall(r"at most (\d+) MB", log))
    (folder / "empty.smk").write_text("rule all:\n    input: 'empty.smk'\n")
    turns = [
        (run_workflow(folder, *command), run_workflow(folder, snakefile=folder / "empty.smk"))
        for _ in range(3)
    ]
    again, empty = np.min(turns, axis=0)
    row = {"input": title, "seconds": round(seconds), "peak MB": peak}
    return row | {"again, times an empty Snakefile": round(again / empty, 1)}


def main(data: Path) -> None:
    with TemporaryDirectory() as name:
        print(markdown(pd.DataFrame([measure(data, Path(name), file) for file in CASES])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
