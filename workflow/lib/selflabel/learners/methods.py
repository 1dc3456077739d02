"""The methods that the studies compare and that `label` offers, by name."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from selflabel.learners.auto import AutoClassifier
from selflabel.learners.baselines import tuned_svm
from selflabel.learners.cotraining import CoTrainingClassifier
from selflabel.learners.distances import gaussian_kernel, median_squared_distance, with_equal_views
from selflabel.learners.selftraining import ReinforcedSelfTrainingClassifier

Views = Sequence[Sequence[int]] | None


def fit_method(
    method: str, X: np.ndarray, y: np.ndarray, views: Views, settings: Mapping[str, Any]
) -> Any:
    """A fitted classifier. `y` holds class numbers from 0, and -1 for no label."""
    seed, given = settings["seed"], y >= 0
    if method == "auto":
        return AutoClassifier(views, random_state=seed).fit(X, y)
    if method == "svm":
        return tuned_svm(X[given], y[given], seed)
    if method == "cotraining":
        return CoTrainingClassifier(views=views, random_state=seed).fit(X, y)
    # No more voters than the smallest class could outvote.
    knn = KNeighborsClassifier(min(settings["k"], 2 * int(np.bincount(y[given]).min()) - 1))
    if method == "knn":
        return knn.fit(X[given], y[given])
    names = settings.get("helpers", ["svm"]) if method == "self_training_svm" else []
    helpers = [_helper(name, X, settings) for name in names]
    return ReinforcedSelfTrainingClassifier(
        knn, helpers, settings["batch_size"], random_state=seed
    ).fit(X, y)


def input_for(
    method: str, X: np.ndarray, views: Sequence[Sequence[int]], scale_from: slice = slice(None)
) -> np.ndarray:
    """A user's features as the method wants them. Only "auto" weighs scales itself."""
    return X if method == "auto" else with_equal_views(X, views, scale_from)


def _helper(name: str, X: np.ndarray, settings: Mapping[str, Any]) -> Any:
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
