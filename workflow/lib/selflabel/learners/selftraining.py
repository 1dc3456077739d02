"""Self-training that keeps the class ratio, alone or with helpers that must agree."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.utils import check_scalar

from selflabel.learners.adapter import MetaLabeller, class_scores, is_finite
from selflabel.learners.arguments import generator_from, take_rows
from selflabel.learners.base import default_knn, shuffled_rows
from selflabel.learners.picking import Labelled, Learner, most_confident, quota_in_ratio


class ReinforcedSelfTrainingClassifier(MetaLabeller):
    """A classifier labels rows for itself, in batches that keep the given labels' class ratio.

    The method is that of Iggane, Ennaji, Mammass and El Yassa.

    Parameters
    ----------
    estimator : the classifier that labels and finally predicts. By default a k-NN.
    helpers : classifiers that must all agree on a row; their confidence then ranks the rows.
        With none, this is plain self-training.
    batch_size : rows added in a round.
    max_rounds : stop after this many rounds. By default, go on as long as possible.
    random_state : breaks ties, and seeds classifiers that have no seed.
    pool_size : without `max_rounds`, more unlabelled rows than this are dealt into pools. Each
        pool starts from the given labels, so that the time is linear in the rows. None is one pool.

    Attributes
    ----------
    estimator_ : the fitted classifier.
    transduction_ : each row's given or picked label, or -1.
    labeled_iter_ : the round that labelled each row: 0 if given, -1 if never.
    termination_condition_ : "all_labelled", "class_ratio" (no full batch could keep it),
        "no_agreement" or "max_rounds".
    """

    _listed = "helpers"

    def __init__(
        self,
        estimator: Any = None,
        helpers: Sequence[Any] | None = None,
        batch_size: int = 100,
        max_rounds: int | None = None,
        random_state: Any = 0,
        pool_size: int | None = 10_000,
    ) -> None:
        self.estimator = estimator
        self.helpers = helpers
        self.batch_size = batch_size
        self.max_rounds = max_rounds
        self.random_state = random_state
        self.pool_size = pool_size

    def fit(self, X: Any, y: Any) -> "ReinforcedSelfTrainingClassifier":
        """Rows whose `y` is -1 or missing are unlabelled."""
        check_scalar(self.batch_size, "batch_size", Integral, min_val=1)
        if self.max_rounds is not None:
            check_scalar(self.max_rounds, "max_rounds", Integral, min_val=0)
        if self.pool_size is not None:
            check_scalar(self.pool_size, "pool_size", Integral, min_val=1)
        if not isinstance(self.helpers, list | tuple | None):
            raise ValueError("helpers must be a list of classifiers, such as [SVC()].")
        X, codes = self._training_data(X, y)
        rng = generator_from(self.random_state)
        given, unlabelled = shuffled_rows(codes, rng)
        estimator = default_knn(codes[given]) if self.estimator is None else self.estimator
        team = [estimator, *(self.helpers or ())]
        models = [self._working_copy(each, rng) for each in team]

        n_pools = 1
        if self.pool_size and self.max_rounds is None:
            n_pools = -(-len(unlabelled) // self.pool_size) or 1
        final, self.termination_condition_ = Labelled.given(given, codes[given]), "all_labelled"
        with config_context(assume_finite=is_finite(X)):
            for pool in np.array_split(unlabelled, n_pools):
                used, n_given = np.concatenate([given, pool]), len(given)
                part, start = take_rows(X, used), Labelled.given(np.arange(n_given), codes[given])
                learners = [self._learner(model, part) for model in models]
                grown, reason = self_train(
                    learners, start, np.arange(n_given, len(used)), self.batch_size, self.max_rounds
                )
                rows, labels, rounds = (column[n_given:] for column in grown)
                final = final.extended(used[rows], labels, rounds + final.rounds[-1])
                if reason != "all_labelled":
                    self.termination_condition_ = reason
            self.estimator_ = models[0].fit(take_rows(X, final.rows), final.labels)
        self._record(final, len(codes))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The estimator's class probabilities; a logistic of its decision values if it has none."""
        X = self._new_data(X)
        return class_scores(self.estimator_, X)[0].T


def self_train(
    learners: Sequence[Learner],
    labelled: Labelled,
    unlabelled: np.ndarray,
    batch_size: int,
    max_rounds: int | None,
) -> tuple[Labelled, str]:
    """The final training set, and why it stopped growing.

    All learners but the first are helpers. `unlabelled` is in random order, for ties.
    """
    ratio = np.bincount(labelled.labels) / len(labelled.labels)
    round_number = 0
    while len(unlabelled):
        if round_number == max_rounds:
            return labelled, "max_rounds"
        round_number += 1
        for learner in learners:
            learner.fit(labelled.rows, labelled.labels)
        places, predicted, confidence = _candidates(learners[0], learners[1:], unlabelled)
        if not len(places):
            return labelled, "no_agreement"

        wanted = min(batch_size, len(unlabelled))
        quota = _largest_quota(ratio, labelled.labels, predicted, wanted)
        # A short batch takes the scarce class's least certain rows. Only a first one is worth it.
        if quota.sum() < wanted and round_number > 1:
            return labelled, "class_ratio"
        picked = most_confident(predicted, confidence, quota)
        labelled = labelled.extended(unlabelled[places[picked]], predicted[picked], round_number)
        unlabelled = np.delete(unlabelled, places[picked])
        if len(picked) < wanted:
            return labelled, "class_ratio"
    return labelled, "all_labelled"


def _candidates(
    learner: Learner, helpers: Sequence[Learner], rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Places in `rows` on which everyone agrees, with their class and confidence."""
    predicted, confidence = learner.classify(rows)
    agreed = np.ones(len(rows), dtype=bool)
    if helpers:
        confidence = np.zeros(len(rows))
    for helper in helpers:
        opinion, certainty = helper.classify(rows)
        agreed &= opinion == predicted
        # Ranks, because helpers measure confidence on unlike scales.
        confidence += np.searchsorted(np.sort(certainty), certainty)
    return np.flatnonzero(agreed), predicted[agreed], confidence[agreed]


def _largest_quota(
    ratio: np.ndarray, labels: np.ndarray, predicted: np.ndarray, wanted: int
) -> np.ndarray:
    """The largest batch, up to `wanted`, that the candidates can fill in the class ratio."""
    available = np.bincount(predicted, minlength=len(ratio))
    quotas = (quota_in_ratio(ratio, labels, size) for size in range(wanted, -1, -1))
    return next(quota for quota in quotas if (quota <= available).all())
