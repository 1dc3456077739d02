"""Error with 10, 20 and 100 labels: benchmarks/run DATA few_labels"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC

from benchmarks.real_data import load_mfeat, load_vistex_tiles
from selflabel.io.book import FILE_NUMBERS, load_book_set
from selflabel.learners.distances import view_scales
from selflabel.learners.methods import fit_method
from selflabel.learners.picking import per_class
from selflabel.progress import progress
from selflabel.reports.table_formats import markdown
from selflabel.seeds import rng_for
from selflabel.studies.draws import Draw, label_some

COUNTS, SPLITS = (10, 20, 100), 10
METHODS = ["auto", "LabelSpreading", "SelfTrainingClassifier", "svm"]
Views = list[list[int]]


class RankingSVC(SVC):
    """The peers need probabilities, but only rank by them. So few labels cannot calibrate any."""

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(per_class(self.decision_function(X).T).T, axis=1)


def peers() -> Iterator[Any]:
    for neighbours, alpha in ((7, 0.9), (7, 0.99), (20, 0.9)):
        yield LabelSpreading("knn", n_neighbors=neighbours, alpha=alpha, max_iter=1000)
    yield SelfTrainingClassifier(LogisticRegression(C=10, max_iter=1000))
    yield SelfTrainingClassifier(RankingSVC(C=10), criterion="k_best", k_best=20)


def errors_on(X: np.ndarray, truth: np.ndarray, views: Views, draw: Draw) -> list[dict[str, Any]]:
    """Of each method in each setting. Test rows reach neither `fit` nor the scaling."""
    order = np.concatenate([draw.first, draw.unlabelled, draw.test])
    y = np.concatenate([truth[draw.first], np.full(len(draw.unlabelled), -1)])
    X, seen = X[order], slice(len(y))
    offset, factor = view_scales(X[seen], views)
    scalings = {
        "as given": (X - X[seen].mean(axis=0)) / np.sqrt(X[seen].var(axis=0).sum()),
        "standardised": (X - offset) * factor,
    }

    def row(method: str, setting: str, model: Any, Z: np.ndarray) -> dict[str, Any]:
        wrong = model.predict(Z[len(y) :]) != truth[draw.test]
        return {"method": method, "setting": setting, "error": wrong.mean()}

    rows = [row("auto", "", fit_method("auto", X[seen], y, views, {"seed": 0}), X)]
    for scaling, Z in scalings.items():
        rows.append(row("svm", scaling, fit_method("svm", Z[seen], y, views, {"seed": 0}), Z))
        for place, peer in enumerate(peers()):
            # LabelSpreading divides 0 by 0 for a row that no label reaches.
            with np.errstate(invalid="ignore"):
                rows.append(row(type(peer).__name__, f"{scaling} {place}", peer.fit(Z[seen], y), Z))
    return rows


def mean_errors(
    name: str, X: np.ndarray, truth: np.ndarray, views: Views, count: int
) -> dict[str, float]:
    """Each rival gets the setting that, with hindsight, does best on the test rows."""
    rows = []
    for split in progress(range(SPLITS), f"{name}, {count} labels"):
        order = rng_for(0, "few labels", name, split).permutation(len(truth))
        test, training = np.split(order, [len(truth) // 4])
        rows += errors_on(X, truth, views, label_some(training, test, truth, count))
    means = pd.DataFrame(rows).groupby(["method", "setting"])["error"].mean()
    return means.groupby("method").min()[METHODS].to_dict()


def data_sets(folder: Path) -> Iterator[tuple[str, np.ndarray, np.ndarray, Views]]:
    for name in FILE_NUMBERS:
        X, truth = load_book_set(name)
        yield name, X, truth, [list(range(X.shape[1]))]
    for name, dataset in (("mfeat", load_mfeat(folder)), ("VisTex", load_vistex_tiles(folder))):
        yield name, dataset.X, dataset.truth, dataset.views


def main(folder: Path) -> None:
    sets = list(data_sets(folder))
    for count in COUNTS:
        table = pd.DataFrame({each[0]: mean_errors(*each, count) for each in sets})
        table["mean"] = table.mean(axis=1)
        percentages = (100 * table).map("{:.1f}".format)
        print(markdown(percentages.reset_index(names=f"Error in %, {count} labels")), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
