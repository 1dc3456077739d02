"""A sweep's effect sizes: each variant against the first, and what else the sweep asks for."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from selflabel.reports.statistics import Difference, corrected, paired, unpaired
from selflabel.reports.sweep_runs import MEASURES, by_part, last_round

COLUMNS = [
    "variant",
    "part",
    "against",
    "measure",
    "value",
    "reference",
    "test",
    *Difference._fields,
]
FIRST_VARIANT, ROUND_0, MATCHING = "first variant", "round 0", "matching start"


def effects(runs: pd.DataFrame, sweep: Mapping[str, Any], level: float) -> pd.DataFrame:
    rows = []
    for place, ours, theirs in _comparisons(runs, sweep["also"]) if len(runs) else ():
        same_draws = ours["draws"].tolist() == theirs["draws"].tolist()
        test = paired if same_draws else unpaired
        for measure in MEASURES:
            a, b = ours[measure].to_numpy(), theirs[measure].to_numpy()
            difference = test(a, b, level, ours["overlap"].mean())
            rows.append([*place, measure, a.mean(), b.mean(), test.__name__, *difference])
    return corrected(pd.DataFrame(rows, columns=COLUMNS), level)


def _comparisons(
    runs: pd.DataFrame, also: list[str]
) -> Iterator[tuple[tuple[str, str, str], pd.DataFrame, pd.DataFrame]]:
    parts = by_part(runs)
    first, last = (
        dict(iter(each.groupby(["variant", "part"], sort=False)))
        for each in (parts[parts["round"] == 0], last_round(parts))
    )
    reference = runs["variant"].iloc[0]
    for (variant, part), ours in last.items():
        if variant != reference and (reference, part) in last:
            yield (variant, part, FIRST_VARIANT), ours, last[reference, part]
        if "gain" in also or "recovery" in also:
            yield (variant, part, ROUND_0), ours, first[variant, part]
        matching = (variant, part.replace("non-matching", "matching"))
        if "recovery" in also and "non-matching" in part and matching in last:
            yield (variant, part, MATCHING), ours, last[matching]
