"""k-NN for a training set that grows: each distance is computed once."""

import numpy as np

from selflabel.learners.distances import squared_distances, squared_norms
from selflabel.learners.scores import knn_confidence

# A neighbour is one integer: the bits of its squared distance, which sort as the distance does,
# with its place in the training set in the lowest bits. Minima then find neighbours, and of two
# that are equally near (to nine digits) the one that joined first wins.
PLACE_MASK = 2**22 - 1
DISTANCES_PER_BLOCK = 2**18


def most_voters(k: int, labels: np.ndarray) -> int:
    """`k`, or fewer if the smallest class could never win a vote of `k`."""
    return min(k, 2 * min(filter(None, np.bincount(labels).tolist())) - 1)


class NearestNeighbours:
    """A majority vote of the k nearest training rows, with the winner's share as confidence."""

    def __init__(self, X: np.ndarray, n_classes: int, k: int) -> None:
        self.X, self.n_classes, self.k = X, n_classes, k
        self.rows = self.labels = np.empty(0, dtype=np.intp)
        self._norms = squared_norms(X)
        self._nearest = np.full((k, len(X)), np.iinfo(np.int64).max)

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        step = max(32, DISTANCES_PER_BLOCK // len(self.X))
        for start in range(len(self.rows), len(rows), step):
            new = self.X[rows[start : start + step]]
            neighbours = squared_distances(new, self.X, self._norms).view(np.int64)
            neighbours &= ~PLACE_MASK
            neighbours |= np.arange(start, start + len(new))[:, None]
            self._keep_nearest(neighbours)
        self.rows, self.labels = rows, labels

    def probabilities(self, rows: np.ndarray | slice) -> np.ndarray:
        voters = self.labels.take(self._nearest[: self._voters(), rows] & PLACE_MASK)
        return np.array([(voters == code).sum(axis=0) for code in range(self.n_classes)]) / len(
            voters
        )

    def judge(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shares = self.probabilities(rows)
        return shares.argmax(axis=0), shares.max(axis=0)

    def _voters(self) -> int:
        return min(self.k, len(self.rows))

    def _keep_nearest(self, newcomers: np.ndarray) -> None:
        """Insertion sort, for all rows of X at once."""
        *closer, farthest = self._nearest
        spare = np.empty_like(farthest)
        for newcomer in newcomers:
            for kept in closer:
                np.maximum(kept, newcomer, out=spare)
                np.minimum(kept, newcomer, out=kept)
                newcomer, spare = spare, newcomer
            np.minimum(farthest, newcomer, out=farthest)


class ThesisNeighbours(NearestNeighbours):
    """With KNN_CONF, and with no more voters than the smallest class could outvote."""

    def __init__(self, X: np.ndarray, n_classes: int, k: int, confidence_neighbours: int) -> None:
        super().__init__(X, n_classes, k)
        self.confidence_neighbours = confidence_neighbours

    def judge(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        predicted = self.probabilities(rows).argmax(axis=0)
        return predicted, knn_confidence(
            self.X[rows], predicted, self.X[self.rows], self.labels, self.confidence_neighbours
        )

    def _voters(self) -> int:
        return most_voters(self.k, self.labels)
