"""Which rows to label first, or next."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from selflabel.learners.arguments import UNLABELLED, generator_from, number_labels, resolve_views
from selflabel.learners.auto import AutoClassifier
from selflabel.learners.base import shuffled_rows
from selflabel.learners.candidates import MAX_SAMPLE
from selflabel.learners.kernels import GraphKernel
from selflabel.learners.representation import Components, Scaling, distinct_rows

MAX_LABELLED = 1000  # how many of the labelled rows are kept clear of
POOL_PER_PICK, MIN_POOL, MAX_POOL = 10, 300, 1500  # how many rows the picks are chosen from


def suggest_rows(
    X: Any,
    count: int = 20,
    views: Sequence[Any] | None = None,
    random_state: Any = 0,
    y: Any = None,
) -> np.ndarray:
    """The numbers of `count` rows to label, the most useful first; fewer if fewer lack a label.

    Each pick is the row that best stands for those that no label or earlier pick stands for. Once
    `y` (-1 or missing for no label) has two classes, rows count by how unsure their class is.
    """
    if not isinstance(count, int | np.integer) or count < 0:
        raise ValueError(f"count must be a whole number of 0 or more, not {count!r}.")
    names = getattr(X, "columns", None)
    X, rng = check_array(X, accept_sparse="csr"), generator_from(random_state)
    columns = resolve_views([slice(None)] if views is None else views, X.shape[1], names)
    codes = np.full(X.shape[0], UNLABELLED) if y is None else number_labels(X, y)[0]
    labelled, unlabelled = shuffled_rows(codes, rng)
    if not count or not len(unlabelled):
        return unlabelled[:0]

    given = labelled[:MAX_LABELLED]
    sample = np.concatenate([given, unlabelled])[:MAX_SAMPLE]
    components = Components(X[sample], Scaling(X[sample], columns), rng)
    Z = components.transform(X[sample])
    firsts = np.sort(distinct_rows(Z)[0])
    fresh = firsts[firsts >= len(given)]  # no copy of a labelled row, or of another in the pool
    pool = fresh[: np.clip(POOL_PER_PICK * count, MIN_POOL, MAX_POOL)]
    front = np.concatenate([np.arange(len(given)), pool])
    ordered = np.concatenate([Z[front], np.delete(Z, front, axis=0)])
    likeness = GraphKernel(ordered, len(front), components.for_graph)(Z)

    needs = np.ones(len(sample))
    if codes.max() > 0:
        model = AutoClassifier(columns, rng).fit(X, codes)
        likeliest = np.sort(model.label_distributions_[sample], axis=1)
        needs = 1 - (likeliest[:, -1] - likeliest[:, -2])
    of_given, of_pool = np.split(likeness, [len(given)], axis=1)
    covered = of_given.max(axis=1, initial=likeness.min())
    picks = sample[pool[_cover(of_pool, covered, needs, count)]]
    # Only a count past the pool's size reaches the other rows, copies last.
    return pd.unique(np.concatenate([picks, sample[fresh], unlabelled]))[:count]


def _cover(likeness: np.ndarray, covered: np.ndarray, needs: np.ndarray, count: int) -> np.ndarray:
    """Greedily, the columns that most raise Σ need · (a row's likeness to its best column)."""
    gains = needs @ np.maximum(likeness - covered[:, None], 0)
    picks = np.empty(min(count, len(gains)), dtype=np.intp)
    for turn in range(len(picks)):
        picks[turn] = pick = gains.argmax()
        rise = np.maximum(likeness[:, pick] - covered, 0)
        rows = np.flatnonzero(rise)
        gains -= needs[rows] @ (likeness[rows] - covered[rows, None]).clip(0, rise[rows, None])
        gains[pick] = -np.inf
        covered = covered + rise
    return picks
