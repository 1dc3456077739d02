"""Which of the judged rows join the training set."""

import numpy as np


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
