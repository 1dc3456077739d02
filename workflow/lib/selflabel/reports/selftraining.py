"""The self-training study's tables (the paper's Table 2, and tests) and its findings."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from selflabel.io.spelling import joined
from selflabel.learners.method_names import METHODS
from selflabel.reports.results import points, published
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
            reproduced = "yes" if near else "no"
            means.append(
                {"dataset": dataset, "method": method, "accuracy": ours.difference}
                | {"low": ours.low, "high": min(ours.high, 1), "published": theirs}
                | {"minus_published": ours.difference - theirs}
                | {"reproduced": "" if np.isnan(theirs) else reproduced}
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


def findings(tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    table2, tests = tables["table2"], tables["tests"]
    errors = 1 - table2.groupby("method", sort=False)[["accuracy", "published"]].mean()
    sentences = [
        _reproduction(method, rows)
        for method, rows in table2.dropna(subset="published").groupby("method", sort=False)
    ]
    sentences += [
        _comparison(method, against, rows)
        for (method, against), rows in tests.groupby(["method", "against"], sort=False)
    ]
    each = [f"{METHODS[method]} {error:.1%}" for method, error in errors["accuracy"].items()]
    sentences.append(
        f"Mean error over the sets: {joined(each)}. The paper's best column has "
        f"{errors['published'].min():.1%} on the same sets."
    )
    mean, verdicts = errors["accuracy"], table2.dropna(subset="published")["reproduced"]
    best = joined(METHODS[method] for method in mean.index[np.isclose(mean, mean.min())])
    summary = [
        f"Self-training on {joined(table2['dataset'].unique())}:",
        f"  {(verdicts == 'yes').sum()} of the paper's {len(verdicts)} accuracies are reproduced.",
        f"  Mean error: {mean['self_training']:.1%} without the SVM and "
        f"{mean['self_training_svm']:.1%} with it (the paper has "
        f"{errors['published']['self_training_svm']:.1%}).",
        f"  The lowest mean error of all {len(mean)} methods is {mean.min():.1%}, by {best}.",
    ]
    return {"summary": summary, "sentences": sentences, "overview": _overview(table2)}


def _reproduction(method: str, rows: pd.DataFrame) -> str:
    missed = rows[rows["reproduced"] == "no"]
    gaps = [f"{row.dataset} ({points(row.minus_published)} points)" for row in missed.itertuples()]
    ending = f" It is not reproduced on {joined(gaps)}." if gaps else ""
    return (
        f"The paper's column for {METHODS[method]} is reproduced on "
        f"{len(rows) - len(missed)} of {len(rows)} sets.{ending}"
    )


def _comparison(method: str, against: str, rows: pd.DataFrame) -> str:
    parts = []
    for word, sign in (("better", 1), ("worse", -1)):
        clear = rows[rows["significant"] & (sign * rows["difference"] > 0)]
        if len(clear):
            sets = [f"{row.dataset} ({points(row.difference)})" for row in clear.itertuples()]
            parts.append(f"clearly {word} on {joined(sets)}")
    return (
        f"Set against {METHODS[against]}, {METHODS[method]} differs by "
        f"{points(rows['difference'].mean())} points on average, and is "
        f"{', but '.join(parts) or 'not clearly better or worse on any set'}."
    )


def _overview(table2: pd.DataFrame) -> pd.DataFrame:
    """Percentages as the paper lays them out, with its own in brackets."""
    cells = [
        f"{100 * ours:.1f}" + ("" if pd.isna(theirs) else f" ({100 * theirs:.1f})")
        for ours, theirs in zip(table2["accuracy"], table2["published"], strict=True)
    ]
    wide = table2.assign(cell=cells).pivot(index="dataset", columns="method", values="cell")
    wide = wide.loc[table2["dataset"].unique(), table2["method"].unique()]
    return wide.rename(columns=METHODS).reset_index()
