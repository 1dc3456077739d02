"""Co-training runs boiled down: one row a run, and one box a condition."""

import numpy as np
import pandas as pd

FACTORS = ["pair", "positive", "bag", "distribution"]
CHANCE = 0.5
UNTESTED = "not tested"  # a sweep may leave out the starts that a conclusion is about
# For each factor, the level that the thesis expects to win, and the other.
EXPECTED = {"bag": ("typical", "untypical"), "distribution": ("matching", "nonmatching")}


def outcomes(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean of a run's learners, at the start and at the end."""
    members = runs[runs["learner"] != "joint"]
    start, end = (
        members[members["round"] == number]
        .groupby([*FACTORS, "run"], sort=False)[
            ["accuracy", "balanced_accuracy", "always_negative"]
        ]
        .mean()
        for number in (0, runs["round"].max())
    )
    return end.assign(
        start=start["accuracy"],
        balanced_start=start["balanced_accuracy"],
        change=end["accuracy"] - start["accuracy"],
    ).reset_index()


def boxes(table: pd.DataFrame, column: str, by: list[str]) -> pd.DataFrame:
    """Box plots as numbers. Outliers lie beyond 1.5 box lengths, extreme ones beyond 3."""
    rows = []
    for key, series in table.groupby(by, sort=False)[column]:
        values = series.to_numpy()
        lower, median, upper = np.percentile(values, [25, 50, 75])
        beyond, length = np.maximum(lower - values, values - upper) - 1e-12, upper - lower
        inside, extreme = beyond <= 1.5 * length, beyond > 3 * length
        rows.append(
            dict(zip(by, key, strict=True))
            | {
                "low_whisker": min(values[inside].min(), lower),
                "lower_quartile": lower,
                "median": median,
                "upper_quartile": upper,
                "high_whisker": max(values[inside].max(), upper),
                "outliers": values[~inside & ~extreme].tolist(),
                "extreme_outliers": values[extreme].tolist(),
            }
        )
    return pd.DataFrame(rows)


def contrasts(conditions: pd.DataFrame, factor: str) -> pd.DataFrame:
    """The boxes of conditions that differ in `factor` alone, side by side."""
    others = [each for each in FACTORS if each != factor]
    first, second = EXPECTED[factor]
    both = conditions[conditions[factor] == first].merge(
        conditions[conditions[factor] == second], on=others, suffixes=("", "_other")
    )
    above = both["lower_quartile"] > both["upper_quartile_other"]
    below = both["upper_quartile"] < both["lower_quartile_other"]
    apart = (both["low_whisker"] > both["high_whisker_other"]) | (
        both["high_whisker"] < both["low_whisker_other"]
    )
    return both[others].assign(
        **{f"{first}_median": both["median"], f"{second}_median": both["median_other"]},
        better=np.select([above, below], [first, second], "neither"),
        whiskers_apart=apart,
    )


def verdict(supporting: int, opposing: int) -> str:
    if supporting > opposing:
        return "holds in part" if opposing else "holds"
    return "does not hold"


def conclusions(conditions: pd.DataFrame) -> list[dict[str, str]]:
    """The thesis's three conclusions, judged on the boxes of the final accuracy."""
    found = []
    for factor, (first, second) in EXPECTED.items():
        better = contrasts(conditions, factor)["better"]
        wins, losses = int((better == first).sum()), int((better == second).sum())
        other = second.replace("nonm", "non-m")
        found.append(
            {
                "claim": f"{first.capitalize()} first labels beat {other} ones",
                "ours": f"better in {wins} of {len(better)} comparisons, worse in {losses}",
                "verdict": verdict(wins, losses) if len(better) else UNTESTED,
            }
        )
    poor = conditions[conditions["median"] < CHANCE]
    untypical, nonmatching = poor["bag"] == "untypical", poor["distribution"] == "nonmatching"
    both = int((untypical & nonmatching).sum())
    ours = (
        f"{len(poor)} of {len(conditions)} conditions end below chance: {untypical.sum()} "
        f"untypical, {nonmatching.sum()} non-matching, {both} both"
    )
    is_tested = all(claim["verdict"] != UNTESTED for claim in found)
    return [
        *found,
        {
            "claim": "Runs end below chance, and only from untypical, non-matching labels",
            "ours": ours if len(poor) else "no condition ends below chance",
            "verdict": verdict(both, len(poor) - both) if is_tested else UNTESTED,
        },
    ]
