"""A Gaussian mixture that trains on its own soft labels."""

import numpy as np
from scipy.special import softmax

from selflabel.learners.distances import squared_distances, squared_norms
from selflabel.learners.folds import stratified_folds

ROUNDS = 10
LEADING = 8  # the columns in which a class's first split is sought
TINY = 1e-9


class ClusterModel:
    """Each class is two round clusters. The labelled rows come first in `Z`."""

    def __init__(self, Z: np.ndarray, targets: np.ndarray) -> None:
        folds = stratified_folds(targets.argmax(axis=1))
        self.held_out = np.zeros_like(targets)
        for fold in np.unique(folds):
            hidden = np.flatnonzero(folds == fold)
            self._fit(Z, targets * (folds != fold)[:, None])
            self.held_out[hidden] = self.scores(Z[hidden])
        self._fit(Z, targets)

    def scores(self, Z: np.ndarray) -> np.ndarray:
        distances = squared_distances(Z, self._centres)
        members = softmax(self._log_sizes - distances / self._width, axis=1)
        by_class = members.reshape(len(Z), -1, 2).sum(axis=2)
        return by_class - 1 / by_class.shape[1]

    def _fit(self, Z: np.ndarray, targets: np.ndarray) -> None:
        """Expectation-maximisation. A row whose targets are all 0 counts as unlabelled."""
        members, norms = self._first_members(Z, targets), squared_norms(Z)
        of_other_class = np.zeros(members.shape, dtype=bool)
        of_other_class[:, : len(targets)] = (targets.max(axis=1) > targets.T).repeat(2, axis=0)
        for _ in range(ROUNDS):
            sizes = members.sum(axis=1, keepdims=True) + TINY
            self._centres = members @ Z / sizes
            distances = squared_distances(self._centres, Z, norms)
            # To the centre of the other members, or in many dimensions no row ever changes sides.
            distances *= (sizes / np.maximum(sizes - members, np.minimum(sizes, 1))) ** 2
            variance = (members * distances).sum() / (members.sum() * Z.shape[1])
            self._width, self._log_sizes = 2 * variance + TINY, np.log(sizes[:, 0])
            evidence = np.log(sizes) - distances / self._width
            members = softmax(np.where(of_other_class, -np.inf, evidence), axis=0)

    def _first_members(self, Z: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Clusters down, rows across. A class is split across its longest direction."""
        members = np.zeros((targets.shape[1], 2, len(Z)))
        for code, column in enumerate(targets.T):
            rows = np.flatnonzero(column)
            sides = np.zeros(len(rows), dtype=np.intp)
            if len(rows) > 1:
                centred = Z[rows, :LEADING] - Z[rows, :LEADING].mean(axis=0)
                sides[centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0] = 1
            members[code, sides, rows] = 1
        return members.reshape(-1, len(Z))
