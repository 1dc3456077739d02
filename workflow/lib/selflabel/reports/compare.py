"""Whether unlabelled rows helped on a user's data: scores, tests and findings."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import pandas as pd

from selflabel.io.spelling import joined
from selflabel.learners.method_names import METHODS
from selflabel.reports.results import BASELINES, CLEAR, UNCLEAR, points, with_interval
from selflabel.reports.statistics import corrected, paired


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
        overlap = split_overlap(group)
        for method, against in product(rivals, BASELINES):
            test = paired(accuracy[method].to_numpy(), accuracy[against].to_numpy(), level, overlap)
            tests.append({"labels": labels, "method": method, "against": against} | test._asdict())
    return {"scores": scores.reset_index(), "tests": corrected(pd.DataFrame(tests), level)}


def split_overlap(runs: pd.DataFrame) -> float:
    """Nadeau and Bengio's term for splits that share rows, scaled to the share that they do.

    They assume that each split uses all rows. Splits that draw a tenth of the rows have a tenth
    as many in common. The rows of a group, like copies of a row, are alike and count as one.
    """
    rows = runs[["test_rows", "training_rows", "drawn_rows", "total_groups"]].mean()
    drawn_share = min(1, rows["drawn_rows"] / rows["total_groups"])
    return drawn_share * rows["test_rows"] / rows["training_rows"]


def findings(runs: pd.DataFrame, tables: Mapping[str, pd.DataFrame], data: str) -> dict[str, Any]:
    accuracy = tables["scores"].set_index(["labels", "method"])["accuracy"]
    sentences, helped = [], []
    for labels, tests in tables["tests"].groupby("labels"):
        means = accuracy[labels]
        baseline = means[list(BASELINES)].idxmax()
        best = tests[tests["against"] == baseline].nlargest(1, "difference").iloc[0]
        if best["significant"] and best["difference"] > 0:
            helped.append(str(labels))
        sentences.append(
            f"With {labels} labels, the best method that uses unlabelled rows was "
            f"{METHODS[best['method']]} ({means[best['method']]:.1%}), and the best that does "
            f"not was the {METHODS[baseline]} ({means[baseline]:.1%}): "
            f"{with_interval(best['difference'], best['low'], best['high'])}, "
            f"{CLEAR if best['significant'] else UNCLEAR}."
        )
    overall = accuracy.groupby("method").mean()
    # A tie goes to a baseline, the simpler method.
    winner = overall[[*BASELINES, *overall.index.difference(BASELINES)]].round(9).idxmax()
    answer = (
        f"Yes: a method that uses unlabelled rows was clearly ahead with {joined(helped)} labels."
        if helped
        else "Not clearly: no method that uses unlabelled rows was ahead by more than chance."
    )
    lead = overall[winner] - overall[list(BASELINES)].max()
    margin = "" if winner in BASELINES else f", {points(lead)} points over the better baseline"
    choice = (
        f"Over all numbers of labels, {METHODS[winner]} did best ({overall[winner]:.1%}){margin}."
    )
    return {
        "summary": [f"Would unlabelled rows help on {data}?", f"  {answer}", f"  {choice}"],
        "answer": f"{answer} {choice}",
        "winner": winner,
        "sentences": sentences,
        "sizes": runs[["training_rows", "test_rows"]].mean().round().astype(int).to_dict(),
    }
