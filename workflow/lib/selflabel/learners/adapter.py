"""Lets the two loops run any scikit-learn classifier."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from selflabel.learners.arguments import UNLABELLED, encode_labels, indexable_rows, take_rows
from selflabel.learners.base import PseudoLabeller
from selflabel.learners.distances import lookup
from selflabel.learners.knn import PLACE_MASK, NearestNeighbours
from selflabel.learners.picking import Labelled, Learner, logistic_probabilities, margins, per_class

# (fitted classifier, X of the candidates, their predicted classes, X of L, y of L) -> confidences
ConfidenceMeasure = Callable[[Any, Any, np.ndarray, Any, np.ndarray], np.ndarray]
MOST_NEIGHBOURS = 15  # above this, scikit-learn's own search is as fast
MOST_KERNEL_ROWS = 2500  # their kernel matrix takes 50 MB
SATURATED = 1 - 1e-6  # above this, rounding may make unequal probabilities equal


class MetaLabeller(PseudoLabeller):
    """An estimator around others, which get X as the caller gave it.

    Of a list of them, a search reaches the first one's C as `NAME__0__C`.
    """

    _listed: str  # the parameter that may be such a list

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = super().get_params(deep)
        if deep and isinstance(members := params[self._listed], list | tuple):
            for place, member in enumerate(members):
                params[prefix := f"{self._listed}__{place}"] = member
                own = member.get_params() if hasattr(member, "get_params") else {}
                params |= {f"{prefix}__{key}": value for key, value in own.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        members = params.get(self._listed, getattr(self, self._listed))
        # Sorted, so that a member is replaced before its own parameters are set.
        for key in sorted(params) if isinstance(members, list | tuple) else ():
            name, *path = key.split("__", 2)
            if name == self._listed and path:
                if path[0] not in map(str, range(len(members))):
                    raise ValueError(f"{key}: name a place in the list, as in {name}__0__C.")
                place, value, members = int(path[0]), params.pop(key), list(members)
                if path[1:]:
                    value = clone(members[place]).set_params(**{path[1]: value})
                members[place], params[name] = value, members
        return super().set_params(**params)

    def _training_data(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        X = validate_data(self, indexable_rows(X), skip_check_array=True)
        self.classes_, codes = encode_labels(X, y)
        return X, codes

    def _new_data(self, X: Any) -> Any:
        check_is_fitted(self, "transduction_")
        return validate_data(self, indexable_rows(X), reset=False, skip_check_array=True)

    def _working_copy(self, estimator: Any, rng: np.random.Generator) -> Any:
        """A seeded clone, which can be fitted again and again to the classes' numbers."""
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
                    changes[name] = _by_class_number(value, self.classes_.tolist())
        return copy.set_params(**changes) if changes else copy

    def _learner(self, model: Any, X: Any, measure: ConfidenceMeasure | None = None) -> Learner:
        """`model` is fitted along the way, unless a faster stand-in gives the same picks."""
        if measure is None and not sparse.issparse(X):
            if _is_plain_knn(model) and len(X) < PLACE_MASK:
                X = X if is_finite(X) else check_array(X, estimator=model, input_name="X")
                centred = np.subtract(X, X[0], dtype=float)
                return NearestNeighbours(centred, len(self.classes_), model.n_neighbors)
            has_kernel = type(model) is SVC and callable(model.kernel)
            if has_kernel and len(X) <= MOST_KERNEL_ROWS and is_finite(X):
                kernel = lookup(model.kernel(X, X))
                return ClassifierLearner(clone(model).set_params(kernel=kernel), np.arange(len(X)))
        return ClassifierLearner(model, X, measure)

    def _record(self, labelled: Labelled, n_rows: int) -> None:
        codes, self.labeled_iter_ = np.full((2, n_rows), UNLABELLED)
        codes[labelled.rows], self.labeled_iter_[labelled.rows] = labelled.labels, labelled.rounds
        names = self.classes_ if self.classes_.dtype.kind in "if" else self.classes_.astype(object)
        self.transduction_ = np.append(names, np.array([UNLABELLED], dtype=names.dtype))[codes]
        self.n_iter_ = int(labelled.rounds.max())


def is_finite(X: Any) -> bool:
    """Whether the inner estimators may skip their own check, which they repeat every round."""
    return isinstance(X, np.ndarray) and X.dtype.kind in "biuf" and bool(np.isfinite(X).all())


def _by_class_number(weights: dict[Any, float], classes: list[Any]) -> dict[int, float]:
    if strays := [name for name in weights if name not in classes]:
        raise ValueError(f"class_weight names {strays[0]!r}, but the classes in y are {classes}.")
    return {classes.index(name): weight for name, weight in weights.items()}


def class_scores(model: Any, X: Any) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities (classes, rows), and confidences: the probability, else the decision value."""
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


def _unsaturated(confidence: np.ndarray, model: Any, X: Any) -> np.ndarray:
    """Ranks the rows whose probability rounds to 1 by their log-odds or decision values."""
    saturated = confidence > SATURATED
    if saturated.any() and hasattr(model, "predict_proba"):
        for name in ("decision_function", "predict_log_proba"):
            if hasattr(model, name):
                with np.errstate(divide="ignore"):  # the logarithm of a forest's 0 votes
                    lead = margins(per_class(getattr(model, name)(X).T))
                return np.where(saturated, 1 + lead.astype(float), confidence)
    return confidence


class ClassifierLearner:
    def __init__(self, model: Any, X: Any, measure: ConfidenceMeasure | None = None) -> None:
        self.model, self.X, self.measure = model, X, measure
        self.rows = self.labels = np.empty(0, dtype=np.intp)

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        with config_context(skip_parameter_validation=len(self.rows) > 0):
            self.rows, self.labels = rows, labels
            self.model.fit(take_rows(self.X, rows), labels)

    def classify(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        X = take_rows(self.X, rows)
        probabilities, confidence = class_scores(self.model, X)
        predicted = probabilities.argmax(axis=0)
        if self.measure is None:
            return predicted, _unsaturated(confidence, self.model, X)
        confidence = self.measure(
            self.model, X, predicted, take_rows(self.X, self.rows), self.labels
        )
        return predicted, np.asarray(confidence, dtype=float)


def _is_plain_knn(model: Any) -> bool:
    return (
        type(model) is KNeighborsClassifier
        and model.weights == "uniform"
        and (model.metric == "euclidean" or (model.metric, model.p) == ("minkowski", 2))
        and not model.metric_params
        and model.n_neighbors in range(1, MOST_NEIGHBOURS + 1)
    )
