"""The thesis's Gaussian SVM, for a small training set that grows.

A general quadratic-programming solver finds the same machine as scikit-learn's SVC. On a few
dozen rows it is many times faster, and spares each job an import that outlasts its work.
"""

import daqp
import numpy as np

from selflabel.learners.distances import gaussian_kernel, squared_norms
from selflabel.learners.picking import logistic_probabilities, margins, per_class

RIDGE = 1e-8  # repeated rows would make the kernel matrix singular
EQUALITY = 5  # DAQP's flag for such a constraint
PATIENCE = 1000  # steps without progress; with a small C, DAQP's default gives up too early


class GaussianSvm:
    """One machine for two classes, else one for each class against the rest. Uses SVM_CONF."""

    def __init__(self, X: np.ndarray, n_classes: int, C: float, gamma: float) -> None:
        self.X, self.C, self.gamma, self._norms = X, C, gamma, squared_norms(X)
        self._targets = [1] if n_classes == 2 else range(n_classes)
        self._kernel = self._buffer = np.empty((0, len(X)))  # shape: (training rows, all rows)

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> None:
        known = len(self._kernel)
        if len(rows) > len(self._buffer):  # twice the need: copying costs more than the arithmetic
            self._buffer = np.empty((2 * len(rows), len(self.X)))
            self._buffer[:known] = self._kernel
        self._kernel, new = self._buffer[: len(rows)], self.X[rows[known:]]
        self._kernel[known:] = gaussian_kernel(new, self.X, self.gamma, self._norms)
        gram = self._kernel[:, rows]
        machines = [solve_dual(gram, np.where(labels == c, 1.0, -1), self.C) for c in self._targets]
        self.weights = np.array([weights for weights, _ in machines])
        self.intercepts = np.array([[intercept] for _, intercept in machines])

    def decisions(self, rows: np.ndarray | slice) -> np.ndarray:
        values = self.weights @ self._kernel[:, rows] + self.intercepts
        return per_class(values[0] if len(values) == 1 else values)

    def probabilities(self, rows: np.ndarray | slice) -> np.ndarray:
        return logistic_probabilities(self.weights @ self._kernel[:, rows] + self.intercepts)

    def classify(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        decisions = self.decisions(rows)
        return decisions.argmax(axis=0), svm_confidence(decisions, self._kernel[:, rows])


def svm_confidence(decisions: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """SVM_CONF, from a kernel of the shape (training rows, rows)."""
    return margins(decisions) * kernel.max(axis=0)


def solve_dual(gram: np.ndarray, signs: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """The weights w and intercept b of the soft-margin machine f(x) = Σ w·K(row, x) + b."""
    n = len(signs)
    if abs(signs.sum()) == n:
        return np.zeros(n), float(signs[0])
    bounds = np.zeros(n + 1)
    bounds[:n] = C * signs
    upper, lower = np.maximum(bounds, 0), np.minimum(bounds, 0)
    kinds = np.zeros(n + 1, dtype=np.intc)
    kinds[n] = EQUALITY
    hessian = gram.copy()
    hessian.flat[:: n + 1] += RIDGE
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
