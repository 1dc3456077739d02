"""The typical and the untypical bag, from which the first labels are drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from selflabel.seeds import rng_for
from selflabel.studies.conditions import BAGS, bag_needs

TOLERANCE = 1e-9  # 0.1 + 0.2 + 0.3 must count as 0.6


def fill_bags(
    typicalness: np.ndarray, codes: np.ndarray, classes: Sequence[str], settings: Mapping[str, Any]
) -> dict[str, np.ndarray]:
    """The rows of each bag: those past its threshold, topped up by rank within each class."""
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
    return {"typical": np.concatenate(typical), "untypical": np.concatenate(untypical)}


def describe_bags(
    bags: Mapping[str, np.ndarray],
    typicalness: np.ndarray,
    codes: np.ndarray,
    classes: Sequence[str],
    settings: Mapping[str, Any],
) -> list[dict[str, Any]]:
    """Each bag's size and effective threshold, class by class."""
    rows = []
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


def _past_thresholds(scores: np.ndarray, settings: Mapping[str, Any]) -> tuple[int, int]:
    return (
        int((scores >= settings["typical_from"] - TOLERANCE).sum()),
        int((scores <= settings["untypical_up_to"] + TOLERANCE).sum()),
    )
