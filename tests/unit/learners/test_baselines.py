import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from selflabel.learners.baselines import _errors_by_penalty, tuned_svm
from selflabel.learners.folds import stratified_folds


def test_a_curved_border_is_learned_on_unlike_scales():
    X, y = make_circles(300, noise=0.05, factor=0.5, random_state=0)
    X *= [1, 1e5]
    assert tuned_svm(X[:60], y[:60]).score(X[60:], y[60:]) > 0.95


def test_columns_keep_their_units_where_standardising_would_blow_up_noise():
    y = np.arange(200) % 2
    X = np.random.default_rng(0).normal(scale=0.1, size=(200, 300))
    X[:, 0] += 5 * y
    assert tuned_svm(X[:20], y[:20]).score(X[20:], y[20:]) == 1


@pytest.mark.parametrize("gamma", [2, 50])  # with 50, no weight reaches the larger penalties
@pytest.mark.parametrize("to_beat", [15, 61])
def test_errors_that_could_win_are_those_of_scikit_learns_cross_validation(gamma, to_beat):
    X, y = make_circles(60, noise=0.2, factor=0.5, random_state=0)
    folds = PredefinedSplit(stratified_folds(y))
    for C, errors in _errors_by_penalty(rbf_kernel(X, gamma=gamma), y, to_beat).items():
        expected = (cross_val_predict(SVC(C=C, gamma=gamma), X, y, cv=folds) != y).sum()
        assert min(errors, to_beat) == min(expected, to_beat)


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 2], [0, 0, 1], [0, 0, 1, 1, 2]])
def test_one_or_two_labels_a_class_are_enough(y):
    X = np.array(y)[:, None] + np.arange(len(y))[:, None] / 100
    assert tuned_svm(X, np.array(y)).predict(X).tolist() == y


def test_equal_rows_are_no_error():
    assert tuned_svm(np.ones((6, 2)), np.arange(6) % 2).predict([[1, 1]])[0] in (0, 1)


def test_the_same_seed_gives_the_same_model():
    X, y = make_circles(40, noise=0.3, random_state=0)
    assert np.array_equal(*(tuned_svm(X, y, 3).decision_function(X) for _ in range(2)))
