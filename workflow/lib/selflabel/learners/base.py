"""What all the estimators have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import Tags

from selflabel.learners.arguments import UNLABELLED, number_labels
from selflabel.learners.knn import most_voters

FOLDS = 5


class PseudoLabeller(ClassifierMixin, BaseEstimator):
    """A classifier that grows its own training set. Subclasses add `fit` and `predict_proba`."""

    def predict(self, X: Any) -> np.ndarray:
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the rows that have a label."""
        predicted = self.predict(X)
        places, labels = number_labels(X, y, self.classes_)
        known = places != UNLABELLED
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        truth = np.array(labels)[places[known]]
        return float(accuracy_score(truth, predicted[known], sample_weight=weights))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def shuffled_rows(codes: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The labelled and the unlabelled rows in random order, so that no tie goes by row order."""
    order = rng.permutation(len(codes))
    known = codes[order] != UNLABELLED
    return order[known], order[~known]


def default_knn(labels: np.ndarray, k: int = 3) -> KNeighborsClassifier:
    return KNeighborsClassifier(most_voters(k, labels))


def stratified_folds(codes: np.ndarray) -> np.ndarray:
    """Each row's fold, dealt out class by class. Unlike scikit-learn's, it takes tiny classes."""
    return np.argsort(np.argsort(codes, kind="stable")) % FOLDS
