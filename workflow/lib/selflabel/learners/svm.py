"""The thesis's Gaussian SVM, for a small training set that grows.

A general quadratic-programming solver finds the same machine as scikit-learn's SVC. On a few
dozen rows it is many times faster, and spares each job an import that outlasts its work.
"""

import daqp
import numpy as np

from selflabel.learners.distances import gaussian_kernel, squared_norms
from selflabel.learners.scores import logistic_probabilities, per_class, svm_confidence

RIDGE = 1e-8  # repeated rows would make the kernel matrix singular
EQUALITY = 5  # DAQP's flag for such a constraint
PATIENCE = 1000  # steps without progress; with a small C, DAQP's default gives up too early


class GaussianSvm:
    """One machine for two classes, else one for each class against the rest. Uses SVM_CONF."""

    def __init__(self, X: np.ndarray, n_classes: int, C: float, gamma: float) -> None:
        self.X, self.n_classes, self.C, self.gamma = X, n_classes, C, gamma
        self._norms = squared_norms(X)
        self._kernel = self._room = np.empty((0, len(X)))  # training rows down, all rows across

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        known = len(self._kernel)
        if len(rows) > len(self._room):  # Twice the need: copying costs more than the arithmetic.
            self._room = np.empty((2 * len(rows), len(self.X)))
            self._room[:known] = self._kernel
        self._kernel = self._room[: len(rows)]
        self._kernel[known:] = gaussian_kernel(
            self.X[rows[known:]], self.X, self.gamma, self._norms
        )
        gram = self._kernel[:, rows]
        targets = [1] if self.n_classes == 2 else range(self.n_classes)
        machines = [solve_dual(gram, np.where(labels == code, 1.0, -1), self.C) for code in targets]
        self.weights = np.array([weights for weights, _ in machines])
        self.intercepts = np.array([[intercept] for _, intercept in machines])

    def decisions(self, rows: np.ndarray | slice) -> np.ndarray:
        values = self.weights @ self._kernel[:, rows] + self.intercepts
        return per_class(values[0] if self.n_classes == 2 else values)

    def probabilities(self, rows: np.ndarray | slice) -> np.ndarray:
        return logistic_probabilities(self.decisions(rows))

    def judge(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        decisions = self.decisions(rows)
        return decisions.argmax(axis=0), svm_confidence(decisions, self._kernel[:, rows])


def solve_dual(gram: np.ndarray, signs: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """The weights w and intercept b of the soft-margin machine f(x) = Σ w·K(row, x) + b."""
    n = len(signs)
    if abs(signs.sum()) == n:
        return np.zeros(n), float(signs[0])
    upper, lower = np.zeros((2, n + 1))
    upper[:n], lower[:n] = np.maximum(C * signs, 0), np.minimum(C * signs, 0)
    kinds = np.zeros(n + 1, dtype=np.intc)
    kinds[n] = EQUALITY
    hessian = gram + RIDGE * np.eye(n)
    weights, _, status, _ = daqp.solve(
        hessian, -signs, np.ones((1, n)), upper, lower, kinds, cycle_tol=PATIENCE
    )
    if status < 1:
        raise RuntimeError(f"The SVM's solver failed with status {status}.")
    # Rows whose weight could still rise bound b from below, those that could fall from above.
    residuals = signs - hessian @ weights
    slack = min(1e-6, C / 100)  # the solver's error does not shrink with C
    from_below = residuals.max(where=weights < upper[:n] - slack, initial=-np.inf)
    from_above = residuals.min(where=weights > lower[:n] + slack, initial=np.inf)
    return weights, float(from_below + from_above) / 2
