"""Which rows to label first, or next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import solve
from sklearn.preprocessing import normalize
from sklearn.utils import check_array, gen_batches

from selflabel.learners.arguments import UNLABELLED, generator_from, number_labels, resolve_views
from selflabel.learners.blending import MAX_HELD_OUT, Blend, labelled_rows
from selflabel.learners.kernels import LEAK, Term, nearest
from selflabel.learners.representation import GRAPH_COMPONENTS, Sample, Space

POOL_PER_PICK, MIN_POOL = 50, 1000  # how many rows the picks are chosen from
SIGNALS = 256  # random signals that are spread over the graph, to measure likeness in it
RARE_EVERY = 20  # one pick in so many may go to a small group that stands apart
MAX_SCANNED = 50_000  # rows that are searched for such groups
ROWS_PER_BLOCK = 2000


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
    With `find`, the picks are the rows likeliest to be of that class. `exclude` are never picked.
    """
    if not isinstance(count, int | np.integer) or count < 0:
        raise ValueError(f"count must be a whole number of 0 or more, not {count!r}.")
    learner = ActiveLearner(X, views, random_state)
    codes, classes = (learner.codes, []) if y is None else number_labels(X, y)
    if find is None:
        return learner.fit(codes).suggest(count, exclude)
    return learner.fit(codes).find([*classes, find].index(find), count, exclude)


class ActiveLearner:
    """Learns from the labels so far, and says which rows to look at next, the best first.

    What needs no labels is computed once, and what does when it is first asked for after a `fit`.
    """

    def __init__(self, X: Any, views: Sequence[Any] | None = None, random_state: Any = 0) -> None:
        names, self._X = getattr(X, "columns", None), check_array(X, accept_sparse="csr")
        columns = resolve_views([slice(None)] if views is None else views, self._X.shape[1], names)
        self._sample = Sample(self._X, columns, generator_from(random_state))
        self._weights = self._sample.relevance.mild()
        self._space = self._sample.space(self._weights)
        self.fit(np.full(self._X.shape[0], UNLABELLED))

    def fit(self, codes: Any) -> Self:
        """`codes` holds each row's class, numbered from 0, or -1 for no label."""
        self.codes = np.array(codes, dtype=np.intp)
        self._classes = np.unique(self.codes[self.codes != UNLABELLED])
        self._ranks = np.where(self.codes < 0, -1, np.searchsorted(self._classes, self.codes))
        for name in ("_blend", "probabilities"):
            vars(self).pop(name, None)
        return self

    @cached_property
    def _blend(self) -> Blend | None:
        return Blend(self._X, self._sample, self._ranks) if len(self._classes) > 1 else None

    @cached_property
    def probabilities(self) -> np.ndarray | None:
        """Those of `AutoClassifier`, of shape (rows, classes); None below two classes."""
        if self._blend is None:
            return None
        probabilities = np.zeros((len(self.codes), self._classes[-1] + 1))
        probabilities[:, self._classes] = self._blend.label(self._X, self._ranks, reuse=True)
        return probabilities

    def suggest(self, count: int, exclude: Sequence[int] = ()) -> np.ndarray:
        """The unlabelled rows whose labels would help most."""
        return self._cover(count, exclude, self._blend)

    def find(self, code: int, count: int, exclude: Sequence[int] = ()) -> np.ndarray:
        """The unlabelled rows likeliest to be of this class.

        Until it has a label, they are typical rows of the regions that no label stands for.
        """
        if code not in self._classes:
            return self._cover(count, exclude, None)
        rows, most = labelled_rows(self._sample, self.codes), MAX_HELD_OUT // 2
        hits, misses = (rows[(self.codes[rows] == code) == hit][:most] for hit in (True, False))
        rows, sizes = np.concatenate([hits, misses]), [len(hits), len(misses)]
        # Ridge regression, in which the misses together count no more than the hits.
        ridges = np.diag(np.repeat([1, max(len(misses) / len(hits), 1)], sizes))
        targets, given = np.repeat([1.0, 0], sizes), self._sample.scaling(self._X[rows])
        if len(self._weights) > GRAPH_COMPONENTS[1]:  # enough columns for a flat border
            weights = sparse.diags_array(self._sample.weighted(self._weights))
            given = normalize(given @ weights)
            direction = solve(given @ given.T + ridges + 1, targets, assume_a="pos") @ given
            scores = self._by_block(lambda scaled: normalize(scaled @ weights) @ direction)
        else:
            axes, sharpness = self._space.axes, 1 / (float(self._space.variances.sum()) or 1)
            term = Term("gaussian", axes, given @ axes, sharpness)
            dual = solve(term.likeness(term.rows) + ridges, targets, assume_a="pos")
            scores = self._by_block(lambda scaled: term.likeness(scaled @ axes) @ dual)
        return self._first(-scores, count, exclude)

    def unfamiliar(self, count: int, exclude: Sequence[int] = ()) -> np.ndarray:
        """The unlabelled rows that are least like any labelled one."""
        if not len(given := labelled_rows(self._sample, self.codes)[:MAX_HELD_OUT]):
            return self.suggest(count, exclude)
        axes = self._space.axes[:, : max(self._space.leading, GRAPH_COMPONENTS[0])]
        Z = self._by_block(lambda scaled: (scaled @ axes).astype(np.float32))
        return self._first(-nearest(Z, Z[given], 1)[0][:, 0], count, exclude)

    def doubted(self, count: int) -> np.ndarray:
        """The labelled rows for which the other labels make another class twice as likely."""
        if self._blend is None:
            return np.arange(0)
        rows, held_out = self._blend.rows, self._blend.held_out
        odds = held_out[np.arange(len(rows)), self._ranks[rows]] / held_out.max(axis=1)
        return rows[np.argsort(odds, kind="stable")[: min(count, (odds < 0.5).sum())]]

    def _by_block(self, function: Callable[[Any], np.ndarray]) -> np.ndarray:
        blocks = gen_batches(len(self.codes), ROWS_PER_BLOCK)
        return np.concatenate([function(self._sample.scaling(self._X[each])) for each in blocks])

    def _open(self, exclude: Sequence[int]) -> np.ndarray:
        return (self.codes == UNLABELLED) & ~np.isin(np.arange(len(self.codes)), list(exclude))

    def _first(self, ranks: np.ndarray, count: int, exclude: Sequence[int]) -> np.ndarray:
        rows = self._sample.order[self._open(exclude)[self._sample.order]]
        return rows[np.argsort(ranks[rows], kind="stable")[:count]]

    def _cover(self, count: int, exclude: Sequence[int], blend: Blend | None) -> np.ndarray:
        given = labelled_rows(self._sample, self.codes)[:MAX_HELD_OUT]
        sample, places = (blend.sample if blend else self._sample).including(self._X, given)
        space = blend.space if blend else sample.space(self._weights)
        is_open, graph = self._open(exclude), space.graph
        fresh = np.sort(np.delete(graph.firsts, graph.node_of[places]))  # no copies
        fresh = fresh[is_open[sample.rows[fresh]]]
        pool = fresh[: max(POOL_PER_PICK * count, MIN_POOL)]
        needs = np.ones(len(sample.rows), np.float32)
        if blend:
            likeliest = np.partition(blend.probabilities, -2, axis=1)
            needs = 1.001 - (likeliest[:, -1] - likeliest[:, -2])
        as_row, as_pick = _profiles(space, sample.seed)
        covered = (as_row @ as_pick[places].T).max(axis=1, initial=-1)
        picks = sample.rows[pool[_greedy(as_row @ as_pick[pool].T, covered, needs, count)]].tolist()
        for turn in range((-len(given) - 1) % RARE_EVERY, len(picks), RARE_EVERY):
            seen = {*np.flatnonzero(self.codes != UNLABELLED).tolist(), *picks[:turn]}
            groups = (group for group in self._rare_groups if seen.isdisjoint(group))
            picks[turn:turn] = next(([group[0]] for group in groups if is_open[group[0]]), [])
        # Only a count past the pool's size reaches the other rows, copies last.
        rest = [sample.rows[fresh], sample.order[is_open[sample.order]]]
        return pd.unique(np.concatenate([np.array(picks, dtype=np.intp), *rest]))[:count]

    @cached_property
    def _rare_groups(self) -> list[list[int]]:
        """Small groups of rows that are nearer to each other than to the rest, the clearest first.

        The sample may miss such a group, and its components may not show it.
        """
        rows = self._sample.order[:MAX_SCANNED]
        if len(rows) < MIN_POOL:
            return []
        limits = np.full(len(self._weights), np.inf)
        unclipped = replace(self._sample.scaling, low=-limits, high=limits)
        axes = np.random.default_rng(self._sample.seed).normal(size=(len(limits), 128))
        # A random projection keeps all distances, roughly.
        axes = self._sample.weighted(self._weights)[:, None] * np.linalg.qr(axes)[0]
        blocks = gen_batches(len(rows), ROWS_PER_BLOCK)
        parts = ((unclipped(self._X[rows[each]]) @ axes).clip(-1e3, 1e3) for each in blocks)
        Z = np.vstack(list(parts), dtype=np.float32)
        order = np.argsort(-nearest(Z, Z[:256], 3)[0][:, -1])
        far, others = np.split(order, [len(rows) // 50])
        apart = nearest(Z[far], Z[np.sort(others)[:1000]], 1)[0][:, 0]
        within, found = nearest(Z[far], Z[far], 50)
        gaps = apart - 1.4 * within[:, 5]
        groups: list[list[int]] = []
        for row in np.argsort(-gaps)[: (gaps > 0).sum()]:
            group = rows[far[found[row, within[row] < apart[row]]]].tolist()
            if known := next((known for known in groups if not set(group).isdisjoint(known)), None):
                known += set(group).difference(known)
            else:
                groups.append(group)
        return groups


def _profiles(space: Space, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Two vectors for each row, whose product says how well a pick stands for a row.

    It adds their likeness in the graph to the pick's likeness to the row's neighbourhood.
    """
    graph = space.graph
    signals = np.random.default_rng(seed).standard_normal((len(graph.nodes), SIGNALS), np.float32)
    in_graph = normalize(graph.spreader(LEAK)(signals))[graph.node_of]
    around = own = normalize((space.Z - space.Z.mean(axis=0))[:, : GRAPH_COMPONENTS[1]])
    for _ in range(3):
        around = graph.from_rows @ around[graph.firsts]
    return np.hstack([in_graph, normalize(around)]), np.hstack([in_graph, own])


def _greedy(likeness: np.ndarray, covered: np.ndarray, needs: np.ndarray, count: int) -> np.ndarray:
    """The columns that most raise Σ need · (a row's likeness to its best column), one by one."""
    likeness -= covered[:, None]
    gains = needs @ np.maximum(likeness, 0, out=likeness)
    picks = np.empty(min(count, len(gains)), dtype=np.intp)
    for turn in range(len(picks)):
        picks[turn] = pick = gains.argmax()
        rows = np.flatnonzero(likeness[:, pick])
        lost = np.minimum(likeness[rows], likeness[rows, pick, None])
        likeness[rows] -= lost
        gains -= needs[rows] @ lost
        gains[pick] = -np.inf
    return picks
