import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from selflabel import ReinforcedSelfTrainingClassifier
from selflabel.learners.base import shuffled_rows


def slow_self_training(X, y, U, with_svm):
    """Each row's label and round. The given classes are equally large: a batch is five of each."""
    labels, rounds = y.copy(), np.where(y < 0, -1, 0)
    while U:
        each = min(5, len(U) // 2)
        L = labels >= 0
        knn = KNeighborsClassifier(3).fit(X[L], labels[L])
        predicted, confidence, agreed = knn.predict(X), knn.predict_proba(X).max(axis=1), U
        if with_svm:
            svm = SVC(tol=1e-9).fit(X[L], labels[L])
            confidence, second_opinion = abs(svm.decision_function(X)), svm.predict(X)
            agreed = [row for row in U if predicted[row] == second_opinion[row]]
        ranked = sorted(agreed, key=lambda row: -confidence[row])
        batches = [[row for row in ranked if predicted[row] == label][:each] for label in (0, 1)]
        if min(map(len, batches)) < each:
            break
        batch = batches[0] + batches[1]
        labels[batch], rounds[batch] = predicted[batch], rounds.max() + 1
        U = [row for row in U if row not in batch]
    return labels, rounds


@pytest.mark.parametrize("with_svm", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_every_batch_is_the_one_that_a_slow_version_picks(blobs, with_svm, seed):
    X, _, y = blobs(seed=seed)
    order = shuffled_rows(y, np.random.default_rng(seed))[1].tolist()
    labels, rounds = slow_self_training(X, y, order, with_svm)
    assert rounds.max() >= 5
    helpers = [SVC(tol=1e-9)] if with_svm else None
    model = ReinforcedSelfTrainingClassifier(None, helpers, 10, None, seed).fit(X, y)
    np.testing.assert_array_equal(model.transduction_, labels)
    np.testing.assert_array_equal(model.labeled_iter_, rounds)
    final = KNeighborsClassifier(3).fit(X[labels >= 0], labels[labels >= 0])
    np.testing.assert_array_equal(model.predict(X), final.predict(X))


@pytest.mark.parametrize("batch_size", [1, 7, 1000])
@pytest.mark.parametrize("classes", [2, 3])
def test_it_ends_and_keeps_the_class_ratio_after_every_round(blobs, batch_size, classes):
    for seed in range(4):
        X, truth, y = blobs(labelled=18, classes=classes, seed=seed)
        y[[0, 6, 12, 1][: seed + 1]] = -1
        ratio = np.bincount(y[y >= 0]) / (y >= 0).sum()
        model = ReinforcedSelfTrainingClassifier(batch_size=batch_size).fit(X, y)
        assert model.n_iter_ > 0
        assert np.bincount(model.labeled_iter_ + 1)[2:].max() <= batch_size
        for number in range(1, model.n_iter_ + 1):
            L = model.transduction_[(model.labeled_iter_ >= 0) & (model.labeled_iter_ <= number)]
            assert abs(np.bincount(L) - ratio * len(L)).max() < 1


def test_it_stops_once_every_row_is_labelled(blobs):
    X, truth, y = blobs(apart=8)
    model = ReinforcedSelfTrainingClassifier(batch_size=50).fit(X, y)
    assert (model.termination_condition_, model.n_iter_) == ("all_labelled", 3)
    np.testing.assert_array_equal(model.transduction_, truth)


def test_it_stops_after_max_rounds(blobs):
    X, _, y = blobs(apart=8)
    model = ReinforcedSelfTrainingClassifier(batch_size=10, max_rounds=2).fit(X, y)
    assert (model.termination_condition_, (model.labeled_iter_ > 0).sum()) == ("max_rounds", 20)


def test_where_no_full_batch_keeps_the_ratio_it_takes_one_short_one(blobs):
    X, truth, y = blobs(apart=8)
    kept = (truth == 1) | (np.arange(120) < 18)  # three unlabelled rows of class 0
    model = ReinforcedSelfTrainingClassifier(batch_size=10).fit(X[kept], y[kept])
    assert model.termination_condition_ == "class_ratio"
    assert np.bincount(model.transduction_[model.labeled_iter_ > 0]).tolist() == [3, 3]


def test_it_stops_where_the_helper_disagrees_on_all_that_is_left(blobs):
    X, truth, y = blobs(apart=8)
    kept = (truth == 1) | (y >= 0)
    contrary = DummyClassifier(strategy="constant", constant=0)
    model = ReinforcedSelfTrainingClassifier(helpers=[contrary]).fit(X[kept], y[kept])
    assert (model.termination_condition_, model.n_iter_) == ("no_agreement", 0)


def test_several_helpers_must_all_agree(blobs):
    X, _, y = blobs(apart=0.7)
    helpers = [SVC(), GaussianNB(), LogisticRegression()]
    model = ReinforcedSelfTrainingClassifier(helpers=helpers, batch_size=1000).fit(X, y)
    picked = model.labeled_iter_ > 0
    assert picked.sum() > 10
    for each in (KNeighborsClassifier(3), *helpers):
        opinions = each.fit(X[:12], y[:12]).predict(X[picked])
        np.testing.assert_array_equal(opinions, model.transduction_[picked])


def test_the_order_of_the_helpers_does_not_matter_but_each_has_a_say(blobs):
    X, _, y = blobs(apart=4)
    svm, logistic = SVC(), LogisticRegression()
    both, swapped, one, other = (
        ReinforcedSelfTrainingClassifier(None, helpers, 20, 1).fit(X, y).labeled_iter_.tolist()
        for helpers in ([svm, logistic], [logistic, svm], [svm], [logistic])
    )
    assert one != both == swapped != other


def test_without_rounds_it_is_the_supervised_classifier(blobs):
    X, _, y = blobs()
    model = ReinforcedSelfTrainingClassifier(GaussianNB(), max_rounds=0).fit(X, y)
    expected = GaussianNB().fit(X[:12], y[:12]).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected)


@pytest.mark.parametrize(
    "arguments", [{"helpers": SVC()}, {"batch_size": 0}, {"max_rounds": -1}, {"pool_size": 0}]
)
def test_a_bad_argument_is_refused_by_name(blobs, arguments):
    X, _, y = blobs()
    with pytest.raises(ValueError, match=next(iter(arguments))):
        ReinforcedSelfTrainingClassifier(**arguments).fit(X, y)


def test_each_pool_is_labelled_as_if_it_were_alone_and_the_classifier_learns_from_all(blobs):
    X, _, y = blobs()
    order = shuffled_rows(y, np.random.default_rng(0))[1]
    model = ReinforcedSelfTrainingClassifier(None, [SVC(tol=1e-9)], 10, pool_size=60).fit(X, y)
    rounds_so_far = 0
    for pool in np.split(order, 2):
        labels, rounds = slow_self_training(X, y, pool.tolist(), with_svm=True)
        np.testing.assert_array_equal(model.transduction_[pool], labels[pool])
        expected = np.where(rounds > 0, rounds + rounds_so_far, -1)
        np.testing.assert_array_equal(model.labeled_iter_[pool], expected[pool])
        rounds_so_far += rounds.max()
    assert model.n_iter_ == rounds_so_far > 4
    assert model.estimator_.n_samples_fit_ == (model.labeled_iter_ >= 0).sum()


def test_with_max_rounds_all_rows_compete_in_one_pool(blobs):
    X, _, y = blobs()
    one, other = (
        ReinforcedSelfTrainingClassifier(GaussianNB(), None, 10, 2, pool_size=size).fit(X, y)
        for size in (20, None)
    )
    np.testing.assert_array_equal(one.labeled_iter_, other.labeled_iter_)
