import pytest

from made_up_runs import ceilings, cotraining_runs
from selflabel.reports.cotraining import cotraining_tables, findings


def found(runs):
    return findings(runs, cotraining_tables(runs, ceilings(), 0.05), "leaves")


def test_a_win():
    result = found(cotraining_runs((0.95, 0.9, 0.85, 0.8)))
    assert result["sentences"][:5] == [
        "Typical first labels, set against untypical ones, were better in 2 of 2 comparisons, "
        "worse in 0.",
        "A matching class distribution, set against a non-matching one, was better in 2 of 2 "
        "comparisons, worse in 0.",
        "No condition ends below chance.",
        "The best start was typical, matching, with a mean accuracy of 95.0%; the worst was "
        "untypical, non-matching, with 80.0%.",
        "In accuracy, co-training beat its own round 0 overall: 87.5% against 70.0%, or +17.5 "
        "points (+17.3 to +17.7). It ended clearly ahead after every kind of start.",
    ]
    assert result["sentences"][7:] == [
        "75% of the labels that the learners gave themselves were right. The training set ended "
        "with 28.0 rows on average."
    ]
    assert result["summary"] == [
        "Co-training on leaves:",
        "  Typical first labels against untypical ones: better in 2 of 2 comparisons, worse in 0.",
        "  A matching class ratio against a reversed one: better in 2 of 2 comparisons, "
        "worse in 0.",
        "  Accuracy went from 70.0% to 87.5% in 5 rounds, a clear difference.",
    ]


def test_a_loss():
    typical, matching, poor, best, gain, _, negative, _ = found(
        cotraining_runs((0.4, 0.6, 0.7, 0.9))
    )["sentences"]
    assert typical.endswith("better in 0 of 2 comparisons, worse in 2.")
    assert matching.endswith("better in 0 of 2 comparisons, worse in 2.")
    assert poor == "1 of 4 conditions end below chance: 0 untypical, 0 non-matching, 0 both."
    assert best.startswith("The best start was untypical, non-matching, with")
    assert gain == (
        "In accuracy, co-training did not beat its own round 0 overall: 65.0% against 70.0%, or "
        "−5.0 points (−5.2 to −4.8). It ended clearly ahead where the first labels were "
        "“untypical, non-matching”. It ended clearly behind where the first labels were "
        "“typical, matching” and “typical, non-matching”."
    )
    assert "did not beat the always-negative answer overall: 65.0% against 75.0%" in negative


def test_a_tie():
    result = found(cotraining_runs([0.7] * 4))
    typical, _, _, best, gain = result["sentences"][:5]
    assert typical.endswith("better in 0 of 2 comparisons, worse in 0.")
    assert best == "Every kind of start ended with a mean accuracy of 70.0%."
    assert gain == (
        "In accuracy, co-training did not beat its own round 0 overall: 70.0% against 70.0%, or "
        "+0.0 points (−0.2 to +0.2)."
    )
    assert result["summary"][3].endswith("70.0% to 70.0% in 5 rounds, not a clear difference.")


def test_a_lead_within_the_noise_is_no_win():
    assert "did not clearly beat its own" in found(cotraining_runs([0.701] * 4))["sentences"][4]


def test_a_class_with_half_the_rows_has_no_reversed_ratio():
    runs = cotraining_runs([0.7] * 4).assign(first_positives=10)
    assert found(runs)["sentences"][-1].startswith("For bark, matching and non-matching are the")


def test_tables_4_to_6_hold_the_boxes_that_lie_apart_and_those_below_chance():
    tables = cotraining_tables(cotraining_runs((0.8, 0.8, 0.8, 0.4)), ceilings(), 0.05)
    (by_bag,), (by_ratio,), (poor,) = (tables[f"table{n}"].itertuples() for n in (4, 5, 6))
    assert (by_bag.distribution, by_bag.better) == ("nonmatching", "typical")
    assert (by_ratio.bag, by_ratio.better) == ("untypical", "matching")
    assert (by_bag.difference, by_ratio.difference) == pytest.approx((0.4, 0.4))
    assert (poor.bag, poor.distribution, poor.median) == ("untypical", "nonmatching", 0.4)
