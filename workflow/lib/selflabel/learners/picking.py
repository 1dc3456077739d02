"""What both loops share: how learners rank rows, and which rows join the training set.

Scores have the shape (classes, rows).
"""

from typing import NamedTuple, Protocol

import numpy as np


class Learner(Protocol):
    """A classifier that holds the features, and takes rows by their numbers.

    The training set only ever grows at its end, so a learner may keep what it has computed.
    """

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None: ...

    def classify(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The predicted class of each row, and a confidence by which to rank the rows."""
        ...


class Labelled(NamedTuple):
    """The training set L, in the order in which it grew."""

    rows: np.ndarray
    labels: np.ndarray
    rounds: np.ndarray  # 0 for a given label

    @classmethod
    def given(cls, rows: np.ndarray, labels: np.ndarray) -> "Labelled":
        return cls(rows, labels, np.zeros(len(rows), dtype=np.intp))

    def extended(
        self, rows: np.ndarray, labels: np.ndarray, rounds: int | np.ndarray
    ) -> "Labelled":
        return Labelled(
            np.concatenate([self.rows, rows]),
            np.concatenate([self.labels, labels]),
            np.concatenate([self.rounds, np.full(len(rows), rounds)]),
        )


def most_confident(predicted: np.ndarray, confidence: np.ndarray, quota: np.ndarray) -> np.ndarray:
    """Places of the `quota[c]` best rows predicted as each class c; fewer if there are fewer.

    The earlier row wins a tie, so callers pass rows in a seeded random order.
    """
    order = np.argsort(-confidence, kind="stable")
    ranked = predicted[order]
    return np.concatenate([order[ranked == code][:count] for code, count in enumerate(quota)])


def quota_in_ratio(ratio: np.ndarray, labels: np.ndarray, total: int) -> np.ndarray:
    """How many of `total` new rows each class gets, so that `labels` comes nearest to `ratio`."""
    owed = ratio * (len(labels) + total) - np.bincount(labels, minlength=len(ratio))
    owed = np.maximum(owed, 0)
    shares = owed * (total / owed.sum()) if total else np.zeros(len(ratio))
    quota = shares.astype(np.intp)
    quota[np.argsort(quota - shares, kind="stable")[: total - quota.sum()]] += 1
    return quota


def per_class(decisions: np.ndarray) -> np.ndarray:
    """A row of decision values for each class; two classes come as one flat array."""
    return np.array([-decisions, decisions]) if decisions.ndim == 1 else decisions


def logistic_probabilities(decisions: np.ndarray) -> np.ndarray:
    """From a machine for each class, or from a single one for the second of two classes."""
    logistic = 1 / (1 + np.exp(np.minimum(-decisions, 700)))
    if len(decisions) == 1:
        return np.concatenate([1 - logistic, logistic])
    return logistic / logistic.sum(axis=0)


def margins(decisions: np.ndarray) -> np.ndarray:
    """Half the winner's lead; with two classes, that is the size of the decision value."""
    ordered = np.sort(decisions, axis=0)
    return (ordered[-1] - ordered[-2]) / 2


def winners(scores: np.ndarray) -> np.ndarray:
    """`scores.argmax(axis=0)`, which is slow along that axis, with a shortcut for two classes."""
    return (scores[1] > scores[0]).view(np.int8) if len(scores) == 2 else scores.argmax(axis=0)
