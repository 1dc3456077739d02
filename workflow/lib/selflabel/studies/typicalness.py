"""How typical each row is of its class. This uses every label, as the thesis does."""

from collections.abc import Mapping

import numpy as np

from selflabel.learners.distances import squared_distances, squared_norms
from selflabel.seeds import rng_for

# In a larger class, neighbours are counted among a seeded sample of this many rows.
EXACT_UP_TO = 4000
ROWS_PER_BLOCK = 256
# Distances that agree to nine digits count as equal, whichever way a machine rounds them.
TOLERANCE = 1 + 1e-9


def typicalness_by_view(
    views: Mapping[str, np.ndarray], codes: np.ndarray, seed: int, exact_up_to: int = EXACT_UP_TO
) -> np.ndarray:
    """From 0 to 1 within each class and view; rows down, views across."""
    scores = np.empty((len(codes), len(views)))
    for code in np.unique(codes):
        members = codes == code
        for place, X in enumerate(views.values()):
            rng = rng_for(seed, "typicalness", int(code))
            counts = neighbour_counts(X[members], rng, exact_up_to)
            spread = np.ptp(counts)
            scores[members, place] = (counts - counts.min()) / spread if spread else 0.5
    return scores


def overall_typicalness(by_view: np.ndarray) -> np.ndarray:
    """The sum over the views, rescaled to run from 0 to 2."""
    return 2 * by_view.mean(axis=1)


def neighbour_counts(
    X: np.ndarray, rng: np.random.Generator, exact_up_to: int = EXACT_UP_TO
) -> np.ndarray:
    """For each row, how many rows (itself too) lie within the median distance between rows."""
    if len(X) < 2:
        return np.ones(len(X))
    X = X - X[0]
    sample = X[rng.permutation(len(X))[:exact_up_to]]
    norms = squared_norms(sample)
    between = []
    for start in range(0, len(sample), ROWS_PER_BLOCK):
        end = start + ROWS_PER_BLOCK
        block = squared_distances(sample[start:end], sample[:end], norms[:end])
        between.append(block[np.tri(len(block), block.shape[1], k=start - 1, dtype=bool)])
    radius = np.median(np.concatenate(between), overwrite_input=True) * TOLERANCE
    blocks = (X[start : start + ROWS_PER_BLOCK] for start in range(0, len(X), ROWS_PER_BLOCK))
    return np.concatenate(
        [(squared_distances(block, sample, norms) <= radius).sum(axis=1) for block in blocks]
    )
