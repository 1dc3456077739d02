"""Large tables: reading against a bare pandas.read_csv, and the CPU time and memory of each step.

benchmarks/run DATA tables
"""

import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd

from benchmarks.timing import side_by_side
from selflabel.errors import InputError
from selflabel.io.label_files import read_label_file
from selflabel.io.spreadsheets import write_csv, write_xlsx
from selflabel.io.tables import Table, read_table
from selflabel.views.tables import TableViews

ROWS, COLUMNS, TEXTS = 1_000_000, 50, 100_000


def make_files(folder: Path, data: Path) -> None:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(ROWS, COLUMNS)).round(5)).add_prefix("x")
    numbers.insert(0, "id", ["r" * 500, *(f"r{row}" for row in range(1, ROWS))])
    numbers["label"] = ["oak", "elm"] * 50 + [None] * (ROWS - 100)
    duckdb.from_df(numbers).write_csv(str(folder / "numbers.csv"))
    duckdb.from_df(numbers).write_parquet(str(folder / "numbers.parquet"))
    (folder / "too_large.csv").write_text(
        "a" + ",a" * 99 + "\n" + ("1" + ",1" * 99 + "\n") * 1_100_000
    )

    adult = pd.read_csv(data / "tables/adult.csv").sample(2 * TEXTS, replace=True, random_state=0)
    adult.assign(id=range(len(adult))).to_csv(folder / "categories.csv", index=False)

    short, long = (
        pd.read_csv(data / f"texts/{name}.csv")["text"] for name in ("banking77", "review_nudging")
    )
    texts = rng.choice(short.to_numpy(), (2, TEXTS)).sum(axis=0)
    texts[::20] += '\n"' + rng.choice(long.to_numpy(), TEXTS // 20) + '"\n'
    pd.DataFrame({"id": range(TEXTS), "text": texts}).to_csv(folder / "texts.csv", index=False)


def against_pandas(path: Path) -> None:
    warnings.simplefilter("ignore", pd.errors.DtypeWarning)
    ours, bare = side_by_side(lambda: read_table(path), lambda: pd.read_csv(path), repeats=2)
    print(f"  read_table {ours:.2f} s, read_csv {bare:.2f} s: {ours / bare:.1f} times as long")


def to_features(path: Path) -> None:
    read_table(path).save(path.with_suffix(".npz"))
    TableViews(text_model="none").fit_transform(Table.load(path.with_suffix(".npz")).cells)


def refuse(path: Path) -> None:
    with suppress(InputError):
        read_table(path)
        sys.exit(f"{path} was not refused.")


def guesses(rows: int) -> pd.DataFrame:
    confidence = np.random.default_rng(0).random(rows).round(6)
    ids = [f"r{row}" for row in range(rows)]
    columns = {"label": "oak", "confidence": confidence, "given": False, "guess": "oak"}
    return pd.DataFrame({"id": ids, **columns})


def write_labels(path: Path) -> None:
    if path.suffix == ".csv":
        write_csv(guesses(ROWS), path)
    else:
        write_xlsx(guesses(TEXTS), path)


def write_probabilities(path: Path) -> None:
    shares = pd.DataFrame(np.random.default_rng(0).dirichlet(np.ones(10), ROWS).round(6))
    write_csv(guesses(ROWS)[["id"]].join(shares), path)


def read_labels(path: Path) -> None:
    read_label_file(path, [f"r{row}" for row in range(ROWS)])


def measure(work: Callable[[Path], None], path: Path) -> str:
    started = time.process_time()
    work(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return f"  {time.process_time() - started:.1f} CPU seconds, {peak:.2f} GB at most"


STEPS = [
    (against_pandas, "numbers.csv"),
    (against_pandas, "categories.csv"),
    (against_pandas, "texts.csv"),
    (to_features, "numbers.csv"),
    (to_features, "numbers.parquet"),
    (to_features, "texts.csv"),
    (refuse, "too_large.csv"),
    (write_labels, "labels.csv"),
    (write_labels, "labels.xlsx"),
    (write_probabilities, "probabilities.csv"),
    (read_labels, "labels.csv"),
]

if __name__ == "__main__":
    # A fresh process for each step, so that each has its own peak of memory.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as scratch, pool:
        pool.submit(make_files, Path(scratch), Path(sys.argv[1])).result()
        for work, name in STEPS:
            print(work.__name__, name, flush=True)
            print(pool.submit(measure, work, Path(scratch, name)).result())
