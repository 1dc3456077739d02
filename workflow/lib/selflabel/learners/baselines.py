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
    trials = []
    for standardise in STANDARDISE:
        scaled = StandardScaler(with_std=standardise).fit_transform(X)[rows]
        distances, width = squared_distances(scaled, scaled), median_squared_distance(scaled, rng)
        for gamma in np.divide(SHARPNESSES, width):
            errors = _errors_by_penalty(np.exp(-gamma * distances), y[rows])
            trials += [(errors[C], standardise, gamma, C) for C in PENALTIES]
    _, standardise, gamma, C = min(trials, key=lambda trial: trial[0])
    return make_pipeline(
        StandardScaler(with_std=standardise), SVC(C=C, gamma=gamma, random_state=0)
    ).fit(X, y)


def _errors_by_penalty(kernel: np.ndarray, y: np.ndarray) -> dict[int, int]:
    errors = dict.fromkeys(PENALTIES, 0)
    # A class's only row is never held out: no setting could get it right.
    folds = np.where(np.bincount(y)[y] > 1, stratified_folds(y), -1)
    for fold in np.unique(folds[folds >= 0]):
        test, train = folds == fold, folds != fold
        if len(np.unique(y[train])) < 2:
            continue
        among_train, to_train = kernel[np.ix_(train, train)], kernel[np.ix_(test, train)]
        for C in PENALTIES:
            with config_context(assume_finite=True, skip_parameter_validation=True):
                machine = SVC(C=C, kernel="precomputed", random_state=0).fit(among_train, y[train])
                errors[C] += int((machine.predict(to_train) != y[test]).sum())
    return errors
