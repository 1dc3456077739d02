"""The paper's Table 2 beside ours, and paired tests between the methods."""

import numpy as np
import pandas as pd

from selflabel.reports.results import published
from selflabel.reports.statistics import corrected, paired

# How near to the paper a mean must come to count as reproduced.
TOLERANCES = {"knn": 0.012, "self_training": 0.015, "self_training_svm": 0.015}
COMPARISONS = [
    ("self_training", "knn"),
    ("self_training_svm", "knn"),
    ("self_training_svm", "self_training"),
    ("svm", "self_training_svm"),
    ("auto", "self_training_svm"),
    ("auto", "svm"),
]


def selftraining_tables(
    runs: pd.DataFrame, overlap: float, level: float
) -> dict[str, pd.DataFrame]:
    paper = published("paper_table2").set_index("dataset")
    means, tests = [], []
    for dataset, group in runs.groupby("dataset", sort=False):
        accuracy = group.pivot(index="split", columns="method", values="accuracy")
        for method in group["method"].unique():
            ours = paired(accuracy[method].to_numpy(), np.zeros(1), level, overlap)
            theirs = paper.loc[dataset].get(method, np.nan)
            near = abs(ours.difference - theirs) <= TOLERANCES.get(method, 0)
            means.append(
                {"dataset": dataset, "method": method, "accuracy": ours.difference}
                | {"low": ours.low, "high": min(ours.high, 1), "published": theirs}
                | {"minus_published": ours.difference - theirs}
                | {"reproduced": "" if np.isnan(theirs) else "yes" if near else "no"}
            )
        for method, against in COMPARISONS:
            test = paired(accuracy[method].to_numpy(), accuracy[against].to_numpy(), level, overlap)
            tests.append(
                {"dataset": dataset, "method": method, "against": against} | test._asdict()
            )
    stops = (
        runs[runs["stopped"] != ""]
        .groupby(["dataset", "method", "stopped"], sort=False)
        .agg(
            splits=("split", "size"),
            mean_pseudo_labels=("pseudo_labels", "mean"),
            mean_right=("pseudo_right", "mean"),
        )
    )
    return {
        "table2": pd.DataFrame(means),
        "tests": corrected(pd.DataFrame(tests), level),
        "stops": stops.reset_index(),
    }
