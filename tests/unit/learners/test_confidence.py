import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from selflabel import knn_conf, svm_conf
from selflabel.learners.knn import ThesisNeighbours
from selflabel.learners.picking import winners
from selflabel.learners.svm import GaussianSvm


def confidence(measure, model, X, X_train, y_train):
    model.fit(X_train, y_train)
    return measure(model, X, model.predict(X), X_train, y_train)


def test_svm_conf_of_two_training_points_is_the_worked_one():
    X, labels = np.c_[[-1, 1, 0, 0.5, -2, 9]], np.array([0, 1])
    left, right = np.exp(-((X[:, 0] + 1) ** 2)), np.exp(-((X[:, 0] - 1) ** 2))
    expected = abs(right - left) / (1 - np.exp(-4)) * np.maximum(left, right)
    ours = GaussianSvm(X, 2, 10, 1)
    ours.fit(np.arange(2), labels)
    assert ours.classify(np.arange(6))[1] == pytest.approx(expected, abs=1e-6)
    public = confidence(svm_conf, SVC(C=10, gamma=1), X, X[:2], labels)
    assert public == pytest.approx(expected, abs=1e-6)


def test_knn_conf_averages_seven_rows_of_the_predicted_class_or_all_that_there_are():
    X, labels = np.c_[[1.0, 2, 3, 4, 5, 6, 7, 8, 20, 24, 0, 21]], np.repeat([0, 1], [8, 2])
    ours = ThesisNeighbours(X, 2, 3, 7)
    ours.fit(np.arange(10), labels)
    assert ours.classify(np.array([10, 11]))[1] == pytest.approx([1 / 4, 1 / 2])
    public = confidence(knn_conf, KNeighborsClassifier(3), X[10:], X[:10], labels)
    assert public == pytest.approx([1 / 4, 1 / 2])


def test_knn_conf_ranks_distance_zero_first():
    X, labels = np.c_[[0.1, 0.7, 0.7, 0.7001]], np.array([0, 1])
    same, near = confidence(knn_conf, KNeighborsClassifier(1), X[2:], X[:2], labels)
    assert same == np.inf > near


@pytest.mark.parametrize("gamma", ["scale", "auto", 0.3])
def test_svm_conf_uses_the_kernel_width_of_the_fitted_machine(blobs, gamma):
    X, truth, _ = blobs()
    svm = SVC(gamma=gamma)
    found = confidence(svm_conf, svm, X[20:], X[:20], truth[:20])
    nearness = rbf_kernel(X[20:], X[:20], gamma=svm._gamma).max(axis=1)
    assert found == pytest.approx(abs(svm.decision_function(X[20:])) * nearness)


def test_svm_conf_refuses_another_kernel(blobs):
    X, truth, _ = blobs()
    with pytest.raises(ValueError, match="needs an SVM with kernel='rbf'"):
        confidence(svm_conf, SVC(kernel="linear"), X, X, truth)


@pytest.mark.parametrize(
    ("measure", "model"), [(svm_conf, SVC()), (knn_conf, KNeighborsClassifier())]
)
class TestBothMeasures:
    def test_distances_are_those_that_a_pipelines_last_step_sees(self, blobs, measure, model):
        X, truth, _ = blobs()
        X[:, 0] *= 1000
        scaled = StandardScaler().fit(X[:20]).transform(X)
        expected = confidence(measure, model, scaled[20:], scaled[:20], truth[:20])
        for last in (model, make_pipeline(model)):
            pipeline = make_pipeline(StandardScaler(), last)
            found = confidence(measure, pipeline, X[20:], X[:20], truth[:20])
            assert found == pytest.approx(expected)

    @pytest.mark.parametrize("kind", [sparse.csr_array, pd.DataFrame])
    def test_other_containers_and_named_classes_give_the_same(self, blobs, measure, model, kind):
        X, truth, _ = blobs()
        names = pd.Series(truth[:20]).map({0: "cat", 1: "dog"})
        found = confidence(measure, model, kind(X[20:]), kind(X[:20]), names)
        assert found == pytest.approx(confidence(measure, model, X[20:], X[:20], truth[:20]))


@pytest.mark.parametrize("classes", [2, 5])
def test_the_winner_is_the_first_of_the_highest_scores(classes):
    scores = np.random.default_rng(0).integers(3, size=(classes, 200))
    np.testing.assert_array_equal(winners(scores), scores.argmax(axis=0))
