"""A data set as the co-training study uses it: labelled rows only, and each view scaled."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from selflabel.dataset import Dataset
from selflabel.learners.distances import column_scales, median_squared_distance
from selflabel.seeds import rng_for
from selflabel.storage import load_state, save_state


@dataclass(frozen=True)
class Corpus:
    views: dict[str, np.ndarray]
    widths: dict[str, float]  # each view's median squared distance
    classes: list[str]
    codes: np.ndarray  # the hidden truth
    groups: np.ndarray  # numbers from 0
    rows: np.ndarray  # each row's place in the data set

    @classmethod
    def prepare(cls, dataset: Dataset, scaling: str, seed: int) -> "Corpus":
        codes = dataset.codes
        rows = np.flatnonzero(codes >= 0)
        views = {}
        for name, columns in dataset.views.items():
            X = dataset.X[rows[:, None], columns].astype(np.float64, copy=False)
            if scaling == "standard":
                offset, spread = column_scales(X)
                X = (X - offset) / spread
            views[name] = X - X.mean(axis=0)
        groups = np.unique(dataset.groups[rows], return_inverse=True)[1]
        return cls(views, widths_of(views, seed), dataset.classes, codes[rows], groups, rows)

    def truth(self, positive: str) -> np.ndarray:
        """1 for the positive class and 0 for the rest; all classes if `positive` is empty."""
        if not positive:
            return self.codes
        return (self.codes == self.classes.index(positive)).astype(np.intp)

    def save(self, path: str | Path) -> None:
        save_state(vars(self), path)

    @classmethod
    def load(cls, path: str | Path) -> "Corpus":
        return cls(**load_state(path))


def widths_of(views: dict[str, np.ndarray], seed: int) -> dict[str, float]:
    return {name: median_squared_distance(X, rng_for(seed, "width")) for name, X in views.items()}
