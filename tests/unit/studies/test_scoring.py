import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from selflabel.studies.cotraining import against_the_rest
from selflabel.studies.selftraining import over_all_classes

MEASURES = {"accuracy": accuracy_score, "balanced_accuracy": balanced_accuracy_score}


@pytest.mark.parametrize("classes", [2, 4])
def test_scores_agree_with_scikit_learn(classes):
    predicted, truth = np.random.default_rng(0).integers(7, size=(2, 200)).clip(0, classes - 1)
    for name, theirs in MEASURES.items():
        each = [theirs(truth == code, predicted == code) for code in range(classes)]
        assert against_the_rest(predicted[None], truth)[0][name] == pytest.approx(np.mean(each))
        assert over_all_classes(predicted, truth)[name] == pytest.approx(theirs(truth, predicted))


def test_always_answering_negative_has_a_balanced_accuracy_of_a_half():
    (scores,) = against_the_rest(np.zeros((1, 4), int), np.array([0, 0, 0, 1]))
    assert scores == {"accuracy": 0.75, "balanced_accuracy": 0.5, "commonest_answer": 1}


def test_a_class_that_no_test_row_has_is_left_out_of_the_balanced_accuracy():
    predicted, truth = np.array([1, 1, 1, 0]), np.ones(4, int)
    assert against_the_rest(predicted[None], truth)[0]["balanced_accuracy"] == 0.75
    assert over_all_classes(predicted, truth)["balanced_accuracy"] == 0.75
