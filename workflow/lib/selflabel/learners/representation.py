"""Columns on any scales, in any number of views: how much each counts, and their components."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import chdtrc, expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.extmath import randomized_svd, row_norms

from selflabel.learners.kernels import Graph, Scaling

MAX_SAMPLE, MAX_COMPONENTS = 4000, 256
MAX_DENSE_COLUMNS = 1500  # past this, a sparse matrix stays sparse and the axes are approximate
TAIL = 0.005  # the share of a column's values, at either end, that doesn't count for its range
# A column of two values spans only two deviations, and by range alone would drown the others.
MIN_DEVIATIONS = 3
NOISE_MARGIN = 1.08  # a finite sample of noise reaches a little past the theoretical edge
GRAPH_COMPONENTS = 16, 64  # enough to tell neighbours apart, too few for noise to blur them
BY_WIDTH = 2 / 3  # without labels, vectors count by this power of their width; other views alike
VIEW_PRIOR, MAX_VIEW_LABELS = 1.5, 200  # how firmly the views are drawn to their default shares
LONE_PRIOR = 0.05  # the chance that a column matters if it is unrelated to all the others


class Sample:
    """A random sample of the rows, scaled, with all that can be learned from it without labels.

    In `scaled` each view has a total variance of 1, and its columns about the same range. Only a
    view whose rows have one length, as a pretrained model's do, keeps its columns' proportions.
    """

    def __init__(self, X: Any, views: Sequence[np.ndarray], rng: np.random.Generator) -> None:
        self.order, self.seed = rng.permutation(X.shape[0]), int(rng.integers(2**31))
        self.rows, columns = self.order[:MAX_SAMPLE], np.concatenate(views)
        self.view_of = np.repeat(np.arange(len(views)), [len(view) for view in views])
        part = X[self.rows][:, columns].astype(np.float64)
        wide = len(columns) > MAX_DENSE_COLUMNS
        if sparse.issparse(part):
            part = sparse.csr_array(part) if wide else part.toarray()
        low, high, mean, ranges, deviations = _describe(part)
        vectors = [_has_one_length(part[:, self.view_of == view]) for view in range(len(views))]
        self.in_vector = np.array(vectors)[self.view_of]
        self.has_views = len(views) > 1 or vectors[0]  # a pretrained model's vectors count as one
        units = np.where(self.in_vector, 1, np.maximum(ranges, MIN_DEVIATIONS * deviations))
        scale = self._per_view(1 / np.where(ranges > 0, units, np.inf), deviations)
        self.scaling = Scaling(columns, low, high, mean, scale)
        self.scaled = self.scaling(X[self.rows]).astype(np.float32)
        self.deviations = deviations * scale
        # The weights that give the columns their own units back.
        self.unscaled = self._per_view(units * (ranges > 0), self.deviations)
        self._covariance = None if wide else self.scaled.T @ self.scaled / len(self.rows)
        self.relevance = Relevance(part, self.deviations, self._covariance, self.in_vector)
        widths = np.bincount(self.view_of, ranges > 0) + 1e-9
        widths = np.where(vectors, widths, np.average(widths, weights=1 + 1e-9 - np.array(vectors)))
        self.shares = widths**BY_WIDTH / (widths**BY_WIDTH).sum()
        self._spaces: dict[bytes, Space] = {}

    def _per_view(self, factors: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        variances = np.bincount(self.view_of, (factors * deviations) ** 2)
        return factors / np.sqrt(np.where(variances > 0, variances, 1))[self.view_of]

    def including(self, X: Any, rows: np.ndarray) -> tuple["Sample", np.ndarray]:
        """A sample that has these rows too, and their places in it."""
        sample = self
        if len(added := np.setdiff1d(rows, self.rows)):
            sample, parts = copy(self), [self.scaled, self.scaling(X[added]).astype(np.float32)]
            sample.scaled = (sparse.vstack if sparse.issparse(self.scaled) else np.vstack)(parts)
            sample.rows, sample._spaces = np.concatenate([self.rows, added]), {}
        order = np.argsort(sample.rows)
        return sample, order[np.searchsorted(sample.rows, rows, sorter=order)]

    def weighted(self, weights: np.ndarray, shares: np.ndarray | None = None) -> np.ndarray:
        """The columns' weights, with their views' shares of the variance worked in."""
        return weights * np.sqrt(self.shares if shares is None else shares)[self.view_of]

    def space(self, weights: np.ndarray, shares: np.ndarray | None = None) -> "Space":
        weights = self.weighted(weights, shares)
        key = weights.tobytes()
        space = self._spaces.pop(key, None) or Space(self, self._axes(weights.astype(np.float32)))
        self._spaces = dict(list(self._spaces.items())[-2:]) | {key: space}  # for the next fit
        return space

    def _axes(self, weights: np.ndarray) -> np.ndarray:
        size = min(MAX_COMPONENTS, *self.scaled.shape)
        if self._covariance is None:
            weighted = self.scaled @ sparse.diags_array(weights)
            axes = randomized_svd(weighted, size, n_iter=3, random_state=self.seed)[2].T
        else:
            axes = np.linalg.eigh(self._covariance * np.outer(weights, weights))[1][:, ::-1]
        return weights[:, None] * axes[:, :size]

    def learned_shares(self, places: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> Any:
        """The views' shares under which a Gaussian process finds the labels likeliest."""
        labelled, codes = self.scaled[places[-MAX_VIEW_LABELS:]], codes[-MAX_VIEW_LABELS:]
        labelled = labelled @ sparse.diags_array(weights.astype(np.float64))
        parts = (labelled[:, self.view_of == view] for view in range(len(self.shares)))
        kernels = np.array([rbf_kernel(part, gamma=0.25) for part in parts])
        targets = (codes[:, None] == np.unique(codes)).astype(float)
        targets -= targets.mean(axis=0)
        targets /= targets.std() or 1
        n, n_classes = targets.shape
        prior = VIEW_PRIOR * n_classes  # as the likelihood grows with the classes too

        def loss_and_slope(logs: np.ndarray) -> tuple[float, np.ndarray]:
            sizes, noise = np.exp(logs[:-1]), np.exp(logs[-1])
            gram = np.tensordot(sizes, kernels, 1) + 1 + (noise + 0.01) * np.eye(n)
            inverse, shares = np.linalg.inv(gram), sizes / sizes.sum()
            dual, outputs = inverse @ targets, (n_classes - 1) / 2
            loss = outputs * (np.linalg.slogdet(gram)[1] + (dual * targets).sum() / n_classes)
            slope = outputs * (inverse - dual @ dual.T / n_classes)
            by_view = sizes * np.tensordot(kernels, slope, 2) + prior * (shares - self.shares)
            loss -= prior * self.shares @ np.log(shares)
            return loss, np.append(by_view, noise * np.trace(slope))

        start = np.log(np.append(2 * self.shares, 0.3))
        bounds = [(-8, 5)] * len(start)
        sizes = np.exp(minimize(loss_and_slope, start, jac=True, bounds=bounds, tol=1e-3).x[:-1])
        return sizes / sizes.sum()


class Space:
    """The sample's principal components `Z`, the strongest first, and their neighbour graph."""

    def __init__(self, sample: Sample, axes: np.ndarray) -> None:
        Z = sample.scaled @ axes
        variances = Z.var(axis=0)
        real = variances >= 1e-6 * variances.max()  # the others are rounding errors
        self.axes, self.Z = axes[:, real], np.ascontiguousarray(Z[:, real])
        self._scaled, self.variances = sample.scaled, variances[real]
        # How many components pure noise would not give: the Marchenko-Pastur edge.
        edge = np.median(self.variances) * (1 + np.sqrt(min(len(axes) / len(Z), 1))) ** 2
        self.strong = max(2, int((self.variances > NOISE_MARGIN * edge).sum()))
        # Among many separate columns, the weaker components are noise that would blur the graph.
        noisy = len(axes) > GRAPH_COMPONENTS[1] and not sample.has_views
        self.leading = int(
            np.clip(self.strong, 2 if noisy else GRAPH_COMPONENTS[0], GRAPH_COMPONENTS[1])
        )

    @cached_property
    def graph(self) -> Graph:
        # Copies of a row have equal sums, whereas a matrix product may round them differently.
        keys = (self._scaled * np.random.default_rng(0).random(len(self.axes))).sum(axis=1)
        return Graph(self.Z[:, : self.leading], keys)


class Relevance:
    """Which columns matter. The 0/1 columns that code one category are judged together.

    A few labels single out only the strongest columns. But columns that depend on the class also
    depend on each other, which all rows show: a column unrelated to any other is likely useless.
    """

    def __init__(self, X: Any, deviations: np.ndarray, covariance: Any, in_vector: Any) -> None:
        n, self._group_of = X.shape[0], _categories(X)
        in_category = np.bincount(self._group_of)[self._group_of] > 1
        freedoms = np.where(in_category, 1 - X.mean(axis=0), 1) * (deviations > 0)
        # With these factors, sums of squares over a group are Pearson's chi-squared statistics.
        self._factors = np.sqrt(freedoms) / np.where(deviations > 0, deviations, 1)
        self._freedoms = np.maximum(np.bincount(self._group_of, freedoms), 1)
        self._in_vector, self._lone = in_vector, np.zeros(len(self._freedoms))
        if covariance is None or in_vector.all():
            return
        starts = np.unique(self._group_of, return_index=True)[1]
        squares = (covariance * np.outer(self._factors, self._factors)) ** 2
        squares = np.add.reduceat(np.add.reduceat(squares, starts), starts, axis=1)
        np.fill_diagonal(squares, 0)
        pairs = np.outer(self._freedoms, self._freedoms)
        excess = (n * squares - pairs) / np.sqrt(2 * pairs)
        best = np.arange(len(starts)), excess.argmax(axis=1)
        with_one = len(starts) * chdtrc(pairs[best], n * squares[best])
        with_all = chdtrc(pairs.sum(axis=1) - pairs.diagonal() + 1e-9, n * squares.sum(axis=1))
        p = np.minimum(with_one, with_all)
        # Where no columns are clearly related, being unrelated says nothing.
        clearest = ((excess - 5) * np.sqrt(2 * pairs) / n)[~in_vector[starts]].max()
        self._lone = np.clip(clearest / 0.08 - 1, 0, 1) * p / (p + 0.01) * ~in_vector[starts]

    def mild(self, scaled: Any = None, codes: Any = None) -> np.ndarray:
        """Weights of 1, but for columns related neither to another column nor to the labels."""
        evidence = 0 if scaled is None else self._evidence(scaled, codes)[0]
        useless = self._lone * expit(-evidence - np.log(LONE_PRIOR))
        return np.maximum(1 - useless.round(1), LONE_PRIOR)[self._group_of]

    def sharp(self, scaled: Any, codes: np.ndarray) -> np.ndarray:
        """Weights by how much of a column's variance the classes explain."""
        evidence, explained = self._evidence(scaled, codes)
        prior = 0.5 - (0.5 - LONE_PRIOR) * self._lone
        chances = expit(evidence + np.log(prior / (1 - prior)))
        return np.sqrt(chances * (explained + 0.02))[self._group_of] * ~self._in_vector

    def _evidence(self, scaled: Any, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each group: the log Bayes factor that the classes' means differ, and by how much."""
        n, (_, codes, sizes) = len(codes), np.unique(codes, return_inverse=True, return_counts=True)
        members = sparse.csr_array((1 / np.sqrt(sizes[codes]), (codes, np.arange(n))))
        total, explained = (
            np.bincount(self._group_of, (squares - scaled.sum(axis=0) ** 2 / n) * self._factors**2)
            for squares in ((scaled**2).sum(axis=0), ((members @ scaled) ** 2).sum(axis=0))
        )
        between = explained / ((total / self._freedoms + 2) / (n + 1))
        expected = self._freedoms * (len(sizes) - 1)
        effects = np.array([[0.1], [0.5], [2]]) * n / len(sizes) / self._freedoms
        factors = (between * effects / (1 + effects) - expected * np.log1p(effects)) / 2
        return np.logaddexp.reduce(factors - np.log(3)), np.maximum(between - expected, 0) / n


def _describe(X: Any) -> tuple[np.ndarray, ...]:
    """Each column's limits for outliers, mean, range and deviation. Sparse ones are not shifted."""
    if sparse.issparse(X):
        ranges = (X.max(axis=0) - X.min(axis=0)).toarray().ravel()
        variances = np.maximum((X**2).mean(axis=0) - X.mean(axis=0) ** 2, 0)
        limits = np.full(len(ranges), np.inf)
        return -limits, limits, np.zeros(len(ranges)), ranges, np.sqrt(variances)
    ordered, tail = np.sort(X, axis=0), round(TAIL * (len(X) - 1))
    # In a column that is nearly constant, the rare values are all there is to see.
    low, high = np.where(ordered[tail] < ordered[~tail], ordered[[tail, ~tail]], ordered[[0, -1]])
    ranges = high - low
    X = X.clip(low := low - ranges / 2, high := high + ranges / 2)
    return low, high, X.mean(axis=0), ranges, X.std(axis=0)


def _has_one_length(X: Any) -> bool:
    lengths = row_norms(X)
    lengths = lengths[lengths > 0]  # an empty text has no length
    if X.shape[1] < 3 or not lengths.size or ((X == 1).sum() == (X != 0).sum()):
        return False
    return bool(np.abs(lengths - 1).max() < 0.01)


def _categories(X: Any) -> np.ndarray:
    """A group for each column: neighbouring 0/1 columns that are never 1 together share one."""
    is_new = np.ones(X.shape[1], dtype=bool)
    if not sparse.issparse(X):
        binary, start = ((X == 0) | (X == 1)).all(axis=0) & X.any(axis=0), 0
        for column in (np.flatnonzero(binary[1:] & binary[:-1]) + 1).tolist():
            start = column - 1 if is_new[column - 1] else start
            is_new[column] = X[X[:, column] == 1, start:column].any()
    return is_new.cumsum() - 1
