"""Mean scores of the methods on a user's data, and paired tests against the baselines."""

from itertools import product

import pandas as pd

from selflabel.reports.statistics import corrected, paired

BASELINES = ("svm", "knn")


def compare_tables(runs: pd.DataFrame, level: float) -> dict[str, pd.DataFrame]:
    scores = runs.groupby(["labels", "method"], sort=False).agg(
        accuracy=("accuracy", "mean"),
        standard_deviation=("accuracy", "std"),
        balanced_accuracy=("balanced_accuracy", "mean"),
    )
    rivals = [method for method in runs["method"].unique() if method not in BASELINES]
    tests = []
    for labels, group in runs.groupby("labels"):
        accuracy = group.pivot(index="split", columns="method", values="accuracy")
        overlap = group["test_rows"].sum() / group["training_rows"].sum()
        for method, against in product(rivals, BASELINES):
            test = paired(accuracy[method].to_numpy(), accuracy[against].to_numpy(), level, overlap)
            tests.append({"labels": labels, "method": method, "against": against} | test._asdict())
    return {"scores": scores.reset_index(), "tests": corrected(pd.DataFrame(tests), level)}
