"""How much to trust each candidate: a logistic regression on their held-out scores."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

SHARPNESS = 7  # the sum of the weights before any label is seen
PRIOR_STRENGTH = 0.5
OFFSET_PRECISION = 4
EVENNESS = 8  # at this many labels a class, half of the classes' lead in mean score is removed


def fit_blend(
    held_out: np.ndarray, mean_scores: np.ndarray, codes: np.ndarray, priors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and class offsets: the probabilities are softmax(Σ weight · scores + offsets).

    `held_out` is candidates × labelled rows × classes, and `mean_scores` is candidates × classes.
    """
    n_candidates, n_rows, n_classes = held_out.shape
    # A few labels say little about the sizes of the classes, yet one extra label can flood a graph.
    leads = mean_scores * EVENNESS / (EVENNESS + n_rows / n_classes)
    usable = can_be_held_out(codes)
    scores, targets = held_out[:, usable] - leads[:, None], np.eye(n_classes)[codes[usable]]
    defaults = SHARPNESS * priors

    def loss_and_slope(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, offsets = np.split(parameters, [n_candidates])
        logs = log_softmax(np.tensordot(weights, scores, 1) + offsets, axis=1)
        errors = np.exp(logs) - targets
        loss = (
            -(logs * targets).sum()
            + PRIOR_STRENGTH * (weights - defaults * np.log(weights)).sum()  # least at `defaults`
            + OFFSET_PRECISION * (offsets @ offsets) / 2
        )
        by_weight = np.tensordot(scores, errors, 2) + PRIOR_STRENGTH * (1 - defaults / weights)
        return loss, np.concatenate([by_weight, errors.sum(axis=0) + OFFSET_PRECISION * offsets])

    start = np.concatenate([defaults, np.zeros(n_classes)])
    bounds = [(1e-4, None)] * n_candidates + [(None, None)] * n_classes
    best = minimize(loss_and_slope, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    weights, offsets = np.split(best, [n_candidates])
    return weights, offsets - weights @ leads


def can_be_held_out(codes: np.ndarray) -> np.ndarray:
    """The labels that can test a model: not a class's only one, and not all of one class."""
    repeated = np.bincount(codes) > 1
    return repeated[codes] & (repeated.sum() > 1)
