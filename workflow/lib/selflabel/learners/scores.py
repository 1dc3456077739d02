"""From decision values and distances to probabilities and confidences. Classes run down."""

import numpy as np

from selflabel.learners.distances import squared_distances


def per_class(decisions: np.ndarray) -> np.ndarray:
    """A row of decision values for each class; two classes come as one flat array."""
    return np.array([-decisions, decisions]) if decisions.ndim == 1 else decisions


def logistic_probabilities(decisions: np.ndarray) -> np.ndarray:
    logistic = 1 / (1 + np.exp(np.minimum(-decisions, 700)))
    return logistic / logistic.sum(axis=0)


def margins(decisions: np.ndarray) -> np.ndarray:
    """Half the winner's lead; with two classes, that is the size of the decision value."""
    ordered = np.sort(decisions, axis=0)
    return (ordered[-1] - ordered[-2]) / 2


def svm_confidence(decisions: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """SVM_CONF: away from the hyperplane and near a training row. `kernel` has those down."""
    return margins(decisions) * kernel.max(axis=0)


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


def winners(scores: np.ndarray) -> np.ndarray:
    """The class with the highest score, the first of equals: `argmax`, which is slow downwards."""
    best, winner = scores[0], np.zeros(scores.shape[1], dtype=np.intp)
    for code in range(1, len(scores)):
        np.maximum(winner, code * (scores[code] > best), out=winner)
        best = np.maximum(best, scores[code])
    return winner
