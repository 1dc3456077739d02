"""Fits the methods that the studies compare and that `label` offers, by name."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from selflabel.learners.arguments import generator_from
from selflabel.learners.auto import AutoClassifier
from selflabel.learners.base import default_knn, stratified_folds
from selflabel.learners.cotraining import CoTrainingClassifier
from selflabel.learners.distances import (
    Pairwise,
    gaussian_kernel,
    lookup,
    median_squared_distance,
    squared_distances,
    view_scales,
)
from selflabel.learners.method_names import MethodSettings
from selflabel.learners.selftraining import ReinforcedSelfTrainingClassifier

Views = Sequence[Sequence[int]] | None

# What the supervised SVM tries. The first of each is the default, and wins ties.
STANDARDISE = (True, False)
SHARPNESSES = (1, 0.25, 4)  # γ times the median squared distance
PENALTIES = (10, 1, 100)
MAX_TUNING_ROWS = 1000


def fit_method(
    method: str, X: np.ndarray, y: np.ndarray, views: Views, settings: MethodSettings
) -> Any:
    """A fitted classifier. `y` holds class numbers from 0, and -1 for no label."""
    seed, given = settings["seed"], y >= 0
    if method == "auto":
        return AutoClassifier(views, random_state=seed).fit(X, y, label_rows=False)
    X = X.astype(np.float64, copy=False)
    if method == "svm":
        return tuned_svm(X[given], y[given], seed)
    knn = default_knn(y[given], settings["k"])
    if method == "knn":
        return knn.fit(X[given], y[given])
    if method == "cotraining":
        svms = [_helper("svm", part, settings) for part in [X[:, v] for v in views or ()] or [X]]
        return CoTrainingClassifier(
            svms if len(svms) > 1 else [*svms, knn],
            views,
            rounds=settings["rounds"],
            buffer_size=settings["buffer_size"],
            picks=settings["picks"],
            in_ratio=True,
            random_state=seed,
        ).fit(X, y)
    names = settings.get("helpers", ["svm"]) if method == "self_training_svm" else []
    helpers = [_helper(name, X, settings) for name in names]
    return ReinforcedSelfTrainingClassifier(
        knn, helpers, settings["batch_size"], random_state=seed
    ).fit(X, y)


def scale_for(
    method: str, X: np.ndarray, views: Sequence[Sequence[int]]
) -> tuple[np.ndarray, np.ndarray]:
    """The method wants any row as `(row - offset) * factor`. Only "auto" weighs scales itself."""
    if method == "auto":
        return np.zeros(X.shape[1], X.dtype), np.ones(X.shape[1], X.dtype)
    return view_scales(X, views)


def tuned_svm(X: np.ndarray, y: np.ndarray, random_state: Any = 0) -> Pipeline:
    """A Gaussian SVM fitted to labelled rows, whose classes `y` are numbered from 0.

    Cross-validation chooses C, the kernel's width and whether to standardise the columns.
    """
    rng = generator_from(random_state)
    rows = rng.permutation(len(y))[:MAX_TUNING_ROWS]
    trials: dict[tuple[bool, float, int], Iterator[int]] = {}
    for standardise in STANDARDISE:
        scaled = StandardScaler(with_std=standardise).fit_transform(X)[rows]
        distances, width = squared_distances(scaled, scaled), median_squared_distance(scaled, rng)
        for gamma in np.divide(SHARPNESSES, width):
            kernel = lookup(np.exp(-gamma * distances))
            unbound: dict[int, tuple[float, int]] = {}
            for C in PENALTIES:
                trials[standardise, gamma, C] = fold_errors(kernel, y[rows], C, unbound)
    # Only the trial with the fewest errors so far goes on to its next fold. So the first to finish
    # is the best, and the others stop early.
    errors = dict.fromkeys(trials, 0)
    while (more := next(trials[best := min(errors, key=errors.__getitem__)], None)) is not None:
        errors[best] += more
    standardise, gamma, C = best
    return make_pipeline(StandardScaler(with_std=standardise), _gaussian_svm(C, gamma)).fit(X, y)


def fold_errors(
    kernel: Pairwise, y: np.ndarray, C: float, unbound: dict[int, tuple[float, int]]
) -> Iterator[int]:
    """An SVM's errors, fold by fold. `kernel` takes row numbers.

    Once no weight reaches C, a larger C gives the same machine. `unbound` keeps such a C by fold.
    """
    # A class's only row is never held out: no setting could get it right.
    folds = np.where(np.bincount(y)[y] > 1, stratified_folds(y), -1)
    machine = SVC(C=C, kernel=kernel, random_state=np.random.RandomState(0))
    for fold in np.unique(folds[folds >= 0]):
        test, train = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        smaller, errors = unbound.get(fold, (np.inf, 0))
        if smaller > C and np.ptp(y[train]):
            with config_context(assume_finite=True, skip_parameter_validation=True):
                errors = int((machine.fit(train, y[train]).predict(test) != y[test]).sum())
            if abs(machine.dual_coef_).max() < C:
                unbound[fold] = C, errors
        yield errors


def _helper(name: str, X: np.ndarray, settings: MethodSettings) -> Any:
    if name == "svm":
        width = median_squared_distance(X, np.random.default_rng(settings["seed"]))
        return _gaussian_svm(settings["svm_c"], settings["svm_gamma"] / width)
    if name == "forest":
        return ExtraTreesClassifier()
    logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    # The sweep ranks by probability, as the paper's self-training does. This offers nothing else.
    return VotingClassifier(
        [(name, logistic if name == "logistic" else GaussianNB())], voting="soft"
    )


def _gaussian_svm(C: float, gamma: float) -> SVC:
    # As a function, the kernel is one matrix product: several times faster than SVC's own.
    return SVC(C=C, kernel=partial(gaussian_kernel, gamma=gamma))
