import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from selflabel.learners.knn import NearestNeighbours, ThesisNeighbours


@pytest.mark.parametrize("k", [1, 2, 3, 7])
@pytest.mark.parametrize("classes", [2, 4])
def test_votes_agree_with_scikit_learn_as_the_training_set_grows(blobs, k, classes):
    X, truth, _ = blobs(rows=700, classes=classes)
    ours = NearestNeighbours(X, classes, k)
    for size in (8, 9, 500):  # the last step takes more than one block
        rows = np.arange(699, 699 - size, -1)
        ours.fit(rows, truth[rows])
        theirs = KNeighborsClassifier(k).fit(X[rows], truth[rows])
        predicted, confidence = ours.classify(np.arange(200))
        np.testing.assert_array_equal(predicted, theirs.predict(X[:200]))
        np.testing.assert_allclose(confidence, theirs.predict_proba(X[:200]).max(axis=1))


@pytest.mark.parametrize("rows", [[0, 1], [1, 0]])
def test_of_two_equally_near_rows_the_one_that_joined_first_votes(rows):
    knn = NearestNeighbours(np.c_[[-1.0, 1, 0]], 2, 1)
    knn.fit(np.array(rows), np.array(rows))
    assert knn.classify(np.array([2]))[0] == rows[0]


def test_with_fewer_rows_than_k_all_of_them_vote():
    knn = NearestNeighbours(np.c_[[0.0, 1, 2, 3]], 2, 5)
    knn.fit(np.arange(3), np.array([0, 1, 1]))
    assert np.ravel(knn.classify(np.array([3]))) == pytest.approx([1, 2 / 3])


def test_one_neighbour_votes_while_a_class_has_a_single_row_and_three_afterwards():
    knn, probe = ThesisNeighbours(np.c_[[0.0, 1, 2, 10, 50, 9]], 2, 3, 7), np.array([5])
    knn.fit(np.arange(4), np.array([0, 0, 0, 1]))
    assert knn.probabilities(probe).ravel().tolist() == [0, 1]
    knn.fit(np.arange(5), np.array([0, 0, 0, 1, 1]))
    assert knn.probabilities(probe).ravel() == pytest.approx([2 / 3, 1 / 3])
