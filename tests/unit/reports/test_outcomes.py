import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats

from selflabel.reports.outcomes import FACTORS, boxes, conclusions, contrasts, outcomes

THEIR_NAMES = {
    "low_whisker": "whislo",
    "lower_quartile": "q1",
    "median": "med",
    "upper_quartile": "q3",
    "high_whisker": "whishi",
}


def box_of(values):
    return boxes(pd.DataFrame({"key": "a", "x": values}), "x", ["key"]).iloc[0]


def conditions(*medians):
    """Boxes of length 0.04, with whiskers 0.02 beyond them, for the four kinds of start."""
    starts = [(b, d) for b in ("typical", "untypical") for d in ("matching", "nonmatching")]
    rows = [
        ("svm", "bark", *start, median + step)
        for start, median in zip(starts, medians, strict=True)
        for step in (-0.04, -0.02, 0, 0.02, 0.04)
    ]
    return boxes(pd.DataFrame(rows, columns=[*FACTORS, "accuracy"]), "accuracy", FACTORS)


@pytest.mark.parametrize("size", [1, 2, 4, 20, 101])
def test_boxes_agree_with_matplotlib(size):
    for seed in range(10):
        values = np.random.default_rng(seed).standard_cauchy(size)
        ours, (theirs,), (far,) = box_of(values), boxplot_stats(values), boxplot_stats(values, 3)
        assert [ours[name] for name in THEIR_NAMES] == [theirs[n] for n in THEIR_NAMES.values()]
        assert sorted(ours["outliers"] + ours["extreme_outliers"]) == sorted(theirs["fliers"])
        assert sorted(ours["extreme_outliers"]) == sorted(far["fliers"])


def test_a_value_exactly_at_a_limit_is_not_beyond_it():
    box = box_of([0.45, 0.6, 0.6, 0.6, 0.65, 0.7, 0.7, 1.0, 1.01])
    assert (box["low_whisker"], box["outliers"], box["extreme_outliers"]) == (0.45, [1.0], [1.01])


def test_a_runs_outcome_is_the_mean_of_its_learners_without_the_joint_decision():
    runs = pd.DataFrame(
        {
            "round": np.repeat([0, 1, 2], 3),
            "learner": ["h1", "h2", "joint"] * 3,
            "accuracy": [0.6, 0.8, 0, 0, 0, 0, 0.5, 0.7, 0],
        }
    ).assign(**dict.fromkeys(FACTORS, "a"), run=1, balanced_accuracy=0.5, always_negative=0.8)
    found = outcomes(runs)[["start", "accuracy", "change"]]
    assert found.to_numpy().ravel() == pytest.approx([0.7, 0.6, -0.1])


def test_a_contrast_names_the_higher_box_in_either_direction_unless_they_overlap():
    table = conditions(0.8, 0.6, 0.77, 0.65)
    by_bag, by_distribution = contrasts(table, "bag"), contrasts(table, "distribution")
    assert by_bag["better"].tolist() == ["neither", "untypical"]
    assert by_bag["whiskers_apart"].tolist() == [False, False]
    assert by_bag["untypical_median"].tolist() == [0.77, 0.65]
    assert by_distribution["better"].tolist() == ["matching", "matching"]
    assert by_distribution["whiskers_apart"].tolist() == [True, True]


@pytest.mark.parametrize(
    ("medians", "verdicts"),
    [
        ((0.9, 0.7, 0.6, 0.4), ["holds"] * 3),
        ((0.5, 0.5, 0.5, 0.5), ["does not hold"] * 3),
        ((0.6, 0.4, 0.9, 0.7), ["does not hold", "holds", "does not hold"]),
    ],
)
def test_the_three_conclusions_are_judged_on_the_boxes(medians, verdicts):
    assert [claim["verdict"] for claim in conclusions(conditions(*medians))] == verdicts


def test_a_conclusion_with_more_wins_than_losses_holds_in_part():
    tables = [conditions(0.9, 0.9, 0.6, 0.6), conditions(0.6, 0.7, 0.9, 0.7).assign(pair="knn")]
    claim = conclusions(pd.concat(tables))[0]
    assert claim["ours"] == "better in 2 of 4 comparisons, worse in 1"
    assert claim["verdict"] == "holds in part"


def test_a_conclusion_without_its_starts_is_not_tested():
    matching = conditions(0.9, 0.7, 0.6, 0.4).query("distribution == 'matching'")
    verdicts = [claim["verdict"] for claim in conclusions(matching)]
    assert verdicts == ["holds", "not tested", "not tested"]
