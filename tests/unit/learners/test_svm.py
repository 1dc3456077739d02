import numpy as np
import pytest
from sklearn.svm import SVC

from selflabel.learners.svm import GaussianSvm

ALL = slice(None)


def theirs(X, rows, labels, C=10, gamma=0.1):
    return SVC(C=C, gamma=gamma, tol=1e-9).fit(X[rows], labels).decision_function(X)


@pytest.mark.parametrize("C", [0.01, 1, 10, 1000])
@pytest.mark.parametrize("gamma", [0.01, 0.1, 50])
def test_decision_values_agree_with_scikit_learn_as_the_training_set_grows(blobs, C, gamma):
    X, truth, _ = blobs(apart=1)
    svm, order = GaussianSvm(X, 2, C, gamma), np.r_[0, 1, np.arange(119, 1, -1)]
    for size in (2, 7, 20, 40):
        rows = order[:size]
        svm.fit(rows, truth[rows])
        expected = theirs(X, rows, truth[rows], C, gamma)
        np.testing.assert_allclose(svm.decisions(ALL), [-expected, expected], atol=1e-3)


def test_repeated_rows_with_opposite_labels_give_scikit_learns_machine(blobs):
    X, truth, _ = blobs()
    X[10:20] = X[1:11]
    svm, rows = GaussianSvm(X, 2, 10, 0.1), np.arange(30)
    svm.fit(rows, truth[rows])
    np.testing.assert_allclose(svm.decisions(ALL)[1], theirs(X, rows, truth[rows]), atol=1e-3)


def test_three_classes_get_a_machine_each_against_the_rest(blobs):
    X, truth, _ = blobs(classes=3)
    svm, rows = GaussianSvm(X, 3, 10, 0.1), np.arange(30)
    svm.fit(rows, truth[rows])
    expected = [theirs(X, rows, truth[rows] == code) for code in range(3)]
    np.testing.assert_allclose(svm.decisions(ALL), expected, atol=1e-3)


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_are_the_logistic_of_the_decision_values(blobs, classes):
    X, truth, _ = blobs(classes=classes)
    svm = GaussianSvm(X, classes, 10, 0.1)
    svm.fit(np.arange(30), truth[:30])
    logistic = 1 / (1 + np.exp(-svm.decisions(ALL)))
    np.testing.assert_allclose(svm.probabilities(ALL), logistic / logistic.sum(axis=0))


@pytest.mark.parametrize("only", [0, 1])
def test_a_training_set_of_one_class_answers_that_class(blobs, only):
    svm = GaussianSvm(blobs()[0], 2, 10, 0.1)
    svm.fit(np.arange(4), np.full(4, only))
    assert set(svm.classify(np.arange(120))[0]) == {only}


def test_rows_that_are_all_equal_get_the_commoner_class():
    svm = GaussianSvm(np.zeros((8, 2)), 2, 10, 1)
    svm.fit(np.arange(5), np.array([0, 1, 1, 0, 1]))
    assert svm.decisions(ALL)[1] == pytest.approx(np.ones(8), abs=1e-3)


@pytest.mark.parametrize(("size", "noise", "seeds"), [(20, 0, 80), (140, 1, 40)])
def test_a_small_c_gives_scikit_learns_machine(size, noise, seeds):
    rows = np.arange(size)
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        X, labels = rng.integers(3, size=(size, 2)).astype(float), rng.integers(2, size=size)
        X += noise * rng.normal(size=X.shape)
        svm = GaussianSvm(X, 2, 0.001, 0.1)
        svm.fit(rows, labels)
        expected = theirs(X, rows, labels, C=0.001)
        np.testing.assert_allclose(svm.decisions(ALL)[1], expected, atol=1e-3)
