"""The supervised baseline that a semi-supervised method has to beat."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def tuned_svm(X: np.ndarray, y: np.ndarray, random_state: Any = 0) -> Pipeline:
    """A Gaussian SVM fitted to labelled rows."""
    return make_pipeline(StandardScaler(), SVC(C=10)).fit(X, y)
