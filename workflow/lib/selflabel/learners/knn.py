"""k-NN for a training set that grows: each distance is computed once."""

import numpy as np

from selflabel.learners.distances import pairwise, squared_distances, squared_norms

# A neighbour is one integer: the bits of its squared distance, which sort as the distance does,
# with its place in the training set in the lowest bits. Minima then find neighbours, and of two
# that are equally near (to nine digits) the one that joined first wins.
PLACE_MASK = 2**22 - 1
NO_NEIGHBOUR = np.iinfo(np.int64).max
DISTANCES_PER_BLOCK = 2**17
MOST_KEPT = 300  # of more rows than this, a run needs too few pairs to compute them all


def most_voters(k: int, labels: np.ndarray) -> int:
    """`k`, or fewer if the smallest class could never win a vote of `k`."""
    return min(k, len(labels), 2 * min(filter(None, np.bincount(labels).tolist())) - 1)


class NearestNeighbours:
    """A majority vote of the k nearest training rows, with the winner's share as confidence."""

    def __init__(self, X: np.ndarray, n_classes: int, k: int) -> None:
        self.X, self.n_classes, self.k = X, n_classes, k
        self._nearest = np.full((k, len(X)), NO_NEIGHBOUR)
        self._compared = np.zeros(len(X), dtype=np.intp)  # with how many of the training rows

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        self.rows, self.labels = rows, labels

    def classify(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nearest, start = self._nearest.take(rows, axis=1), self._compared[rows].min()
        if self._compared[rows].max() > start:  # co-training's buffer has new rows among the old
            nearest[:], start = NO_NEIGHBOUR, 0
        _search(nearest, self.X[rows], self.X[self.rows[start:]], start)
        self._nearest[:, rows], self._compared[rows] = nearest, len(self.rows)
        shares = _vote(nearest[: len(self.rows)], self.labels, self.n_classes)
        return shares.argmax(axis=0), shares.max(axis=0)


class ThesisNeighbours:
    """The thesis's k-NN, with KNN_CONF. It keeps the fits that it is told to, for testing."""

    def __init__(self, X: np.ndarray, n_classes: int, k: int, confidence_neighbours: int) -> None:
        self.X, self.n_classes, self.k = X, n_classes, k
        self.confidence_neighbours = confidence_neighbours
        self._distances = pairwise(X, squared_distances, MOST_KEPT)
        self._kept: list[tuple[np.ndarray, int]] = []

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        self.rows, self.labels, self._voters = rows, labels, most_voters(self.k, labels)

    def classify(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distances = self._distances(self.rows, rows)
        nearest = np.sort(_as_neighbours(distances.copy(), 0), axis=0)[: self._voters]
        predicted = _vote(nearest, self.labels, self.n_classes).argmax(axis=0)
        neighbours = self.confidence_neighbours
        return predicted, knn_confidence(distances.T, predicted, self.labels, neighbours)

    def keep_fit(self) -> None:
        self._kept.append((self.labels, self._voters))

    def probabilities(self, X: np.ndarray) -> np.ndarray:
        """Of new rows, under each kept fit. Shape: (classes, fits, rows)."""
        nearest, start = np.full((self.k, len(X)), NO_NEIGHBOUR), 0
        shares, norms = np.empty((self.n_classes, len(self._kept), len(X))), squared_norms(X)
        for fit, (labels, voters) in enumerate(self._kept):
            _search(nearest, X, self.X[self.rows[start : len(labels)]], start, norms)
            shares[:, fit], start = _vote(nearest[:voters], labels, self.n_classes), len(labels)
        return shares


def knn_confidence(
    squared: np.ndarray, predicted: np.ndarray, y_train: np.ndarray, neighbours: int
) -> np.ndarray:
    """KNN_CONF, from squared distances of the shape (rows, training rows)."""
    distances = np.sqrt(np.where(predicted[:, None] == y_train, squared, np.inf), order="C")
    nearest = np.sort(distances, axis=1)[:, :neighbours]
    found = np.isfinite(nearest)
    with np.errstate(divide="ignore"):  # distance 0 ranks first
        return found.sum(axis=1) / nearest.sum(axis=1, where=found)


def _as_neighbours(distances: np.ndarray, first_place: int) -> np.ndarray:
    neighbours = distances.view(np.int64)
    neighbours &= ~PLACE_MASK
    neighbours |= np.arange(first_place, first_place + len(distances))[:, None]
    return neighbours


def _search(
    nearest: np.ndarray, X: np.ndarray, new: np.ndarray, place: int, norms: np.ndarray | None = None
) -> None:
    """Sorts the `new` training rows, from `place` on, into `nearest`: for all of X at once."""
    *closer, farthest = nearest
    spare, step = np.empty_like(farthest), max(32, DISTANCES_PER_BLOCK // len(X))
    norms = squared_norms(X) if norms is None else norms
    for start in range(0, len(new), step):
        distances = squared_distances(new[start : start + step], X, norms)
        for newcomer in _as_neighbours(distances, place + start):
            for kept in closer:
                np.maximum(kept, newcomer, out=spare)
                np.minimum(kept, newcomer, out=kept)
                newcomer, spare = spare, newcomer
            np.minimum(farthest, newcomer, out=farthest)


def _vote(neighbours: np.ndarray, labels: np.ndarray, n_classes: int) -> np.ndarray:
    ballots = (labels == np.arange(n_classes)[:, None]).view(np.int8)
    votes = ballots.take(neighbours & PLACE_MASK, axis=1)
    return votes.sum(axis=1, dtype=np.int8) / len(neighbours)
