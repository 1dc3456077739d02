"""How soon `find` has found a rare class, beside ASReview's recipe: benchmarks/run DATA hunting"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.labelling import SEEDS, hidden
from benchmarks.real_data import Data, load_described
from selflabel.learners.suggest import ActiveLearner
from selflabel.reports.table_formats import markdown
from selflabel.seeds import rng_for

BATCH, RARE = 10, 15
SHARES = {"half": 0.5, "95%": 0.95}

Hunter = Callable[[np.ndarray], np.ndarray]  # from the labels so far, with 1 for a hit, to a batch


def items_needed(hunter: Hunter, truth: np.ndarray, start: list[int]) -> dict[str, int]:
    """How many items have been looked at when each share of the class is found."""
    seen = list(start)
    while truth[seen].sum() < max(SHARES.values()) * truth.sum():
        seen += hunter(hidden(truth, seen)).tolist()
    found = truth[seen].cumsum() / truth.sum()
    return {name: int(np.searchsorted(found, share)) + 1 for name, share in SHARES.items()}


def mean_items(hunter: Hunter, truth: np.ndarray, classes: tuple[int, ...]) -> pd.Series:
    """Each hunt starts from one random item of each of the `classes`."""
    starts = (
        [rng_for(seed, "start", code).choice(np.flatnonzero(truth == code)) for code in classes]
        for seed in SEEDS
    )
    return pd.DataFrame([items_needed(hunter, truth, start) for start in starts]).mean()


def ours(data: Data) -> Hunter:
    learner = ActiveLearner(data.X, data.views)
    return lambda codes: learner.fit(codes).find(1, BATCH)


def asreview(texts: list[str]) -> Hunter:
    """A linear SVM with balanced classes on TF-IDF of words and pairs of words."""
    X = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(texts)

    def hunter(codes: np.ndarray) -> np.ndarray:
        svm = LinearSVC(C=0.11, class_weight="balanced", random_state=0)
        scores = svm.fit(X[codes >= 0], codes[codes >= 0]).decision_function(X)
        return np.argsort(np.where(codes < 0, -scores, np.inf))[:BATCH]

    return hunter


def with_rare_class(data: Data, code: int) -> Data:
    data = data.take(np.delete(np.arange(len(data.X)), np.flatnonzero(data.truth == code)[RARE:]))
    return data._replace(truth=(data.truth == code).astype(np.intp))


def main(folder: Path) -> None:
    data = load_described(folder, "review_nudging")
    truth = (data.truth == np.bincount(data.truth).argmin()).astype(np.intp)
    texts = pd.read_csv(folder / "texts" / "review_nudging.csv")["text"].tolist()
    rows = {
        "abstracts, ASReview's recipe": mean_items(asreview(texts), truth, (1, 0)),
        "abstracts": mean_items(ours(data), truth, (1, 0)),
        "abstracts, from one hit alone": mean_items(ours(data), truth, (1,)),
    }
    pictures = load_described(folder, "eurosat")
    rare = [with_rare_class(pictures, code) for code in np.unique(pictures.truth)]
    each = pd.DataFrame([mean_items(ours(one), one.truth, (1,)) for one in rare])
    rows |= {"EuroSAT, median class": each.median(), "EuroSAT, hardest class": each.max()}
    print(markdown(pd.DataFrame(rows).T.round().astype(int).reset_index(names="Items to find")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
