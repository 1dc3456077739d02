"""Self-training that keeps the class ratio, alone or with helpers that must agree."""

from collections.abc import Sequence

import numpy as np

from selflabel.learners.picking import most_confident, quota_in_ratio
from selflabel.learners.protocol import Labelled, Learner


def self_train(
    learner: Learner,
    helpers: Sequence[Learner],
    labelled: Labelled,
    unlabelled: np.ndarray,
    batch_size: int,
    max_rounds: int | None,
) -> tuple[Labelled, str]:
    """The final L, and why it stopped growing. `unlabelled` is in random order, for ties."""
    ratio = np.bincount(labelled.labels) / len(labelled.labels)
    round_number = 0
    while len(unlabelled):
        if round_number == max_rounds:
            return labelled, "max_rounds"
        round_number += 1
        for each in (learner, *helpers):
            each.fit(labelled.rows, labelled.labels)
        places, predicted, confidence = _candidates(learner, helpers, unlabelled)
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
    predicted, confidence = learner.judge(rows)
    agreed = np.ones(len(rows), dtype=bool)
    if helpers:
        confidence = np.zeros(len(rows))
    for helper in helpers:
        opinion, certainty = helper.judge(rows)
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
