"""Any scikit-learn classifier as a learner for the two loops."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

from selflabel.learners.knn import PLACE_MASK, NearestNeighbours
from selflabel.learners.protocol import Learner
from selflabel.learners.scores import logistic_probabilities, margins, per_class

# (fitted classifier, X of the candidates, their predicted classes, X of L, y of L) -> confidences
ConfidenceMeasure = Callable[[Any, Any, np.ndarray, Any, np.ndarray], np.ndarray]
MOST_NEIGHBOURS = 15  # above this, scikit-learn's own search is as fast


def working_copy(estimator: Any, classes: np.ndarray, rng: np.random.Generator) -> Any:
    """A seeded clone, which can be fitted again and again to the numbers of `classes`."""
    copy = clone(estimator)
    changes: dict[str, Any] = {}
    for name, value in copy.get_params().items():
        match name.rpartition("__")[2], value:
            case "random_state", None:  # would draw from NumPy's global state
                # Not a number, from which every fit would slowly seed a new generator.
                changes[name] = np.random.RandomState(rng.integers(2**31))
            case "warm_start", True:  # a warm forest would ignore the new rows
                changes[name] = False
            case "decision_function_shape", "ovo":  # values for pairs, not for classes
                changes[name] = "ovr"
            case "class_weight", dict():
                changes[name] = _by_class_number(value, classes.tolist())
    return copy.set_params(**changes) if changes else copy


def _by_class_number(weights: dict[Any, float], classes: list[Any]) -> dict[int, float]:
    if strays := [name for name in weights if name not in classes]:
        raise ValueError(f"class_weight names {strays[0]!r}, but the classes in y are {classes}.")
    return {classes.index(name): weight for name, weight in weights.items()}


def class_scores(model: Any, X: Any) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities, classes down, and the default confidence: probability, else decision value."""
    if hasattr(model, "predict_proba"):
        probabilities = model.predict_proba(X).T
    elif hasattr(model, "decision_function"):
        decisions = per_class(model.decision_function(X).T)
        if len(decisions) != len(model.classes_):
            raise ValueError(f"{model} must give one decision value for each class.")
        probabilities = logistic_probabilities(decisions)
        if len(decisions) > 2:  # the logistics of two large values are both 1: keep the winner
            probabilities[decisions < decisions.max(axis=0)] *= 1 - 1e-12
        return probabilities, margins(decisions)
    else:
        probabilities = (model.classes_[:, None] == model.predict(X)).astype(float)
    return probabilities, probabilities.max(axis=0)


class ClassifierLearner:
    def __init__(self, model: Any, X: Any, measure: ConfidenceMeasure | None) -> None:
        self.model, self.X, self.measure = model, X, measure
        self.rows = self.labels = np.empty(0, dtype=np.intp)

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        with config_context(skip_parameter_validation=len(self.rows) > 0):
            self.model.fit(self.X[rows], labels)
        self.rows, self.labels = rows, labels

    def judge(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        X = self.X[rows]
        probabilities, confidence = class_scores(self.model, X)
        predicted = probabilities.argmax(axis=0)
        if self.measure is not None:
            confidence = self.measure(self.model, X, predicted, self.X[self.rows], self.labels)
        return predicted, np.asarray(confidence, dtype=float)


def as_learner(
    model: Any, X: Any, n_classes: int, measure: ConfidenceMeasure | None = None
) -> Learner:
    """`model` is fitted along the way, unless it is a plain k-NN: ours needs no refitting."""
    if measure is None and _is_plain_knn(model) and not sparse.issparse(X) and len(X) < PLACE_MASK:
        return NearestNeighbours(np.subtract(X, X[0], dtype=float), n_classes, model.n_neighbors)
    return ClassifierLearner(model, X, measure)


def fitted(model: Any, learner: Learner, X: Any, rows: np.ndarray, labels: np.ndarray) -> Any:
    """`model`, trained on the final L."""
    if isinstance(learner, ClassifierLearner) and len(learner.rows) == len(rows):
        return model
    return model.fit(X[rows], labels)


def _is_plain_knn(model: Any) -> bool:
    return (
        type(model) is KNeighborsClassifier
        and model.weights == "uniform"
        and (model.metric == "euclidean" or (model.metric, model.p) == ("minkowski", 2))
        and not model.metric_params
        and model.n_neighbors in range(1, MOST_NEIGHBOURS + 1)
    )
