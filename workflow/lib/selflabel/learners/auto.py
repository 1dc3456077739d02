"""A classifier that chooses and blends its methods by itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from selflabel.learners.arguments import UNLABELLED, generator_from, resolve_views
from selflabel.learners.base import PseudoLabeller
from selflabel.learners.distances import median_squared_distance, squared_distances
from selflabel.learners.representation import Representation


class AutoClassifier(PseudoLabeller):
    """Blends kernel models by their leave-one-out loss on the labelled rows."""

    def __init__(self, views: Sequence[Any] | None = None, random_state: Any = 0) -> None:
        self.views, self.random_state = views, random_state

    def fit(self, X: Any, y: Any) -> "AutoClassifier":
        X, codes = self._training_data(X, y)
        rng = generator_from(self.random_state)
        views = [slice(None)] if self.views is None else self.views
        names = getattr(self, "feature_names_in_", None)
        self._representation = Representation(X, resolve_views(views, X.shape[1], names), rng)
        known = np.flatnonzero(codes != UNLABELLED)
        rows = rng.permutation(known)[:2000]
        Z = self._representation.transform(X)
        self._centres, targets = Z[rows], np.eye(len(self.classes_))[codes[rows]]
        self._models, losses = [], []
        for size in (4, 16, 256):
            gamma = 1 / median_squared_distance(Z[:, :size], rng)
            part = self._centres[:, :size]
            kernel = np.exp(-gamma * squared_distances(part, part))
            inverse = np.linalg.inv(kernel + 0.1 * np.eye(len(rows)))
            self._models.append((size, gamma, inverse @ targets))
            losses.append(((inverse @ targets / np.diag(inverse)[:, None]) ** 2).sum())
        self._weights = softmax(-np.array(losses))
        self.choices_ = [
            {"candidate": f"{size} components", "weight": float(weight), "score": float(loss)}
            for (size, _, _), weight, loss in zip(self._models, self._weights, losses, strict=True)
        ]
        self.explanation_ = "Blended kernel models by their leave-one-out loss."
        self.label_distributions_ = self._probabilities(Z)
        self.label_distributions_[known] = np.eye(len(self.classes_))[codes[known]]
        self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
        self.labeled_iter_ = (codes == UNLABELLED).astype(int)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        X = self._new_data(X)
        return self._probabilities(self._representation.transform(X))

    def _probabilities(self, Z: np.ndarray) -> np.ndarray:
        scores = sum(
            weight * np.exp(-gamma * squared_distances(Z[:, :size], self._centres[:, :size])) @ dual
            for weight, (size, gamma, dual) in zip(self._weights, self._models, strict=True)
        )
        return softmax(5 * scores, axis=1)
