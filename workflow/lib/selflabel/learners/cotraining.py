"""Co-training as a scikit-learn estimator, and the thesis's two confidence measures for it."""

from collections import deque
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from pandas.api.types import infer_dtype
from scipy import sparse
from scipy.special import softmax
from sklearn import config_context
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.utils import check_scalar

from selflabel.learners.adapter import ConfidenceMeasure, MetaLabeller, class_scores, is_finite
from selflabel.learners.arguments import generator_from, resolve_views, take_rows
from selflabel.learners.base import default_knn, shuffled_rows
from selflabel.learners.cotraining_loop import Schedule, co_train, joint_scores
from selflabel.learners.distances import squared_distances
from selflabel.learners.knn import knn_confidence
from selflabel.learners.picking import Labelled, per_class
from selflabel.learners.svm import svm_confidence


class CoTrainingClassifier(MetaLabeller):
    """Classifiers take turns to label rows for a shared training set (Blum and Mitchell, 1998).

    Parameters
    ----------
    estimators : a classifier for each view, or one for all of them. By default a Gaussian SVM on
        each view; with a single view, an SVM and a k-NN.
    views : the columns of each view, as numbers, names, a slice or a mask. By default all columns.
        A single column of text, named without a list, is passed on as a sequence of texts.
    rounds : how often the classifiers pick.
    buffer_size : how many unlabelled rows they first pick from.
    picks : rows that a classifier picks in a round. "ratio" is as many as there are classes, shared
        out as the given labels are. Else a number of each class, or `{class: number}`.
    confidences : a measure for each classifier, such as `svm_conf` or `knn_conf`. None stands for
        the log-odds of the predicted class, else the decision value.
    random_state : orders the buffer, breaks ties and seeds classifiers that have no seed.
    in_ratio : share out the total of `picks` as the given labels are. "ratio" is this with 1.

    Attributes
    ----------
    estimators_, views_ : the fitted classifiers, and the column numbers of each.
    transduction_ : each row's given or picked label, or -1.
    labeled_iter_ : the round that labelled each row: 0 if given, -1 if never.
    """

    _listed = "estimators"

    def __init__(
        self,
        estimators: Any = None,
        views: Sequence[Any] | None = None,
        rounds: int = 5,
        buffer_size: int = 20,
        picks: int | str | Mapping[Any, int] = "ratio",
        confidences: Sequence[ConfidenceMeasure | None] | None = None,
        random_state: Any = 0,
        in_ratio: bool = False,
    ) -> None:
        self.estimators = estimators
        self.views = views
        self.rounds = rounds
        self.buffer_size = buffer_size
        self.picks = picks
        self.confidences = confidences
        self.random_state = random_state
        self.in_ratio = in_ratio

    def fit(self, X: Any, y: Any) -> "CoTrainingClassifier":
        """Rows whose `y` is -1 or missing are unlabelled."""
        X, codes = self._training_data(X, y)
        schedule = self._schedule()
        rng = generator_from(self.random_state)
        given, unlabelled = shuffled_rows(codes, rng)
        estimators, self.views_, measures = self._team(self._views(X), codes[given])
        models = [self._working_copy(estimator, rng) for estimator in estimators]

        used = np.concatenate([given, unlabelled[: schedule.rows_needed(len(models))]])
        parts = self._parts(take_rows(X, used))
        learners = list(map(self._learner, models, parts, measures))
        start = Labelled.given(np.arange(len(given)), codes[given])
        with config_context(assume_finite=all(map(is_finite, parts))):
            steps = co_train(learners, start, np.arange(len(given), len(used)), schedule)
            final = deque(steps, maxlen=1).pop()
            for model, learner, part in zip(models, learners, parts, strict=True):
                if getattr(learner, "model", None) is not model:  # a stand-in did the picking
                    model.fit(take_rows(part, final.rows), final.labels)
        self.estimators_ = models
        self._record(final._replace(rows=used[final.rows]), len(codes))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The product of the classifiers' smoothed class probabilities, normalised."""
        parts = self._parts(self._new_data(X))
        opinions = [class_scores(*pair)[0] for pair in zip(self.estimators_, parts, strict=True)]
        return softmax(joint_scores(opinions).T, axis=1)

    def _views(self, X: Any) -> list[np.ndarray]:
        """Each view's column numbers. A lone number, in no list, stands for a column of texts."""
        given = [slice(None)] if self.views is None else self.views
        n_columns = X.shape[1] if X.ndim > 1 else 1
        views = resolve_views(given, n_columns, getattr(self, "feature_names_in_", None))
        return [
            columns[0] if np.isscalar(view) and _holds_text(X, columns[0]) else columns
            for view, columns in zip(given, views, strict=True)
        ]

    def _parts(self, X: Any) -> list[Any]:
        return [_take_columns(X, columns) for columns in self.views_]

    def _team(self, views: list[Any], labels: np.ndarray) -> list[list[Any]]:
        """Estimators, views and confidence measures, equally many of each."""
        estimators = self.estimators
        if estimators is None:
            estimators = [SVC(C=10)] if len(views) > 1 else [SVC(C=10), default_knn(labels)]
        given = {"estimators": estimators, "views": views, "confidences": self.confidences}
        lists = [list(one) if isinstance(one, list | tuple) else [one] for one in given.values()]
        size = max(len(lists[0]), len(views))
        for name, values in zip(given, lists, strict=True):
            if not values:
                raise ValueError(f"{name} is empty. Give at least one, or None.")
            if len(values) not in (1, size):
                raise ValueError(f"{name} has {len(values)} entries, but needs 1 or {size}.")
        if not all(measure is None or callable(measure) for measure in lists[2]):
            raise ValueError("confidences must hold functions, such as svm_conf, or None.")
        return [values * (size // len(values)) for values in lists]

    def _schedule(self) -> Schedule:
        check_scalar(self.rounds, "rounds", Integral, min_val=0)
        check_scalar(self.buffer_size, "buffer_size", Integral, min_val=1)
        classes = self.classes_.tolist()
        in_ratio = isinstance(self.picks, str) and self.picks == "ratio"
        picks: list[Any]
        if isinstance(self.picks, Mapping):
            if set(self.picks) != set(classes):
                raise ValueError(f"picks must name each of the classes {classes}, and no other.")
            picks = [self.picks[name] for name in classes]
        else:
            picks = [1 if in_ratio else self.picks] * len(classes)
        if not all(isinstance(count, Integral) and int(count) >= 0 for count in picks):
            raise ValueError(f'picks must be "ratio" or whole numbers from 0, not {self.picks!r}.')
        return Schedule(self.rounds, self.buffer_size, np.array(picks), in_ratio or self.in_ratio)


def _take_columns(X: Any, columns: Any) -> Any:
    return X if X.ndim == 1 else getattr(X, "iloc", X)[:, columns]


def _holds_text(X: Any, column: int) -> bool:
    return not sparse.issparse(X) and infer_dtype(_take_columns(X, column)) == "string"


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
