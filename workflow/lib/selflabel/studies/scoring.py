"""Predictions against the hidden truth."""

import numpy as np


def against_the_rest(predicted: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """Scores for each class against the rest, averaged; with two classes, the usual ones."""
    n_classes = max(int(truth.max()), int(predicted.max()), 1) + 1
    cells = np.bincount(truth * n_classes + predicted, minlength=n_classes**2).tolist()
    answers = [sum(cells[code::n_classes]) for code in range(n_classes)]
    accuracy, balanced = [], []
    for code in range(n_classes):
        hits, size = cells[code * (n_classes + 1)], sum(cells[code * n_classes :][:n_classes])
        rest = len(truth) - size
        rejections = rest - (answers[code] - hits)
        accuracy.append((hits + rejections) / len(truth))
        rates = [right / count for right, count in ((hits, size), (rejections, rest)) if count]
        balanced.append(sum(rates) / len(rates))
    return {
        "accuracy": sum(accuracy) / n_classes,
        "balanced_accuracy": sum(balanced) / n_classes,
        "commonest_answer": max(answers) / len(truth),
    }


def over_all_classes(predicted: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """The share of right answers, and the mean of that share over the classes."""
    right = predicted == truth
    sizes = np.bincount(truth)
    recalls = np.bincount(truth, weights=right)[sizes > 0] / sizes[sizes > 0]
    return {"accuracy": float(right.mean()), "balanced_accuracy": float(recalls.mean())}
