import numpy as np
import pandas as pd
import pytest

from made_up_runs import cotraining_runs
from selflabel.reports.claims import judge_claims
from selflabel.reports.results import published

HOLDS, IN_PART, FAILS = "holds", "holds in part", "does not hold"
PAIRS = ("knn", "correlogram", "histogram")
RUNS = cotraining_runs((0.9, 0.7, 0.6, 0.4), pairs=PAIRS)
TYPICALNESS = published("thesis_typicalness").set_index("class")


def typicalness(correlations):
    """Four rows of each class, on which the two views have exactly its correlation."""
    x, other = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    return pd.concat(
        pd.DataFrame({"class": name, "row": range(4), "view": view, "typicalness": values})
        for name, r in zip(TYPICALNESS.index, correlations, strict=True)
        for view, values in (("a", x), ("b", r * x + (1 - r**2) ** 0.5 * other))
    )


def bags(typical):
    """Each class has 10 untypical tiles of 100, and these many typical ones."""
    rows = [
        (name, 100, bag, count)
        for name, own in zip(TYPICALNESS.index, typical, strict=True)
        for bag, count in (("typical", own), ("untypical", 10))
    ]
    return pd.DataFrame(rows, columns=["class", "class_size", "bag", "past_threshold"])


THESIS = {
    "table3": published("thesis_table3").assign(always_negative=0.75),
    "table4": published("thesis_table4").assign(better="typical"),
    "table5": published("thesis_table5").assign(better="matching"),
    "table6": published("thesis_table6"),
    "figure5": typicalness(TYPICALNESS["correlation"]),
    "bags": bags([20] * 4),
}


def judged(words, runs=RUNS, **tables):
    (claim,) = [each for each in judge_claims(runs, THESIS | tables) if words in each["claim"]]
    return claim["ours"], claim["verdict"]


def test_the_thesiss_own_tables_bear_out_its_claims():
    claims = judge_claims(RUNS, THESIS)
    assert [claim["verdict"] for claim in claims[:10]] == [HOLDS] * 10
    assert [(claim["thesis"], claim["ours"]) for claim in claims[:2]] == [
        (f"better in {n} of 32 comparisons, worse in 0", "better in 6 of 6 comparisons, worse in 0")
        for n in (10, 8)
    ]


@pytest.mark.parametrize(("kept", "verdict"), [(10, HOLDS), (5, IN_PART), (4, FAILS)])
def test_a_list_of_rows_holds_in_part_if_half_of_them_come_back(kept, verdict):
    # The others are there, but with the opposite winner.
    table = THESIS["table4"].assign(better=["typical"] * kept + ["untypical"] * (10 - kept))
    table["positive"] = table["positive"].str.capitalize()
    ours = f"{kept} rows, with {kept} of the thesis's among them"
    assert judged("Table 4", table4=table) == (ours, verdict)


@pytest.mark.parametrize(("far", "verdict"), [(0, HOLDS), (4, IN_PART), (5, FAILS)])
def test_a_ceiling_comes_back_within_five_points(far, verdict):
    table = THESIS["table3"].query("learner == 'svm'").copy()
    table["best"] += [-0.06] * far + [0.04] * (8 - far)
    table = pd.concat([table, THESIS["table3"].query("learner == 'knn'")])
    ours, found = judged("SVM's ceilings", table3=table)
    assert (ours.split("; ")[1], found) == (f"{8 - far} of 8 within 0.05", verdict)


@pytest.mark.parametrize(
    ("correlations", "ours", "verdict"),
    [
        ((0.5, 0.7, 0.6, 0.8), "0.50, 0.70, 0.60, 0.80", HOLDS),
        ((0.5, 0.7, 0.4, 0.7), "0.50, 0.70, 0.40, 0.70", IN_PART),
        ((0.5, -0.62, 0.4, 0.7), "0.50, −0.62, 0.40, 0.70", FAILS),
    ],
)
def test_a_correlation_comes_back_within_the_tolerance(correlations, ours, verdict):
    assert judged("views agree", figure5=typicalness(correlations)) == (ours, verdict)


@pytest.mark.parametrize(
    ("typical", "verdict"), [((20, 20, 20, 5), HOLDS), ((20, 20, 5, 5), IN_PART), ([10] * 4, FAILS)]
)
def test_most_classes_must_have_more_typical_tiles(typical, verdict):
    assert judged("Most classes", bags=bags(typical))[1] == verdict


@pytest.mark.parametrize(
    ("struck", "ours", "verdict"),
    [
        (["nonmatching"], "6 from non-matching starts, 0 from matching", HOLDS),
        (["matching"], "0 from non-matching starts, 6 from matching", FAILS),
        (["matching", "nonmatching"], "6 from non-matching starts, 6 from matching", FAILS),
    ],
)
def test_extreme_outliers_are_counted_for_each_distribution(struck, ours, verdict):
    runs = RUNS.copy()
    runs.loc[(runs["run"] == 0) & runs["distribution"].isin(struck), "accuracy"] = 0.1
    assert judged("extreme outliers", runs) == (ours, verdict)


@pytest.mark.parametrize(("knn", "verdict"), [(0.5, HOLDS), (0.8, FAILS), (0.65, FAILS)])
def test_a_claim_of_direction_needs_more_for_it_than_against(knn, verdict):
    runs = RUNS.assign(accuracy=RUNS["pair"].map(dict(zip(PAIRS, (knn, 0.6, 0.7), strict=True))))
    ours = f"{knn:.3f}, against 0.600 on the correlogram and 0.700 on the histogram"
    assert judged("Two k-NNs", runs) == (ours, verdict)
