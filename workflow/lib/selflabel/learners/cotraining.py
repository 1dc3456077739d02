"""Co-training as a scikit-learn estimator."""

from collections import deque
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn import config_context
from sklearn.svm import SVC
from sklearn.utils import check_scalar

from selflabel.learners.adapter import (
    ConfidenceMeasure,
    as_learner,
    class_scores,
    fitted,
    working_copy,
)
from selflabel.learners.arguments import generator_from, resolve_views
from selflabel.learners.base import PseudoLabeller, default_knn, shuffled_rows
from selflabel.learners.cotraining_loop import Schedule, co_train, joint_scores
from selflabel.learners.protocol import Labelled


class CoTrainingClassifier(PseudoLabeller):
    """Several classifiers take turns to label rows for a shared training set.

    Parameters
    ----------
    estimators : a classifier for each view, or one for all of them. By default a Gaussian SVM on
        each view; with a single view, an SVM and a k-NN.
    views : the columns of each view, as numbers, names, a slice or a mask. By default all columns.
    rounds : how often the classifiers pick.
    buffer_size : how many unlabelled rows they first pick from.
    picks : rows that a classifier picks in a round. "ratio" is as many as there are classes, shared
        out as the given labels are. Else a number of each class, or `{class: number}`.
    confidences : a measure for each classifier, such as `svm_conf` or `knn_conf`. None stands for
        the class probability, else the decision value.
    random_state : orders the buffer, breaks ties and seeds classifiers that have no seed.

    Attributes
    ----------
    estimators_, views_ : the fitted classifiers, and the column numbers of each.
    transduction_ : each row's given or picked label, or -1.
    labeled_iter_ : the round that labelled each row: 0 if given, -1 if never.
    """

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
        estimators, self.views_, measures = self._team(codes[given])
        models = [working_copy(estimator, self.classes_, rng) for estimator in estimators]

        used = np.concatenate([given, unlabelled[: schedule.rows_needed(len(models))]])
        parts = [X[used][:, columns] for columns in self.views_]
        learners = [
            as_learner(model, part, len(self.classes_), measure)
            for model, part, measure in zip(models, parts, measures, strict=True)
        ]
        start = Labelled.given(np.arange(len(given)), codes[given])
        with config_context(assume_finite=True):
            steps = co_train(learners, start, np.arange(len(given), len(used)), schedule)
            final = deque(steps, maxlen=1).pop()
            self.estimators_ = [
                fitted(model, learner, part, final.rows, final.labels)
                for model, learner, part in zip(models, learners, parts, strict=True)
            ]
        self._record(final._replace(rows=used[final.rows]), len(codes))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The product of the classifiers' smoothed class probabilities, normalised."""
        X = self._new_data(X)
        opinions = [
            class_scores(model, X[:, columns])[0]
            for model, columns in zip(self.estimators_, self.views_, strict=True)
        ]
        return softmax(joint_scores(opinions).T, axis=1)

    def _team(self, labels: np.ndarray) -> tuple[list[Any], list[np.ndarray], list[Any]]:
        """Estimators, views and confidence measures, equally many of each."""
        views = resolve_views(
            [slice(None)] if self.views is None else self.views,
            self.n_features_in_,
            getattr(self, "feature_names_in_", None),
        )
        estimators = self.estimators
        if estimators is None:
            estimators = [SVC(C=10)] if len(views) > 1 else [SVC(C=10), default_knn(labels)]
        lists = {"estimators": estimators, "views": views, "confidences": self.confidences}
        lists = {
            name: list(value) if isinstance(value, list | tuple) else [value]
            for name, value in lists.items()
        }
        size = max(len(lists["estimators"]), len(views))
        for name, values in lists.items():
            if not values:
                raise ValueError(f"{name} is empty. Give at least one, or None.")
            if len(values) not in (1, size):
                raise ValueError(f"{name} has {len(values)} entries, but needs 1 or {size}.")
            values *= size // len(values)
        if not all(measure is None or callable(measure) for measure in lists["confidences"]):
            raise ValueError("confidences must hold functions, such as svm_conf, or None.")
        return lists["estimators"], lists["views"], lists["confidences"]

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
