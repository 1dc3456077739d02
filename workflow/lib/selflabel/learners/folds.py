"""Folds for cross-validation on very few labels."""

import numpy as np

FOLDS = 5


def stratified_folds(codes: np.ndarray) -> np.ndarray:
    """Each row's fold, dealt out class by class. Unlike scikit-learn's, it takes tiny classes."""
    return np.argsort(np.argsort(codes, kind="stable")) % FOLDS
