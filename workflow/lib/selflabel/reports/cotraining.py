"""The co-training study's tables (the thesis's Tables 3 to 6, and tests) and its findings."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from selflabel.io.spelling import joined
from selflabel.reports.outcomes import EXPECTED, FACTORS, boxes, conclusions, contrasts, outcomes
from selflabel.reports.results import CHANCE, CLEAR, UNCLEAR, start_name, with_interval
from selflabel.reports.statistics import corrected, paired, unpaired

GAINS = [
    ("accuracy", "round 0", "start"),
    ("balanced_accuracy", "round 0", "balanced_start"),
    ("accuracy", "always negative", "always_negative"),
]


def cotraining_tables(
    runs: pd.DataFrame, ceilings: pd.DataFrame, level: float
) -> dict[str, pd.DataFrame]:
    results = outcomes(runs)
    conditions = boxes(results, "accuracy", FACTORS)
    by_bag, by_distribution = (_tested(results, conditions, factor, level) for factor in EXPECTED)
    means = results.groupby(FACTORS, sort=False)[["start", "balanced_accuracy"]].median()
    summary = conditions[[*FACTORS, "median"]].join(means.add_prefix("median_"), on=FACTORS)
    table3 = ceilings.groupby(["learner", "view", "positive"], sort=False, as_index=False).agg(
        best=("accuracy", "max"),
        mean=("accuracy", "mean"),
        always_negative=("always_negative", "mean"),
    )
    return {
        "table3": table3,
        "table4": by_bag[by_bag["better"] != "neither"],
        "table5": by_distribution[by_distribution["better"] != "neither"],
        "table6": summary[summary["median"] < CHANCE],
        "comparisons": pd.concat(map(_long, (by_bag, by_distribution), EXPECTED)),
        "gains": _gains(results, level),
    }


def _tested(
    results: pd.DataFrame, conditions: pd.DataFrame, factor: str, level: float
) -> pd.DataFrame:
    from scipy.stats import mannwhitneyu  # slow to import, and the report's job can do without

    table = contrasts(conditions, factor)
    others = [each for each in FACTORS if each != factor]
    accuracy = results.set_index([factor, *others, "run"])["accuracy"].unstack()
    wanted = pd.MultiIndex.from_frame(table[others])
    first, second = (accuracy.loc[each].loc[wanted].to_numpy() for each in EXPECTED[factor])
    tests = pd.DataFrame(unpaired(a, b, level) for a, b in zip(first, second, strict=True))
    with np.errstate(invalid="ignore", divide="ignore"):
        p = mannwhitneyu(first, second, axis=1, method="asymptotic").pvalue
    return corrected(table.join(tests[["difference", "low", "high"]]).assign(p=p), level)


def _long(table: pd.DataFrame, factor: str) -> pd.DataFrame:
    first, second = EXPECTED[factor]
    (other,) = set(EXPECTED) - {factor}
    names = {other: "with", f"{first}_median": "first_median", f"{second}_median": "second_median"}
    long = table.rename(columns=names)
    long.insert(0, "comparison", f"{first} against {second}")
    return long


def _gains(results: pd.DataFrame, level: float) -> pd.DataFrame:
    """Paired by run, with each run averaged over the pairs and classes, which share its draws."""
    rows = []
    groups = [(("all", "all"), results), *results.groupby(["bag", "distribution"], sort=False)]
    for (bag, distribution), group in groups:
        by_run = group.groupby("run").mean(numeric_only=True)
        for measure, against, column in GAINS:
            test = paired(by_run[measure].to_numpy(), by_run[column].to_numpy(), level)
            rows.append(
                {"bag": bag, "distribution": distribution, "measure": measure, "against": against}
                | {"final": by_run[measure].mean(), "reference": by_run[column].mean()}
                | test._asdict()
            )
    return corrected(pd.DataFrame(rows).drop(columns="effect_size"), level)


def findings(runs: pd.DataFrame, tables: Mapping[str, pd.DataFrame], data: str) -> dict[str, Any]:
    results = outcomes(runs)
    typical, matching, poor = conclusions(boxes(results, "accuracy", FACTORS))
    gains = tables["gains"]
    last = runs[(runs["round"] == runs["round"].max()) & (runs["learner"] == "joint")]
    sentences = [
        f"Typical first labels, set against untypical ones, were {typical['ours']}.",
        f"A matching class distribution, set against a non-matching one, was {matching['ours']}.",
        f"{poor['ours'].capitalize()}.",
        _best_and_worst(results),
        *(_gain(gains, measure, against) for measure, against, _ in GAINS),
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
            f"For {joined(alike)}, matching and non-matching are the same: both give the positive "
            "class half of the first labels. Differences between them there are chance."
        )
    overall = gains.iloc[0]
    summary = [
        f"Co-training on {data}:",
        f"  Typical first labels against untypical ones: {typical['ours']}.",
        f"  A matching class ratio against a reversed one: {matching['ours']}.",
        f"  Accuracy went from {overall['reference']:.1%} to {overall['final']:.1%} in "
        f"{runs['round'].max()} rounds, {CLEAR if overall['significant'] else UNCLEAR}.",
    ]
    levels = {"classes": runs["positive"].unique(), "pairs": runs["pair"].unique()}
    return {"summary": summary, "sentences": sentences, "run_count": len(results), **levels}


def _best_and_worst(results: pd.DataFrame) -> str:
    means = results.groupby(["bag", "distribution"])["accuracy"].mean().round(9)
    if means.nunique() == 1:
        return f"Every kind of start ended with a mean accuracy of {means.max():.1%}."
    return (
        f"The best start was {start_name(*means.idxmax())}, with a mean accuracy of "
        f"{means.max():.1%}; the worst was {start_name(*means.idxmin())}, with {means.min():.1%}."
    )


def _gain(gains: pd.DataFrame, measure: str, against: str) -> str:
    rival = "its own round 0" if against == "round 0" else "the always-negative answer"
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
            sentence += f" It ended clearly {word} where the first labels were {joined(names)}."
    return sentence
