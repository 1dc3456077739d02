"""Two measures of how like a row is to each labelled row, and ridge regression on them.

`Z` holds the rows to learn from, with the `n_labelled` labelled ones first.
"""

from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.csgraph import dijkstra
from scipy.special import softmax
from sklearn.neighbors import NearestNeighbors

from selflabel.learners.distances import gaussian_kernel
from selflabel.learners.representation import distinct_rows

NEIGHBOURS = 10
FADING = 4  # the farthest neighbour counts exp(-FADING) times as much as an equal row
ONE_SIDED = 0.1  # the weight of a link that only one of its two rows asks for
LEAK = 0.02  # the smaller, the farther a label travels through the graph
REACH = 5  # how many links it travels at that leak
MIN_LEAK = 1e-4  # keeps the matrix well enough conditioned for single precision, twice as fast
INTERCEPT = 1  # a constant added to a kernel gives its regression an intercept


class Kernel(Protocol):
    gram: np.ndarray  # among the labelled rows

    def __call__(self, Z: np.ndarray) -> np.ndarray: ...


class GaussianKernel:
    """Rows are alike if they are near in the first `size` columns."""

    def __init__(self, Z: np.ndarray, n_labelled: int, size: int | None, sharpness: float) -> None:
        self._size, self._rows = size, Z[:n_labelled, :size].copy()
        mean_squared_distance = 2 * Z[:, :size].var(axis=0).sum()
        self._gamma = sharpness / (mean_squared_distance or 1)
        self.gram = self(self._rows)

    def __call__(self, Z: np.ndarray) -> np.ndarray:
        return gaussian_kernel(Z[:, : self._size], self._rows, self._gamma)


class GraphKernel:
    """Rows are alike if chains of near neighbours join them: (Laplacian + leak)⁻², centred."""

    def __init__(self, Z: np.ndarray, n_labelled: int, size: int) -> None:
        self._size = size
        # Copies of a row would be each other's only neighbours.
        firsts, node_of = distinct_rows(Z[:, :size])
        nodes, labelled = Z[firsts, :size], node_of[:n_labelled]
        neighbours = min(NEIGHBOURS, max(len(nodes) - 1, 1))
        self._nodes, self._neighbours = nodes, neighbours
        asked = self._links(None if len(nodes) > 1 else nodes)
        sources = (np.arange(len(nodes))[:, None] == labelled) - 1 / len(nodes)
        self._of_nodes = _spread(asked, sources, _leak(asked, labelled))
        # Scaled to a diagonal of 1, or a label in a remote corner would outweigh the others.
        lengths = np.sqrt(self._of_nodes[labelled].diagonal().clip(min=1e-12))
        node_lengths = np.full(len(nodes), np.median(lengths))
        node_lengths[labelled] = lengths
        self._of_nodes /= np.outer(node_lengths, lengths)
        self.gram = self._of_nodes[labelled]

    def __call__(self, Z: np.ndarray) -> np.ndarray:
        return self._links(Z[:, : self._size]) @ self._of_nodes

    def _links(self, Z: np.ndarray | None) -> sparse.csr_array:
        """Each row's weights on its nearest nodes; for None, each node's on the other nodes."""
        search = NearestNeighbors(n_neighbors=self._neighbours, algorithm="brute").fit(self._nodes)
        distances, nearest = search.kneighbors(Z)
        relative = distances / np.maximum(distances[:, -1:], np.finfo(float).tiny)
        weights = softmax(-FADING * relative**2, axis=1)
        starts = np.arange(0, nearest.size + 1, nearest.shape[1])
        shape = len(nearest), len(self._nodes)
        return sparse.csr_array((weights.ravel(), nearest.ravel(), starts), shape)


def _leak(asked: sparse.csr_array, labelled: np.ndarray) -> float:
    """Smaller where clusters are long and thin, or the labels would fade before their ends."""
    steps = dijkstra(asked, directed=False, indices=labelled, unweighted=True, min_only=True)
    farthest = steps[np.isfinite(steps)].max(initial=REACH)
    return max(LEAK * (REACH / farthest) ** 3, MIN_LEAK)


def _spread(asked: sparse.csr_array, sources: np.ndarray, leak: float) -> np.ndarray:
    links = (asked * asked.T).sqrt() + ONE_SIDED * (asked + asked.T) / 2
    degrees = links.sum(axis=1)
    laplacian = (sparse.diags_array(degrees) - links) / degrees.mean()
    leaking = (laplacian + leak * sparse.eye_array(len(degrees))).astype(np.float32)
    factor = cho_factor(leaking.toarray(order="F"), overwrite_a=True, check_finite=False)
    once = cho_solve(factor, sources.astype(np.float32), check_finite=False)
    return cho_solve(factor, once, check_finite=False).astype(np.float64)


class RidgeModel:
    """Ridge regression on the sum of some kernels. Leave-one-out scores come in closed form."""

    def __init__(self, targets: np.ndarray, ridge: float, *kernels: Kernel) -> None:
        self._kernels = kernels
        gram = sum(kernel.gram for kernel in kernels) + INTERCEPT
        inverse = np.linalg.inv(gram + ridge * np.eye(len(targets)))
        centred = targets - 1 / targets.shape[1]
        self._dual = inverse @ centred
        self.held_out = centred - self._dual / inverse.diagonal()[:, None]

    def scores(self, Z: np.ndarray) -> np.ndarray:
        intercepts = INTERCEPT * self._dual.sum(axis=0)
        return sum(kernel(Z) @ self._dual for kernel in self._kernels) + intercepts
