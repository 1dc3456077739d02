"""Co-training runs boiled down: one row a run, and one box a condition."""

import numpy as np
import pandas as pd

from selflabel.reports.results import CHANCE

Claim = dict[str, str]
FACTORS = ["pair", "positive", "bag", "distribution"]
UNTESTED = "not tested"  # a sweep may leave out the starts that a conclusion is about
# For each factor, the level that the thesis expects to win, and the other.
EXPECTED = {"bag": ("typical", "untypical"), "distribution": ("matching", "nonmatching")}


def outcomes(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean of a run's learners, at the start and at the end."""
    members = runs[runs["learner"] != "joint"].set_index("round")
    scores = ["accuracy", "balanced_accuracy", "always_negative"]
    start, end = (
        members.loc[[number]].groupby([*FACTORS, "run"], sort=False)[scores].mean()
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


def claim(text: str, thesis: str, ours: str, verdict: str) -> Claim:
    return {"claim": text, "thesis": thesis, "ours": ours, "verdict": verdict}


def conclusions(conditions: pd.DataFrame) -> list[Claim]:
    """The thesis's three conclusions, judged on the boxes of the final accuracy."""
    found = []
    for factor, (first, second) in EXPECTED.items():
        better = contrasts(conditions, factor)["better"]
        wins, losses = (better == first).sum(), (better == second).sum()
        text = f"{first.capitalize()} first labels beat {second.replace('nonm', 'non-m')} ones"
        ours = f"better in {wins} of {len(better)} comparisons, worse in {losses}"
        found.append(claim(text, "", ours, verdict(wins, losses) if len(better) else UNTESTED))
    poor = conditions[conditions["median"] < CHANCE]
    untypical, nonmatching = poor["bag"] == "untypical", poor["distribution"] == "nonmatching"
    both = int((untypical & nonmatching).sum())
    ours = "no condition ends below chance"
    if len(poor):
        ours = f"{len(poor)} of {len(conditions)} conditions end below chance: {untypical.sum()} "
        ours += f"untypical, {nonmatching.sum()} non-matching, {both} both"
    is_tested = all(each["verdict"] != UNTESTED for each in found)
    text = "Runs end below chance, and only from untypical, non-matching labels"
    return [
        *found,
        claim(text, "", ours, verdict(both, len(poor) - both) if is_tested else UNTESTED),
    ]
