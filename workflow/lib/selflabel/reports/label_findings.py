"""What the report of `label` shows about the labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from selflabel.reports.thumbnails import thumbnails

LEAST_CERTAIN = 24
EXAMPLES_PER_CLASS = 8
CLASSES_WITH_EXAMPLES = 30


def findings(labels: pd.DataFrame, pictures: Mapping[str, str]) -> dict[str, Any]:
    found = labels[~labels["given"]].sort_values("confidence", kind="stable")
    counts = labels.groupby("label").agg(items=("id", "size"), given=("given", "sum"))
    counts["mean_confidence"] = found.groupby("label")["confidence"].mean()
    unsure = found.head(LEAST_CERTAIN)[["id", "label", "confidence"]]
    shown = unsure["id"].tolist()
    examples = {}
    for label, group in list(found.groupby("label"))[:CLASSES_WITH_EXAMPLES] if pictures else ():
        places = np.linspace(len(group) - 1, 0, min(len(group), EXAMPLES_PER_CLASS))
        examples[label] = group.iloc[places.round().astype(int)]
        shown += examples[label]["id"].tolist()
    return {
        "total": len(labels),
        "given": int(labels["given"].sum()),
        "counts": counts.reset_index(),
        "unsure": unsure,
        "examples": examples,
        "thumbnails": thumbnails(shown, pictures) if pictures else {},
    }
