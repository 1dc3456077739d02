"""Which rows to label first, or next."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin_min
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
    find: Any = None,
    exclude: Sequence[int] = (),
) -> np.ndarray:
    """The numbers of `count` rows to label, the most useful first; fewer if fewer lack a label.

    Each pick is the row that best stands for those that no label or earlier pick stands for. Once
    `y` (-1 or missing for no label) has two classes, rows count by how unsure their class is.
    With `find`, a class of `y`, they are the rows likeliest to be of it. The rows in `exclude` are
    never picked.
    """
    if not isinstance(count, int | np.integer) or count < 0:
        raise ValueError(f"count must be a whole number of 0 or more, not {count!r}.")
    names = getattr(X, "columns", None)
    X = check_array(X, accept_sparse="csr")
    columns = resolve_views([slice(None)] if views is None else views, X.shape[1], names)
    codes, classes = (np.full(X.shape[0], UNLABELLED), []) if y is None else number_labels(X, y)
    learner = ActiveLearner(X, columns, random_state).fit(codes)
    if find is None:
        return learner.suggest(count, exclude)
    return learner.find(classes.index(find) if find in classes else len(classes), count, exclude)


class ActiveLearner:
    """Learns from the labels so far, and says which rows to look at next.

    `fit` takes each row's class, numbered from 0, or -1 for no label. `probabilities` has shape
    (rows, classes), and is None below two classes. The other methods give row numbers, best first.
    """

    def __init__(self, X: Any, views: Sequence[Any] | None = None, random_state: Any = 0) -> None:
        self._X, self._seed = X, random_state
        self._views = resolve_views([slice(None)] if views is None else views, X.shape[1])
        sample = X[generator_from(random_state).permutation(X.shape[0])[:MAX_SAMPLE]]
        space = Components(sample, Scaling(sample, self._views), generator_from(random_state))
        self._Z = space.transform(X)[:, :32]
        self.fit(np.full(X.shape[0], UNLABELLED))

    def fit(self, codes: Any) -> "ActiveLearner":
        self._codes = codes = np.array(codes)
        self.probabilities: np.ndarray | None = None
        if len(np.unique(codes[codes >= 0])) > 1:
            self._model = AutoClassifier(self._views, self._seed).fit(self._X, codes)
            self.probabilities = np.zeros((len(codes), codes.max() + 1))
            self.probabilities[:, self._model.classes_] = self._model.label_distributions_
        return self

    def suggest(self, count: int, exclude: Sequence[int] = ()) -> np.ndarray:
        """The unlabelled rows whose labels would help most."""
        rng = generator_from(self._seed)
        return _suggest(self._X, self._codes, self._views, self.probabilities, count, exclude, rng)

    def find(self, code: int, count: int, exclude: Sequence[int] = ()) -> np.ndarray:
        """The unlabelled rows likeliest to be of this class; with no label of it, odd ones."""
        if not (self._codes == code).any():
            return self.unfamiliar(count, exclude)
        if self.probabilities is None:
            return self._first(self._distances(self._codes == code), count, exclude)
        return self._first(-self.probabilities[:, code], count, exclude)

    def unfamiliar(self, count: int, exclude: Sequence[int] = ()) -> np.ndarray:
        """The unlabelled rows that are least like any labelled one."""
        if not (self._codes >= 0).any():
            return self.suggest(count, exclude)
        return self._first(-self._distances(self._codes >= 0), count, exclude)

    def doubted(self, count: int) -> np.ndarray:
        """The labelled rows whose label the other labels contradict."""
        if self.probabilities is None:
            return np.arange(0)
        held_out = self._model.held_out_probabilities_
        rows = np.flatnonzero(~np.isnan(held_out[:, 0]))
        own = held_out[rows, np.searchsorted(self._model.classes_, self._codes[rows])]
        order = np.argsort(own, kind="stable")
        return rows[order[own[order] < held_out[rows[order]].max(axis=1) / 2]][:count]

    def _distances(self, to: np.ndarray) -> np.ndarray:
        return pairwise_distances_argmin_min(self._Z, self._Z[to])[1]

    def _first(self, ranks: np.ndarray, count: int, exclude: Sequence[int]) -> np.ndarray:
        order = np.argsort(ranks, kind="stable")
        return order[(self._codes[order] < 0) & ~np.isin(order, list(exclude))][:count]


def _suggest(
    X: Any,
    codes: np.ndarray,
    columns: Sequence[np.ndarray],
    probabilities: np.ndarray | None,
    count: int,
    exclude: Sequence[int],
    rng: np.random.Generator,
) -> np.ndarray:
    labelled, unlabelled = shuffled_rows(codes, rng)
    unlabelled = unlabelled[~np.isin(unlabelled, list(exclude))]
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
    if probabilities is not None:
        likeliest = np.sort(probabilities[sample], axis=1)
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
