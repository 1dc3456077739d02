"""The form of a fitted `AutoClassifier`, and the neighbour graph.

A row is scaled, and projected into a few spaces. In each, terms compare it with reference rows.
The probabilities are the softmax of the terms' sum. Saved models hold exactly this, so what
`Scaling`, `Term` and `Predictor` compute must never change; a new kind of term may be added.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.special import softmax
from sklearn.utils import gen_batches

from selflabel.learners.distances import squared_norms

ROWS_PER_BLOCK = 500
NEIGHBOURS = 12
FADING = 4.0  # a neighbour counts about exp(-FADING · its squared distance / the farthest one's)
ONE_SIDED = 0.2  # the weight of a link that only one of its two rows asks for
LEAK = 0.02  # the smaller, the farther a label travels through the graph
REACH = 5  # how many links it travels at that leak
MIN_LEAK = 1e-4


@dataclass(frozen=True)
class Scaling:
    """Chooses the columns, reins in outliers, and shifts and scales what is left."""

    columns: np.ndarray
    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    scale: np.ndarray

    def __call__(self, X: Any) -> Any:
        if sparse.issparse(X) and np.isinf(self.low).all():
            return sparse.csr_array(X)[:, self.columns] @ sparse.diags_array(self.scale)
        X = X[:, self.columns].toarray() if sparse.issparse(X) else X.take(self.columns, axis=1)
        return (X.clip(self.low, self.high) - self.mean) * self.scale


@dataclass(frozen=True)
class Term:
    """Scores each class by a row's likeness to `rows`, times `weights` of shape (rows, classes)."""

    kind: str
    axes: np.ndarray  # project scaled rows into the space; `rows` have its first columns
    rows: np.ndarray
    sharpness: float
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0))
    bias: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def likeness(self, Z: np.ndarray) -> Any:
        Z, rows = Z[:, : self.rows.shape[1]], self.rows.astype(Z.dtype, copy=False)
        if self.kind == "linear":
            return Z @ rows.T
        if self.kind == "neighbours":
            return _links(*nearest(Z, rows, NEIGHBOURS), len(rows), self.sharpness)
        # One product gives -sharpness · squared distance, with no further pass over the result.
        left = np.column_stack([Z, squared_norms(Z), np.ones_like(Z[:, 0])])
        right = np.column_stack([-2 * rows, np.ones_like(rows[:, 0]), squared_norms(rows)])
        exponents = left @ (-self.sharpness * right).T
        if self.kind == "mixture":
            return softmax(exponents + self.bias, axis=1)
        if self.kind == "laplace":
            exponents = -np.sqrt(np.abs(exponents, out=exponents), out=exponents)
        elif self.kind != "gaussian":
            raise ValueError(f"The model has a term of the unknown kind {self.kind!r}.")
        return np.exp(exponents, out=exponents)


@dataclass(frozen=True)
class Predictor:
    scaling: Scaling
    spaces: list[list[Term]]  # the terms of one space share their axes
    offsets: np.ndarray

    @classmethod
    def summing(cls, scaling: Scaling, terms: Iterable[Term], offsets: np.ndarray) -> Self:
        """Terms that differ only in their weights become one."""
        spaces: dict[int, dict[Any, Term]] = {}
        for term in terms:
            alike = spaces.setdefault(id(term.axes), {})
            if (key := (term.kind, id(term.rows), term.sharpness)) in alike:
                term = replace(term, weights=term.weights + alike[key].weights)
            alike[key] = replace(term, weights=term.weights.astype(np.float32))
        return cls(scaling, [list(alike.values()) for alike in spaces.values()], offsets)

    def __call__(self, X: Any) -> np.ndarray:
        """Shape: (rows, classes). In double precision, so that no row depends on its block."""
        probabilities = np.empty((X.shape[0], len(self.offsets)))
        for block in gen_batches(X.shape[0], ROWS_PER_BLOCK):
            scaled, scores = self.scaling(X[block]), self.offsets
            for terms in self.spaces:
                Z = scaled @ terms[0].axes
                scores = sum((term.likeness(Z) @ term.weights for term in terms), scores)
            probabilities[block] = softmax(scores, axis=1)
        return probabilities

    def state(self) -> dict[str, Any]:
        def stored(terms: list[Term]) -> dict[str, Any]:
            parts = [{k: v for k, v in vars(term).items() if k != "axes"} for term in terms]
            return {"axes": terms[0].axes, "terms": parts}

        spaces = [stored(terms) for terms in self.spaces]
        return {"scaling": dict(vars(self.scaling)), "spaces": spaces, "offsets": self.offsets}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        spaces = [[Term(axes=s["axes"], **term) for term in s["terms"]] for s in state["spaces"]]
        return cls(Scaling(**state["scaling"]), spaces, state["offsets"])


def nearest(A: np.ndarray, B: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row of A's squared distances to its nearest rows of B, ascending, and those rows."""
    count, depth = min(count, len(B)), max(1, int(np.sqrt(len(B) / count)))
    width = -(-len(B) // depth)
    # One product in single precision ranks B. Its padding is infinitely far.
    ranking = np.zeros((B.shape[1] + 1, depth * width), np.float32)
    ranking[:-1, : len(B)], ranking[-1] = -2 * B.T, 1e30
    ranking[-1, : len(B)] = squared_norms(B)
    distances, found = np.empty((len(A), count), A.dtype), np.empty((len(A), count), np.intp)
    for block in gen_batches(len(A), 128):
        part = A[block]
        ranks = np.column_stack([part, np.ones(len(part))]).astype(np.float32) @ ranking
        # The nearest rows lie in the groups with the least minima, so few need sorting.
        groups = ranks.reshape(-1, depth, width).min(axis=1).argpartition(count - 1)[:, :count]
        members = (groups[:, :, None] + width * np.arange(depth)).reshape(len(part), -1)
        best = np.take_along_axis(ranks, members, 1).argpartition(count - 1)[:, :count]
        found[block] = np.take_along_axis(members, best, 1)
        gaps = B[found[block]] - part[:, None]
        distances[block] = np.einsum("ijk,ijk->ij", gaps, gaps)
    order = distances.argsort(axis=1)
    return np.take_along_axis(distances, order, 1), np.take_along_axis(found, order, 1)


def _links(distances: np.ndarray, found: np.ndarray, width: int, fading: float) -> Any:
    """Weights that sum to 1, and fall to 0 at the last neighbour, where ties are then harmless."""
    weights = np.exp(-fading * distances / np.maximum(distances[:, -1:], 1e-12)) - np.exp(-fading)
    weights = weights.clip(0).astype(distances.dtype)
    weights /= weights.sum(axis=1, keepdims=True) + 1e-4
    starts = np.arange(0, found.size + 1, found.shape[1])
    return sparse.csr_array((weights.ravel(), found.ravel(), starts), (len(found), width))


class Graph:
    """Links each row to its nearest ones. Rows with equal `keys` are copies, and make one node."""

    def __init__(self, Z: np.ndarray, keys: np.ndarray) -> None:
        _, self.firsts, self.node_of = np.unique(keys, return_index=True, return_inverse=True)
        self.nodes, n = Z[self.firsts], len(self.firsts)
        distances, found = nearest(self.nodes, self.nodes, NEIGHBOURS + 1)
        # A row of the sample meets itself among the nodes, as it will when it is predicted.
        self.from_rows = _links(distances[:, :NEIGHBOURS], found[:, :NEIGHBOURS], n, FADING)
        self.from_rows, others = self.from_rows[self.node_of], slice(min(n - 1, 1), None)
        self._asked = asked = _links(distances[:, others], found[:, others], n, FADING)
        links = (asked * asked.T).sqrt() + ONE_SIDED * (asked + asked.T) / 2
        self.links = links / (links.sum() / n or 1)

    def leak(self, sources: np.ndarray) -> float:
        """Smaller where clusters are long and thin, or labels would fade before their ends."""
        steps = dijkstra(self._asked, False, sources, unweighted=True, min_only=True)
        farthest = steps[np.isfinite(steps)].max(initial=REACH)
        # Many labels need not travel far, which would be slow.
        leak = np.clip((len(sources) / 1000) ** 2, LEAK, 0.5)
        return max(float(leak * (REACH / farthest) ** 3), MIN_LEAK)

    def spreader(self, leak: float) -> Callable[[np.ndarray], np.ndarray]:
        """Multiplies by about (Laplacian + leak)⁻¹, by Jacobi steps with momentum, and centres."""
        pace = 2 / (1 + (1 - (1 + leak) ** -2) ** 0.5)
        factors = (pace / (self.links.sum(axis=1) + leak)).astype(np.float32)[:, None]
        step = sparse.csr_array(self.links * factors, dtype=np.float32)

        def spread(sources: np.ndarray) -> np.ndarray:
            sources = (sources - sources.mean(axis=0)).astype(np.float32, copy=False) * factors
            values, before = sources.copy(), np.zeros_like(sources)
            for _ in range(int(2.2 / leak**0.5) + 1):
                before *= 1 - pace
                before += sources
                before += step @ values
                values, before = before, values
            return values - values.mean(axis=0)

        return spread
