"""What a co-training study found, in sentences."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from selflabel.reports.outcomes import FACTORS, boxes, conclusions, outcomes
from selflabel.reports.wording import listing, start_name, with_interval


def findings(runs: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    results = outcomes(runs)
    typical, matching, poor = conclusions(boxes(results, "accuracy", FACTORS))
    gains = tables["gains"]
    by_start = results.groupby(["bag", "distribution"])["accuracy"].mean().sort_values()
    last = runs[(runs["round"] == runs["round"].max()) & (runs["learner"] == "joint")]
    sentences = [
        f"Typical first labels, set against untypical ones, were {typical['ours']}.",
        f"A matching class distribution, set against a non-matching one, was {matching['ours']}.",
        f"{poor['ours'].capitalize()}.",
        f"The best start was {start_name(*by_start.index[-1])}, with a mean accuracy of "
        f"{by_start.iloc[-1]:.1%}; the worst was {start_name(*by_start.index[0])}, with "
        f"{by_start.iloc[0]:.1%}.",
        _gain(gains, "accuracy", "round 0", "its own round 0"),
        _gain(gains, "balanced_accuracy", "round 0", "its own round 0"),
        _gain(gains, "accuracy", "always negative", "the always-negative answer"),
    ]
    if added := last["pseudo_labels"].sum():
        sentences.append(
            f"{last['pseudo_right'].sum() / added:.0%} of the labels that the learners gave "
            f"themselves were right. The training set ended with {last['labelled'].mean():.1f} "
            "rows on average."
        )
    drawn = runs.groupby(["positive", "distribution"])["first_positives"].mean().unstack()
    if alike := drawn.index[drawn["matching"] == drawn["nonmatching"]].tolist():
        sentences.append(
            f"For {listing(alike)}, matching and non-matching are the same: both give the positive "
            "class half of the first labels. Differences between them there are chance."
        )
    return {
        "sentences": sentences,
        "run_count": len(results),
        "classes": runs["positive"].unique().tolist(),
        "pairs": runs["pair"].unique().tolist(),
    }


def _gain(gains: pd.DataFrame, measure: str, against: str, rival: str) -> str:
    rows = gains[(gains["measure"] == measure) & (gains["against"] == against)]
    overall, starts = rows.iloc[0], rows.iloc[1:]
    verb = "did not beat"
    if overall["difference"] > 0:
        verb = "beat" if overall["significant"] else "did not clearly beat"
    sentence = (
        f"In {measure.replace('_', ' ')}, co-training {verb} {rival} "
        f"overall: {overall['final']:.1%} against {overall['reference']:.1%}, or "
        f"{with_interval(overall['difference'], overall['low'], overall['high'])}."
    )
    for word, sign in (("ahead", 1), ("behind", -1)):
        clear = starts[starts["significant"] & (sign * starts["difference"] > 0)]
        names = [f"“{start_name(row.bag, row.distribution)}”" for row in clear.itertuples()]
        if len(names) == len(starts):
            sentence += f" It ended clearly {word} after every kind of start."
        elif names:
            sentence += f" It ended clearly {word} where the first labels were {listing(names)}."
    return sentence
