"""Whether unlabelled rows helped on a user's data, in sentences."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from selflabel.reports.wording import METHOD_NAMES, UNCLEAR, listing, points, with_interval


def findings(runs: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    accuracy = tables["scores"].set_index(["labels", "method"])["accuracy"]
    sentences, helped = [], []
    for labels, tests in tables["tests"].groupby("labels"):
        means = accuracy[labels]
        baseline = means[tests["against"].unique()].idxmax()
        best = tests[tests["against"] == baseline].nlargest(1, "difference").iloc[0]
        if best["significant"] and best["difference"] > 0:
            helped.append(str(labels))
        sentences.append(
            f"With {labels} labels, the best method that uses unlabelled rows was "
            f"{METHOD_NAMES[best['method']]} ({means[best['method']]:.1%}), and the best that does "
            f"not was the {METHOD_NAMES[baseline]} ({means[baseline]:.1%}): "
            f"{with_interval(best['difference'], best['low'], best['high'])}, "
            f"{'a clear difference' if best['significant'] else UNCLEAR}."
        )
    overall = accuracy.groupby("method").mean()
    winner, supervised = overall.idxmax(), overall[tables["tests"]["against"].unique()].max()
    answer = (
        f"Yes: a method that uses unlabelled rows was clearly ahead with {listing(helped)} labels."
        if helped
        else "Not clearly: no method that uses unlabelled rows was ahead by more than chance."
    )
    lead = overall[winner] - supervised
    margin = f", {points(lead)} points over the better baseline" if lead > 0 else ""
    return {
        "answer": f"{answer} Over all numbers of labels, {METHOD_NAMES[winner]} did best{margin}.",
        "winner": winner,
        "sentences": sentences,
        "sizes": runs[["training_rows", "test_rows"]].mean().round().astype(int).to_dict(),
    }
