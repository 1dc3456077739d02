"""k-NN for a training set that grows: each distance is computed once."""

import numpy as np

from selflabel.learners.distances import squared_distances, squared_norms

# A neighbour is one integer: the bits of its squared distance, which sort as the distance does,
# with its place in the training set in the lowest bits. Minima then find neighbours, and of two
# that are equally near (to nine digits) the one that joined first wins.
PLACE_MASK = 2**22 - 1
NO_NEIGHBOUR = np.iinfo(np.int64).max
DISTANCES_PER_BLOCK = 2**18


def most_voters(k: int, labels: np.ndarray) -> int:
    """`k`, or fewer if the smallest class could never win a vote of `k`."""
    return min(k, len(labels), 2 * min(filter(None, np.bincount(labels).tolist())) - 1)


class NearestNeighbours:
    """A majority vote of the k nearest training rows, for the rows that are not among those."""

    def __init__(self, X: np.ndarray, n_classes: int, k: int) -> None:
        self.X, self.n_classes, self.labels = X, n_classes, np.empty(0, dtype=np.intp)
        self._norms, self._nearest = squared_norms(X), np.full((k, len(X)), NO_NEIGHBOUR)

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        known, self.labels = len(self.labels), labels
        if len(others := np.delete(np.arange(len(self.X)), rows)):
            nearest = self._nearest.take(others, axis=1)
            _search(nearest, self.X[others], self._norms[others], self.X[rows[known:]], known)
            self._nearest[:, others] = nearest

    def classify(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The confidence is the winner's share of the votes."""
        shares = _vote(self._nearest[: len(self.labels), rows], self.labels, self.n_classes)
        return shares.argmax(axis=0), shares.max(axis=0)


class ThesisNeighbours:
    """The thesis's k-NN, with KNN_CONF. Each fit finds the neighbours of all rows of X."""

    def __init__(self, X: np.ndarray, n_classes: int, k: int, confidence_neighbours: int) -> None:
        self.X, self.n_classes, self.confidence_neighbours = X, n_classes, confidence_neighbours
        self._norms, self._nearest = squared_norms(X), np.full((k, len(X)), NO_NEIGHBOUR)
        self._training = X[:0]

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        known, self._training, self.labels = len(self._training), self.X[rows], labels
        _search(self._nearest, self.X, self._norms, self._training[known:], known)
        self._voters = self._nearest[: most_voters(len(self._nearest), labels)]

    def probabilities(self, rows: np.ndarray | slice) -> np.ndarray:
        return _vote(self._voters[:, rows], self.labels, self.n_classes)

    def classify(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        predicted = self.probabilities(rows).argmax(axis=0)
        return predicted, knn_confidence(
            self.X[rows], predicted, self._training, self.labels, self.confidence_neighbours
        )


def knn_confidence(
    X: np.ndarray, predicted: np.ndarray, X_train: np.ndarray, y_train: np.ndarray, neighbours: int
) -> np.ndarray:
    """KNN_CONF: 1 / the mean distance to the nearest training rows of the predicted class."""
    distances = np.sqrt(squared_distances(X, X_train))
    distances[predicted[:, None] != y_train] = np.inf
    nearest = np.sort(distances, axis=1)[:, :neighbours]
    found = np.isfinite(nearest)
    with np.errstate(divide="ignore"):  # distance 0 ranks first
        return found.sum(axis=1) / nearest.sum(axis=1, where=found)


def _search(
    nearest: np.ndarray, X: np.ndarray, norms: np.ndarray, new: np.ndarray, at: int
) -> None:
    """Insertion sort of `new` training rows, the first in place `at`, for all of X at once."""
    *closer, farthest = nearest
    spare, step = np.empty_like(farthest), max(32, DISTANCES_PER_BLOCK // len(X))
    for start in range(0, len(new), step):
        newcomers = squared_distances(new[start : start + step], X, norms).view(np.int64)
        newcomers &= ~PLACE_MASK
        newcomers |= np.arange(at + start, at + start + len(newcomers))[:, None]
        for newcomer in newcomers:
            for kept in closer:
                np.maximum(kept, newcomer, out=spare)
                np.minimum(kept, newcomer, out=kept)
                newcomer, spare = spare, newcomer
            np.minimum(farthest, newcomer, out=farthest)


def _vote(neighbours: np.ndarray, labels: np.ndarray, n_classes: int) -> np.ndarray:
    ballots = (labels == np.arange(n_classes)[:, None]).view(np.int8)
    votes = ballots.take(neighbours & PLACE_MASK, axis=1)
    return votes.sum(axis=1, dtype=np.int8) / len(neighbours)
