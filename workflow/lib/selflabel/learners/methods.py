"""The methods that the studies compare and that `label` offers, by name."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from selflabel.learners.auto import AutoClassifier
from selflabel.learners.base import default_knn
from selflabel.learners.baselines import tuned_svm
from selflabel.learners.cotraining import CoTrainingClassifier
from selflabel.learners.distances import gaussian_kernel, median_squared_distance, view_scales
from selflabel.learners.method_names import MethodSettings
from selflabel.learners.selftraining import ReinforcedSelfTrainingClassifier

Views = Sequence[Sequence[int]] | None


def fit_method(
    method: str, X: np.ndarray, y: np.ndarray, views: Views, settings: MethodSettings
) -> Any:
    """A fitted classifier. `y` holds class numbers from 0, and -1 for no label."""
    seed, given = settings["seed"], y >= 0
    if method == "auto":
        return AutoClassifier(views, random_state=seed).fit(X, y)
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


def input_for(method: str, X: np.ndarray, views: Sequence[Sequence[int]]) -> np.ndarray:
    offset, factor = scale_for(method, X, views)
    return (X - offset) * factor


def _helper(name: str, X: np.ndarray, settings: MethodSettings) -> Any:
    if name == "svm":
        width = median_squared_distance(X, np.random.default_rng(settings["seed"]))
        # As a function, the kernel is one matrix product: several times faster than SVC's own.
        kernel = partial(gaussian_kernel, gamma=settings["svm_gamma"] / width)
        return SVC(C=settings["svm_c"], kernel=kernel)
    return {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "naive_bayes": GaussianNB(),
        "forest": ExtraTreesClassifier(),
    }[name]
