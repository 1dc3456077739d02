"""The models that `AutoClassifier` blends. Each rests on another assumption about the classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, lapack, solve
from scipy.special import softmax
from sklearn.utils import gen_batches

from selflabel.learners.base import stratified_folds
from selflabel.learners.distances import squared_distances, squared_norms
from selflabel.learners.kernels import FADING, Term
from selflabel.learners.representation import Sample, Space

MAX_COLUMNS = 64  # for the kernel on the most relevant columns
MAX_CLUSTERED, CLUSTER_ROUNDS = 10, 10  # classes, and rounds of expectation-maximisation
MAX_LABELS, ROWS_PER_BLOCK = 50_000, 2000
TINY = 1e-9

ASSUMPTIONS = {
    "smooth kernel": "nearly flat borders, drawn through all columns, divide the classes",
    "strong components": "the classes differ along the strongest directions of the data",
    "neighbour graph": "rows that chains of near neighbours join share a class",
    "graph and kernel": "both chains of neighbours and plain nearness count",
    "unscaled columns": "the columns share a unit, so those that vary more matter more",
    "self-trained clusters": "each class is one or two round clusters",
    "relevant columns": "a few columns decide the class",
    "all labels": "further labels refine the borders",
}


class Fit(NamedTuple):
    """Scores are centred on 0 and have shape (rows, classes)."""

    held_out: np.ndarray  # of the labelled rows, each with its own label hidden
    scores: np.ndarray  # of the sample's rows
    terms: list[Term]  # give those scores for any row, with the offsets
    offsets: Any = 0


class Candidate(NamedTuple):
    name: str
    prior: float  # its part in the blend where the labels can't tell the candidates apart
    space: Space
    fit: Fit


class Kernel(NamedTuple):
    gram: np.ndarray  # among the labelled rows
    apply: Callable[[np.ndarray], tuple[Term, np.ndarray]]  # dual weights to a term and its scores


@dataclass(frozen=True)
class Task:
    """The labelled rows' places in the sample, and their classes."""

    sample: Sample
    places: np.ndarray
    codes: np.ndarray

    @property
    def targets(self) -> np.ndarray:
        return _centred(self.codes, self.codes.max() + 1)

    def candidates(self, space: Space, prior: float, graph: bool = True) -> Iterator[Candidate]:
        smooth, strong = self.gaussian(space, None, 0.15), self.gaussian(space, space.strong, 1)
        yield Candidate("smooth kernel", 0.05 * prior, space, self.ridge(0.02, smooth))
        yield Candidate("strong components", 0.12 * prior, space, self.ridge(0.1, strong))
        if graph:
            chains, near = self.graph(space), self.gaussian(space, max(space.leading, 32), 2)
            yield Candidate("neighbour graph", 0.4 * prior, space, self.ridge(0.05, chains))
            yield Candidate("graph and kernel", 0.2 * prior, space, self.ridge(0.03, chains, near))

    def ridge(self, ridge: float, *kernels: Kernel) -> Fit:
        """Ridge regression on a sum of kernels. Leave-one-out scores come in closed form."""
        # A constant added to a kernel gives its regression an intercept.
        gram = sum(kernel.gram for kernel in kernels) + 1 + ridge * np.eye(len(self.places))
        root = lapack.dtrtri(cholesky(gram, check_finite=False))[0]
        dual = (root @ (root.T @ self.targets)).astype(np.float32)
        terms, scores = zip(*(kernel.apply(dual) for kernel in kernels), strict=True)
        held_out = self.targets - dual / squared_norms(root).astype(np.float32)[:, None]
        return Fit(held_out, sum(scores) + dual.sum(axis=0), list(terms), dual.sum(axis=0))

    def gaussian(self, space: Space, size: int | None, sharpness: float) -> Kernel:
        """Rows are alike if they are near in the first `size` components."""
        sharpness /= 2 * float(space.variances[:size].sum()) or 1
        term = Term("gaussian", space.axes, space.Z[self.places, :size], sharpness)
        K = term.likeness(space.Z)
        return Kernel(K[self.places], lambda dual: (replace(term, weights=dual), K @ dual))

    def graph(self, space: Space) -> Kernel:
        """Rows are alike if chains of near neighbours join them: (Laplacian + leak)⁻²."""
        graph = space.graph
        sources, n = graph.node_of[self.places], len(graph.nodes)
        spread = graph.spreader(graph.leak(sources))
        half = spread((np.arange(n)[:, None] == sources).astype(np.float32))
        # Scaled to a diagonal of 1, or a label in a remote corner would outweigh the others.
        half /= (lengths := np.linalg.norm(half, axis=0) + TINY)
        node_lengths = np.full((n, 1), np.median(lengths))
        node_lengths[sources, 0] = lengths

        def apply(dual: np.ndarray) -> tuple[Term, np.ndarray]:
            scores = spread(half @ dual) / node_lengths
            term = Term("neighbours", space.axes, graph.nodes, FADING, scores)
            return term, graph.from_rows @ scores

        return Kernel(half.T @ half, apply)

    def relevant_columns(self) -> Fit:
        """A kernel on columns weighted by the labels. Hidden labels don't set the weights."""
        labelled, targets = self.sample.scaled[self.places], self.targets
        folds, held_out = stratified_folds(self.codes), np.empty_like(targets)
        for fold in [*np.unique(folds), None]:
            seen = folds != fold
            axes = self._relevant_axes(labelled[seen], self.codes[seen])
            term = Term("laplace", axes, labelled[seen] @ axes, 0.25)
            K = term.likeness(labelled @ axes) + 1
            dual = cho_solve(cho_factor(K[seen] + 0.1 * np.eye(seen.sum())), targets[seen])
            held_out[~seen] = K[~seen] @ dual
        dual = dual.astype(np.float32)
        scores = (term.likeness(self.sample.scaled @ axes) + 1) @ dual
        return Fit(held_out, scores, [replace(term, weights=dual)], dual.sum(axis=0))

    def _relevant_axes(self, labelled: Any, codes: np.ndarray) -> np.ndarray:
        weights = self.sample.relevance.sharp(labelled, codes)
        spreads = weights * self.sample.deviations
        kept = np.argsort(-spreads, kind="stable")[: np.clip(np.sum(spreads > 0), 1, MAX_COLUMNS)]
        weights /= np.sqrt(2) * np.linalg.norm(spreads[kept]) or 1
        return ((np.arange(len(weights))[:, None] == kept) * weights[kept]).astype(np.float32)

    def all_labels(self, space: Space, X: Any, rows: np.ndarray, codes: np.ndarray) -> Fit:
        """Learns from the labelled `rows` that are too many for the other candidates."""
        sharpness = 1 / (float(space.variances.sum()) or 1)
        term = Term("gaussian", space.axes, space.Z[self.places], sharpness)
        normal = 0.01 * term.likeness(term.rows.astype(float)) + 1e-4 * np.eye(len(term.rows))
        sums, rows = np.zeros((len(term.rows), self.codes.max() + 1)), rows[:MAX_LABELS]
        for block in gen_batches(len(rows), ROWS_PER_BLOCK):
            K = term.likeness(self.sample.scaling(X[rows[block]]) @ space.axes)
            normal += K.T @ K
            sums += K.T @ _centred(codes[rows[block]], sums.shape[1])
        term = replace(term, weights=solve(normal, sums, assume_a="pos").astype(np.float32))
        scores = term.likeness(space.Z) @ term.weights
        return Fit(scores[self.places], scores, [term])

    def clusters(self, space: Space) -> Fit:
        """A Gaussian mixture, with two round clusters a class, trained on its own soft labels."""
        folds, held_out = stratified_folds(self.codes), np.empty_like(self.targets)
        for fold in [*np.unique(folds), None]:
            seen = folds != fold
            term = _mixture(space, self.places[seen], self.codes[seen], held_out.shape[1])
            held_out[~seen] = term.likeness(space.Z[self.places])[~seen] @ term.weights
        return Fit(held_out, term.likeness(space.Z) @ term.weights, [term])


def _centred(codes: np.ndarray, n_classes: int) -> np.ndarray:
    return (codes[:, None] == np.arange(n_classes)) - np.float32(1 / n_classes)


def _mixture(space: Space, places: np.ndarray, codes: np.ndarray, n_classes: int) -> Term:
    Z, class_of = space.Z, np.arange(2 * n_classes) // 2
    members, barred = np.zeros((2, 2 * n_classes, len(Z)), np.float32)
    barred[:, places] = np.where(class_of[:, None] == codes, 0, np.inf)
    for code in np.unique(codes):  # A class is first split across its longest direction.
        rows = places[codes == code]
        centred = Z[rows, :8] - Z[rows, :8].mean(axis=0)
        members[2 * code + (centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0), rows] = 1
    norms = squared_norms(Z)
    for _ in range(CLUSTER_ROUNDS):
        sizes = members.sum(axis=1, keepdims=True) + TINY
        centres = members @ Z / sizes
        distances = squared_distances(centres, Z, norms)
        # To the centre of the other members, or in many dimensions no row ever changes sides.
        distances *= (sizes / np.maximum(sizes - members, np.minimum(sizes, 1))) ** 2
        width = 2 * float((members * distances).sum() / members.sum()) / Z.shape[1] + 1e-4
        # Without the floor, numbers too small for single precision would slow the products down.
        members = softmax(np.log(sizes) - distances / width - barred, axis=0)
        members[members < TINY] = 0
    weights = _centred(class_of, n_classes)
    return Term("mixture", space.axes, centres, 1 / width, weights, np.log(sizes[:, 0]))
