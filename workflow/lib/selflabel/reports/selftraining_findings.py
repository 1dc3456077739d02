"""What the self-training study found, in sentences."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from selflabel.reports.wording import METHOD_NAMES, listing, points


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
    each = [f"{METHOD_NAMES[method]} {error:.1%}" for method, error in errors["accuracy"].items()]
    sentences.append(
        f"Mean error over the sets: {listing(each)}. The paper's best column has "
        f"{errors['published'].min():.1%} on the same sets."
    )
    return {"sentences": sentences, "overview": _overview(table2)}


def _reproduction(method: str, rows: pd.DataFrame) -> str:
    missed = rows[rows["reproduced"] == "no"]
    gaps = [f"{row.dataset} ({points(row.minus_published)} points)" for row in missed.itertuples()]
    ending = f" It is not reproduced on {listing(gaps)}." if gaps else ""
    return (
        f"The paper's column for {METHOD_NAMES[method]} is reproduced on "
        f"{len(rows) - len(missed)} of {len(rows)} sets.{ending}"
    )


def _comparison(method: str, against: str, rows: pd.DataFrame) -> str:
    parts = []
    for word, sign in (("better", 1), ("worse", -1)):
        clear = rows[rows["significant"] & (sign * rows["difference"] > 0)]
        if len(clear):
            sets = [f"{row.dataset} ({points(row.difference)})" for row in clear.itertuples()]
            parts.append(f"clearly {word} on {listing(sets)}")
    return (
        f"Set against {METHOD_NAMES[against]}, {METHOD_NAMES[method]} differs by "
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
    return wide.rename(columns=METHOD_NAMES).reset_index()
