"""The thesis's two confidence measures, for scikit-learn classifiers."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.pipeline import Pipeline

from selflabel.learners.distances import squared_distances
from selflabel.learners.scores import knn_confidence, per_class, svm_confidence


def svm_conf(
    model: Any, X: Any, predicted: np.ndarray, X_train: Any, y_train: np.ndarray
) -> np.ndarray:
    """The size of the decision value, times the largest kernel value with a training row."""
    decisions = per_class(model.decision_function(X).T)
    svm, X, X_train = _as_the_last_step_sees_them(model, X, X_train)
    if getattr(svm, "kernel", None) != "rbf":
        raise ValueError(f"svm_conf needs an SVM with kernel='rbf', not {svm}.")
    width = X_train.shape[1]
    gamma = {"scale": 1 / (width * X_train.var() or 1), "auto": 1 / width}.get(svm.gamma, svm.gamma)
    distances = squared_distances(X_train - X_train[0], X - X_train[0])
    return svm_confidence(decisions, np.exp(-gamma * distances))


def knn_conf(
    model: Any,
    X: Any,
    predicted: np.ndarray,
    X_train: Any,
    y_train: np.ndarray,
    neighbours: int = 7,
) -> np.ndarray:
    """The inverse of the mean distance to the nearest training rows of the predicted class."""
    _, X, X_train = _as_the_last_step_sees_them(model, X, X_train)
    predicted, y_train = np.asarray(predicted), np.asarray(y_train)
    return knn_confidence(X - X_train[0], predicted, X_train - X_train[0], y_train, neighbours)


def _as_the_last_step_sees_them(model: Any, *matrices: Any) -> tuple[Any, ...]:
    while isinstance(model, Pipeline):
        if len(model) > 1:
            matrices = tuple(model[:-1].transform(X) for X in matrices)
        model = model[-1]
    return model, *(np.asarray(X.toarray() if sparse.issparse(X) else X, float) for X in matrices)
