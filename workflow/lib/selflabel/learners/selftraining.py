"""Reinforced self-training as a scikit-learn estimator."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.utils import check_scalar

from selflabel.learners.adapter import as_learner, class_scores, fitted, working_copy
from selflabel.learners.arguments import generator_from
from selflabel.learners.base import PseudoLabeller, default_knn, shuffled_rows
from selflabel.learners.protocol import Labelled
from selflabel.learners.selftraining_loop import self_train


class ReinforcedSelfTrainingClassifier(PseudoLabeller):
    """A classifier labels rows for itself, in batches that keep the given labels' class ratio.

    Parameters
    ----------
    estimator : the classifier that labels and finally predicts. By default a k-NN.
    helpers : classifiers that must all agree on a row; their confidence then ranks the rows.
        With none, this is plain self-training.
    batch_size : rows added in a round.
    max_rounds : stop after this many rounds. By default, go on as long as possible.
    random_state : breaks ties, and seeds classifiers that have no seed.

    Attributes
    ----------
    estimator_ : the fitted classifier.
    transduction_ : each row's given or picked label, or -1.
    labeled_iter_ : the round that labelled each row: 0 if given, -1 if never.
    termination_condition_ : "all_labelled", "class_ratio" (no full batch could keep it),
        "no_agreement" or "max_rounds".
    """

    def __init__(
        self,
        estimator: Any = None,
        helpers: Sequence[Any] | None = None,
        batch_size: int = 100,
        max_rounds: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.helpers = helpers
        self.batch_size = batch_size
        self.max_rounds = max_rounds
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "ReinforcedSelfTrainingClassifier":
        """Rows whose `y` is -1 or missing are unlabelled."""
        check_scalar(self.batch_size, "batch_size", Integral, min_val=1)
        if self.max_rounds is not None:
            check_scalar(self.max_rounds, "max_rounds", Integral, min_val=0)
        if not isinstance(self.helpers, list | tuple | None):
            raise ValueError("helpers must be a list of classifiers, such as [SVC()].")
        X, codes = self._training_data(X, y)
        rng = generator_from(self.random_state)
        given, unlabelled = shuffled_rows(codes, rng)
        estimator = default_knn(codes[given]) if self.estimator is None else self.estimator
        team = [estimator, *(self.helpers or ())]
        models = [working_copy(each, self.classes_, rng) for each in team]
        learner, *helpers = (as_learner(model, X, len(self.classes_)) for model in models)

        start = Labelled.given(given, codes[given])
        with config_context(assume_finite=True):
            final, self.termination_condition_ = self_train(
                learner, helpers, start, unlabelled, self.batch_size, self.max_rounds
            )
            self.estimator_ = fitted(models[0], learner, X, final.rows, final.labels)
        self._record(final, len(codes))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The estimator's class probabilities; a logistic of its decision values if it has none."""
        X = self._new_data(X)
        return class_scores(self.estimator_, X)[0].T
