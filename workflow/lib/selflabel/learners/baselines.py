"""The supervised baseline that a semi-supervised method has to beat."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from selflabel.learners.arguments import generator_from
from selflabel.learners.distances import median_squared_distance, squared_distances
from selflabel.learners.folds import stratified_folds

# The first of each is the default, and wins ties.
STANDARDISE = (True, False)
SHARPNESSES = (1, 0.25, 4)  # γ times the median squared distance
PENALTIES = (10, 1, 100)
MAX_TUNING_ROWS = 1000


def tuned_svm(X: np.ndarray, y: np.ndarray, random_state: Any = 0) -> Pipeline:
    """A Gaussian SVM fitted to labelled rows, whose classes `y` are numbered from 0.

    Cross-validation chooses C, the kernel's width and whether to standardise the columns.
    """
    rng = generator_from(random_state)
    rows = rng.permutation(len(y))[:MAX_TUNING_ROWS]
    trials: list[tuple[int, bool, float, int]] = []
    for standardise in STANDARDISE:
        scaled = StandardScaler(with_std=standardise).fit_transform(X)[rows]
        distances, width = squared_distances(scaled, scaled), median_squared_distance(scaled, rng)
        for gamma in np.divide(SHARPNESSES, width):
            fewest = min((trial[0] for trial in trials), default=len(y) + 1)
            errors = _errors_by_penalty(np.exp(-gamma * distances), y[rows], fewest)
            trials += [(errors[C], standardise, gamma, C) for C in PENALTIES]
    _, standardise, gamma, C = min(trials, key=lambda trial: trial[0])
    return make_pipeline(
        StandardScaler(with_std=standardise), SVC(C=C, gamma=gamma, random_state=0)
    ).fit(X, y)


def _errors_by_penalty(kernel: np.ndarray, y: np.ndarray, to_beat: int) -> dict[int, int]:
    """Counting stops for a penalty that can no longer win."""
    errors = dict.fromkeys(PENALTIES, 0)
    machine = SVC(kernel="precomputed", random_state=np.random.RandomState(0))
    # A class's only row is never held out: no setting could get it right.
    folds = np.where(np.bincount(y)[y] > 1, stratified_folds(y), -1)
    for fold in np.unique(folds[folds >= 0]):
        test, train = folds == fold, folds != fold
        in_play = sorted(C for C in PENALTIES if errors[C] < to_beat)
        if not in_play or len(np.unique(y[train])) < 2:
            continue
        to_train = kernel[:, train]
        is_bound = True
        for C in in_play:
            if is_bound:  # Once no weight reaches C, a larger C gives the same machine.
                machine.C = C
                with config_context(assume_finite=True, skip_parameter_validation=True):
                    predicted = machine.fit(to_train[train], y[train]).predict(to_train[test])
                is_bound = abs(machine.dual_coef_).max() >= C
            errors[C] += int((predicted != y[test]).sum())
    return errors
