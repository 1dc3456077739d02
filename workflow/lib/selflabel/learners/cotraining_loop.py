"""Co-training, as in Figure 6 of the thesis. The estimator and the studies both run this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from selflabel.learners.picking import Labelled, Learner, most_confident, quota_in_ratio

SMOOTHING = 0.01
# Two k-NN learners often tie exactly. This much extra weight lets the first one decide.
CASTING_VOTE = 1 + 1e-6


@dataclass(frozen=True)
class Schedule:
    rounds: int
    buffer_size: int
    picks: np.ndarray  # of each class, for each learner and round
    in_ratio: bool = False  # as many picks in all, but shared out in the ratio of the first labels

    def rows_needed(self, learners: int) -> int:
        """How many unlabelled rows can ever enter the buffer."""
        return self.buffer_size + self.rounds * learners * int(self.picks.sum())


def co_train(
    learners: Sequence[Learner], labelled: Labelled, unlabelled: np.ndarray, schedule: Schedule
) -> Iterator[Labelled]:
    """Yield L at round 0 and after every round, each time with the learners trained on it.

    `unlabelled` is in random order: it fills the buffer from its start, and breaks ties.
    """
    per_learner = int(schedule.picks.sum())
    ratio = np.bincount(labelled.labels, minlength=len(schedule.picks)) / len(labelled.labels)
    buffer, waiting = unlabelled[: schedule.buffer_size], unlabelled[schedule.buffer_size :]
    trained_on = 0
    for round_number in range(schedule.rounds + 1):
        if round_number:
            for learner in learners:
                if not len(buffer):
                    break
                quota = schedule.picks
                if schedule.in_ratio:
                    quota = quota_in_ratio(ratio, labelled.labels, per_learner)
                predicted, confidence = learner.classify(buffer)
                picked = most_confident(predicted, confidence, quota)
                labelled = labelled.extended(buffer[picked], predicted[picked], round_number)
                buffer = np.delete(buffer, picked)
            refill = per_learner * len(learners)
            buffer, waiting = np.concatenate([buffer, waiting[:refill]]), waiting[refill:]
        if len(labelled.rows) > trained_on:
            trained_on = len(labelled.rows)
            for learner in learners:
                learner.fit(labelled.rows, labelled.labels)
        yield labelled


def joint_scores(probabilities: Sequence[np.ndarray]) -> np.ndarray:
    """The logarithm of the product of the learners' smoothed class probabilities."""
    first, *others = (np.log(each + SMOOTHING) for each in probabilities)
    return sum(others, start=first * CASTING_VOTE)
