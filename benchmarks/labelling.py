"""How well `suggest` and `label` work: benchmarks/run DATA labelling"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from selflabel.labelling.predicting import label_all

from benchmarks.real_data import load_eurosat, load_mfeat, load_vistex_tiles
from selflabel.dataset import Dataset
from selflabel.learners.suggest import suggest_rows
from selflabel.progress import progress
from selflabel.reports.table_formats import markdown
from selflabel.seeds import rng_for
from selflabel.studies.cotraining import against_the_rest

SEEDS = 10
THESIS_VIEWS = ("correlogram", "histogram")
QUARTERS = ["least sure quarter", "second", "third", "surest quarter"]


def with_labels_of(truth: Dataset, rows: np.ndarray) -> Dataset:
    return truth.with_labels(dict(zip(truth.ids[rows], truth.labels[rows], strict=True)), False)


def suggested(truth: Dataset, count: int, seed: int, given: np.ndarray | None = None) -> np.ndarray:
    """The `given` rows, and the `count` that `suggest` adds."""
    given = np.arange(0) if given is None else given
    codes, views = with_labels_of(truth, given).codes, list(truth.views.values())
    return np.concatenate([given, suggest_rows(truth.X, count, views, seed, y=codes)])


def drawn(truth: Dataset, count: int, seed: int, given: np.ndarray | None = None) -> np.ndarray:
    """The `given` rows, and `count` others at random."""
    given = np.arange(0) if given is None else given
    others = np.delete(np.arange(len(truth.ids)), given)
    return np.concatenate([given, rng_for(seed, "random labels").permutation(others)[:count]])


def scores(truth: Dataset, rows: np.ndarray, seed: int, method: str = "auto") -> dict[str, float]:
    """Of `label`, given the labels of `rows`, on all other items."""
    answers = label_all(with_labels_of(truth, rows), method, {"seed": seed})[0].drop(index=rows)
    predicted = np.searchsorted(truth.classes, answers["label"].tolist())
    codes = np.delete(truth.codes, rows)
    right, by_class = predicted == codes, against_the_rest(predicted[None], codes)[0]
    quarters = np.array_split(right[np.argsort(answers["confidence"].to_numpy())], len(QUARTERS))
    return {
        "accuracy": right.mean(),
        "per class": by_class["accuracy"],
        "per class, balanced": by_class["balanced_accuracy"],
        **{name: part.mean() for name, part in zip(QUARTERS, quarters, strict=True)},
        "mean confidence": answers["confidence"].mean(),
    }


def trials(truth: Dataset, count: int, seed: int) -> Iterator[tuple[str, dict[str, float]]]:
    first, random = suggested(truth, count, seed), drawn(truth, count, seed)
    yield "suggested, auto", scores(truth, first, seed)
    yield "random, auto", scores(truth, random, seed)
    yield "suggested, svm", scores(truth, first, seed, "svm")
    yield "random, svm", scores(truth, random, seed, "svm")
    yield "then as many suggested", scores(truth, suggested(truth, count, seed, first), seed)
    yield "then as many at random", scores(truth, drawn(truth, count, seed, first), seed)
    if truth.views.keys() > set(THESIS_VIEWS):
        plain = replace(truth, views={view: truth.views[view] for view in THESIS_VIEWS})
        yield "suggested, auto, two views", scores(plain, suggested(plain, count, seed), seed)


def print_quality(folder: Path) -> None:
    rows = [
        {"data": f"{name}, {count} labels", "labels and method": trial} | result
        for name, truth, count in (
            ("VisTex", load_vistex_tiles(folder), 20),
            ("mfeat", load_mfeat(folder), 50),
            ("EuroSAT", load_eurosat(folder), 50),
        )
        for seed in progress(range(SEEDS), name)
        for trial, result in trials(truth, count, seed)
    ]
    runs = pd.DataFrame(rows).groupby(["labels and method", "data"], sort=False)
    means, errors = runs.mean(), runs.sem()
    cells = means.map("{:.3f}".format) + errors.map(" ± {:.3f}".format)
    print(markdown(cells["accuracy"].unstack(sort=False).fillna("").reset_index()))
    print(markdown(cells.xs("VisTex, 20 labels", level="data").filter(like="class").reset_index()))
    print(markdown(means.loc["suggested, auto"][[*QUARTERS, "mean confidence"]].reset_index()))


if __name__ == "__main__":
    print_quality(Path(sys.argv[1]))
