"""The thesis's Tables 3 to 6, and the tests behind them."""

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from selflabel.reports.outcomes import CHANCE, EXPECTED, FACTORS, boxes, contrasts, outcomes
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
    return {
        "table3": ceilings.groupby(["learner", "view", "positive"], sort=False)
        .agg(
            best=("accuracy", "max"),
            mean=("accuracy", "mean"),
            always_negative=("always_negative", "mean"),
        )
        .reset_index(),
        "table4": by_bag[by_bag["better"] != "neither"],
        "table5": by_distribution[by_distribution["better"] != "neither"],
        "table6": summary[summary["median"] < CHANCE],
        "comparisons": pd.concat(
            _long(table, factor)
            for table, factor in zip((by_bag, by_distribution), EXPECTED, strict=True)
        ),
        "gains": _gains(results, level),
    }


def _tested(
    results: pd.DataFrame, conditions: pd.DataFrame, factor: str, level: float
) -> pd.DataFrame:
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
