import pytest

from made_up_runs import selftraining_runs
from selflabel.reports.selftraining import findings, selftraining_tables


def found(changes=None):
    return findings(selftraining_tables(selftraining_runs(changes), 0.36, 0.05))


def sentence(result, start):
    (only,) = [each for each in result["sentences"] if each.startswith(start)]
    return only


def test_the_papers_own_means_are_reproduced():
    result = found()
    assert result["sentences"][0] == "The paper's column for k-NN is reproduced on 5 of 5 sets."
    assert result["sentences"][-1] == (
        "Mean error over the sets: k-NN 16.0%, self-training 15.3%, self-training with the SVM "
        "13.6%, supervised SVM 10.0% and auto 10.0%. The paper's best column has 13.6% on the "
        "same sets."
    )
    assert result["summary"] == [
        "Self-training on g241c, g241d, Digit1, USPS and COIL2:",
        "  15 of the paper's 15 accuracies are reproduced.",
        "  Mean error: 15.3% without the SVM and 13.6% with it (the paper has 13.6%).",
        "  The lowest mean error of all 5 methods is 10.0%, by supervised SVM and auto.",
    ]


def test_a_mean_beyond_the_tolerance_on_either_side_is_a_miss():
    result = found({("g241c", "knn"): 0.6406, ("g241d", "knn"): 0.7042, ("USPS", "knn"): 0.9575})
    assert result["sentences"][0] == (
        "The paper's column for k-NN is reproduced on 3 of 5 sets. It is not reproduced on "
        "g241c (−1.3 points) and USPS (+1.3 points)."
    )
    assert result["summary"][1] == "  13 of the paper's 15 accuracies are reproduced."
    assert result["overview"].set_index("dataset").loc["g241c", "k-NN"] == "64.1 (65.4)"


@pytest.mark.parametrize(
    ("auto", "ending"),
    [
        ({"USPS": 0.95}, "+1.0 points on average, and is clearly better on USPS (+5.0)."),
        ({"USPS": 0.85}, "−1.0 points on average, and is clearly worse on USPS (−5.0)."),
        ({}, "+0.0 points on average, and is not clearly better or worse on any set."),
        (
            {"USPS": 0.85, "COIL2": 0.97},
            "+0.4 points on average, and is clearly better on COIL2 (+7.0), but clearly worse on "
            "USPS (−5.0).",
        ),
    ],
)
def test_a_win_a_loss_a_tie_and_a_mixture(auto, ending):
    result = found({(dataset, "auto"): mean for dataset, mean in auto.items()})
    start = "Set against supervised SVM, auto differs by "
    assert sentence(result, start) == start + ending
