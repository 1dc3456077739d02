"""How typical each row is of its class, and the two bags from which first labels are drawn.

This uses every label, as the thesis does.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from selflabel.learners.distances import (
    ROWS_PER_BLOCK,
    distances_within,
    median,
    squared_distances,
    squared_norms,
)
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.conditions import BAGS, StudySettings, bag_needs

# In a larger class, neighbours are counted among a seeded sample of this many rows.
EXACT_UP_TO = 4000
TOLERANCE = 1e-9  # numbers that agree to nine digits count as equal, however a machine rounds them


def typicalness_by_view(
    views: Mapping[str, np.ndarray], codes: np.ndarray, seed: int, exact_up_to: int = EXACT_UP_TO
) -> np.ndarray:
    """From 0 to 1 within each class and view. Shape: (rows, views)."""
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
    radius = median(distances_within(sample)) * (1 + TOLERANCE)
    blocks = (X[start : start + ROWS_PER_BLOCK] for start in range(0, len(X), ROWS_PER_BLOCK))
    return np.concatenate(
        [(squared_distances(block, sample, norms) <= radius).sum(axis=1) for block in blocks]
    )


def fill_bags(
    typicalness: np.ndarray, codes: np.ndarray, classes: Sequence[str], settings: StudySettings
) -> dict[str, np.ndarray]:
    """The rows of each bag: those past its threshold, topped up by rank within each class.

    Also the "typicalness" itself, from which the bags of a part of the rows can be filled.
    """
    sizes = np.bincount(codes, minlength=len(classes)).tolist()
    needs = bag_needs(dict(zip(classes, sizes, strict=True)), settings["first_labels"])
    shuffled = rng_for(settings["seed"], "bags").permutation(len(codes))
    ranked = shuffled[np.argsort(typicalness[shuffled], kind="stable")]
    typical, untypical = [], []
    for code, name in enumerate(classes):
        members = ranked[codes[ranked] == code]
        floor = min(max(settings["smallest_bag"], needs[name]), len(members) // 2)
        high, low = _past_thresholds(typicalness[members], settings)
        high = min(max(high, floor), len(members) - floor)
        low = min(max(low, floor), len(members) - high)
        typical.append(members[len(members) - high :])
        untypical.append(members[:low])
    bags = {"typical": np.concatenate(typical), "untypical": np.concatenate(untypical)}
    return bags | {"typicalness": typicalness}


def describe_bags(
    bags: Mapping[str, np.ndarray],
    codes: np.ndarray,
    classes: Sequence[str],
    settings: StudySettings,
) -> Rows:
    """Each bag's size and effective threshold, class by class."""
    rows, typicalness = [], bags["typicalness"]
    for code, name in enumerate(classes):
        in_class = typicalness[codes == code]
        for bag, past in zip(BAGS, _past_thresholds(in_class, settings), strict=True):
            scores = typicalness[bags[bag][codes[bags[bag]] == code]]
            threshold = scores.min() if bag == "typical" else scores.max()
            rows.append(
                {
                    "class": name,
                    "class_size": len(in_class),
                    "bag": bag,
                    "past_threshold": past,
                    "size": len(scores),
                    "effective_threshold": float(threshold),
                }
            )
    return rows


def _past_thresholds(scores: np.ndarray, settings: StudySettings) -> tuple[int, int]:
    return (
        int((scores >= settings["typical_from"] - TOLERANCE).sum()),
        int((scores <= settings["untypical_up_to"] + TOLERANCE).sum()),
    )
