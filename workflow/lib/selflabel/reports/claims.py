"""The thesis's claims and numbers beside those of a run on VisTex."""

from collections.abc import Mapping

import pandas as pd

from selflabel.io.spelling import joined
from selflabel.reports.outcomes import FACTORS, Claim, boxes, claim, conclusions, outcomes, verdict
from selflabel.reports.results import published

NEAR_ACCURACY, NEAR_CORRELATION = 0.05, 0.15


def judge_claims(runs: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> list[Claim]:
    results = outcomes(runs)
    conditions = boxes(results, "accuracy", FACTORS)
    sizes = [len(published(f"thesis_table{number}")) for number in (4, 5, 6)]
    thesis = [f"better in {size} of 32 comparisons, worse in 0" for size in sizes[:2]]
    thesis.append(f"{sizes[2]} of 64 conditions, all both")
    main = zip(conclusions(conditions), thesis, strict=True)
    table4, table5 = tables["table4"], tables["table5"]
    return [
        *(ours | {"thesis": said} for ours, said in main),
        _same_rows(4, table4[table4["better"] == "typical"], "where typical labels win"),
        _same_rows(5, table5[table5["better"] == "matching"], "where matching labels win"),
        _same_rows(6, tables["table6"], "below chance"),
        *(_ceilings(tables["table3"], learner) for learner in ("svm", "knn")),
        _correlations(tables["figure5"]),
        _bag_shares(tables["bags"]),
        _extreme_outliers(conditions),
        _knn_pair(results),
    ]


def _by_share(agreeing: int, total: int) -> str:
    if agreeing == total:
        return "holds"
    return "holds in part" if 2 * agreeing >= total else "does not hold"


def _lower(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.assign(**{column: table[column].str.lower()})


def _numbers(values: pd.Series, style: str = ".2f") -> str:
    return ", ".join(f"{value:{style}}" for value in values).replace("-", "−")


def _same_rows(number: int, ours: pd.DataFrame, what: str) -> Claim:
    theirs = published(f"thesis_table{number}")
    shared = len(theirs.merge(_lower(ours, "positive")))
    return claim(
        f"The very conditions {what} (Table {number})",
        f"{len(theirs)} rows",
        f"{len(ours)} rows, with {shared} of the thesis's among them",
        _by_share(shared, len(theirs)),
    )


def _ceilings(table3: pd.DataFrame, learner: str) -> Claim:
    keys = ["learner", "view", "positive"]
    both = published("thesis_table3").merge(_lower(table3, "positive"), on=keys)
    both = both[both["learner"] == learner]
    near = int((abs(both["best_x"] - both["best_y"]) <= NEAR_ACCURACY).sum())
    gap = abs(both["best_x"] - both["always_negative"]).max()
    remark = f"; each within {gap:.3f} of the always-negative rate" if gap < 0.01 else ""
    return claim(
        f"The {'SVM' if learner == 'svm' else 'k-NN'}'s ceilings (Table 3: the correlogram, then "
        "the histogram; bark, fabric, leaves, terrain)",
        _numbers(both["best_x"]) + remark,
        f"{_numbers(both['best_y'])}; {near} of {len(both)} within {NEAR_ACCURACY}",
        _by_share(near, len(both)),
    )


def _correlations(figure5: pd.DataFrame) -> Claim:
    theirs = published("thesis_typicalness").set_index("class")["correlation"]
    wide = _lower(figure5, "class").pivot(index=["class", "row"], columns="view")["typicalness"]
    ours = wide.groupby("class").apply(lambda each: each.corr().iloc[0, 1]).reindex(theirs.index)
    return claim(
        f"The two views agree on what is typical (correlations for {joined(theirs.index)})",
        _numbers(theirs),
        _numbers(ours),
        _by_share(int((abs(ours - theirs) <= NEAR_CORRELATION).sum()), len(theirs)),
    )


def _bag_shares(bags: pd.DataFrame) -> Claim:
    theirs = published("thesis_typicalness").set_index("class")
    shares = _lower(bags, "class").assign(share=bags["past_threshold"] / bags["class_size"])
    ours = shares.pivot(index="class", columns="bag", values="share")
    said, found = (
        "; ".join(f"{bag} {_numbers(each[bag], '.0%')}" for bag in ("typical", "untypical"))
        for each in (theirs, ours)
    )
    more = int((ours["typical"] > ours["untypical"]).sum())
    outcome = "holds" if 2 * more > len(ours) else _by_share(more, len(ours))
    return claim("Most classes have more typical than untypical tiles", said, found, outcome)


def _extreme_outliers(conditions: pd.DataFrame) -> Claim:
    counts = conditions["extreme_outliers"].map(len).groupby(conditions["distribution"]).sum()
    return claim(
        "Only non-matching starts give extreme outliers",
        "none from matching starts",
        f"{counts['nonmatching']} from non-matching starts, {counts['matching']} from matching",
        verdict(counts["nonmatching"], counts["matching"]),
    )


def _knn_pair(results: pd.DataFrame) -> Claim:
    means = results.groupby("pair")["accuracy"].mean()
    one_view = means[["correlogram", "histogram"]]
    return claim(
        "Two k-NNs on two views end lower than an SVM and a k-NN on one view",
        "lower; no numbers given",
        f"{means['knn']:.3f}, against {one_view.iloc[0]:.3f} on the correlogram and "
        f"{one_view.iloc[1]:.3f} on the histogram",
        verdict((means["knn"] < one_view).sum(), (means["knn"] > one_view).sum()),
    )
