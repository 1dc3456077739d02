import numpy as np
import pytest

from made_up_runs import WOBBLE, compare_runs
from selflabel.reports.compare import compare_tables, findings
from selflabel.reports.statistics import paired

NOT_CLEARLY = "Not clearly: no method that uses unlabelled rows was ahead by more than chance."


def found(by_count):
    runs = compare_runs(by_count)
    return findings(runs, compare_tables(runs, 0.05), "leaves")


def test_a_win():
    result = found({10: {"auto": 0.9, "knn": 0.75}, 50: {}})
    assert result["winner"] == "auto"
    assert result["summary"] == [
        "Would unlabelled rows help on leaves?",
        "  Yes: a method that uses unlabelled rows was clearly ahead with 10 labels.",
        "  Over all numbers of labels, auto did best (80.0%), +7.5 points over the better "
        "baseline.",
    ]
    assert result["sentences"][0] == (
        "With 10 labels, the best method that uses unlabelled rows was auto (90.0%), and the best "
        "that does not was the k-NN (75.0%): +15.0 points (+13.4 to +16.6), a clear difference."
    )


def test_beating_only_the_weaker_baseline_is_a_loss():
    result = found({10: {"cotraining": 0.8, "svm": 0.9}})
    assert result["winner"] == "svm"
    assert result["answer"] == (
        f"{NOT_CLEARLY} Over all numbers of labels, supervised SVM did best (90.0%)."
    )
    assert "−10.0 points (−11.0 to −9.0), a clear difference" in result["sentences"][0]


def test_a_tie_goes_to_a_baseline():
    result = found({10: {}})
    assert (result["winner"], result["summary"][1].strip()) == ("svm", NOT_CLEARLY)
    assert "+0.0 points" in result["sentences"][0]
    assert result["sentences"][0].endswith("not a clear difference.")


@pytest.mark.parametrize(
    ("total_groups", "overlap"),
    [(2000, 1 / 3), (200_000, 1 / 300), (50, 1 / 3)],
)
def test_the_correction_shrinks_with_the_share_of_rows_drawn(total_groups, overlap):
    tests = compare_tables(compare_runs({10: {}}, total_groups), 0.05)["tests"]
    low = tests.query("method == 'auto' and against == 'knn'")["low"].item()
    assert low == pytest.approx(paired(5 * WOBBLE, np.zeros(5), 0.05, overlap).low)
