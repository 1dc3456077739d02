"""What the co-training and the self-training estimator both promise."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from selflabel import (
    AutoClassifier,
    CoTrainingClassifier,
    ReinforcedSelfTrainingClassifier,
    suggest_rows,
)

EXPECTED_FAILURES = {
    "check_classifiers_classes": "it uses -1 as a class, and -1 marks an unlabelled row",
    "check_non_transformer_estimators_n_iter": "it labels every row, so no round is needed",
}


def cotraining(estimator=None, rounds=3, **arguments):
    return CoTrainingClassifier(estimator, rounds=rounds, buffer_size=100, picks=1, **arguments)


def selftraining(estimator=None, rounds=3, **arguments):
    return ReinforcedSelfTrainingClassifier(estimator, batch_size=6, max_rounds=rounds, **arguments)


@pytest.fixture(params=[cotraining, selftraining])
def make(request):
    return request.param


def assert_alike(one, other, X, X_other=None):
    assert (one.labeled_iter_ > 0).any()
    np.testing.assert_array_equal(one.labeled_iter_, other.labeled_iter_)
    theirs = other.predict_proba(X if X_other is None else X_other)
    np.testing.assert_allclose(one.predict_proba(X), theirs, atol=1e-6)


@pytest.mark.parametrize("kind", [CoTrainingClassifier, ReinforcedSelfTrainingClassifier])
@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")  # its infinite labels
def test_scikit_learns_estimator_checks_pass(kind):
    results = check_estimator(kind(), expected_failed_checks=EXPECTED_FAILURES, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_it_works_as_the_last_step_of_a_pipeline(make, blobs):
    X, _, y = blobs()
    scaled = StandardScaler().fit_transform(X)
    pipeline = make_pipeline(StandardScaler(), make()).fit(X, y)
    np.testing.assert_array_equal(pipeline.predict(X), make().fit(scaled, y).predict(scaled))


def test_a_clone_and_a_pickled_copy_give_the_same(make, blobs):
    X, _, y = blobs()
    model = make(make_pipeline(StandardScaler(), SVC())).fit(X, y)
    assert_alike(model, clone(model).fit(X, y), X)
    assert_alike(model, pickle.loads(pickle.dumps(model)), X)


@pytest.mark.parametrize("kind", [pd.DataFrame, sparse.csr_array, sparse.coo_matrix, list])
def test_any_container_gives_what_an_array_gives(make, blobs, kind):
    X, _, y = blobs()
    assert_alike(make().fit(X, y), make().fit(kind(X), y), X, kind(X))


def test_whole_numbers_without_a_sign_give_what_floats_give(make, blobs):
    X, _, y = blobs()
    X = (X * 20 + 100).astype(np.uint8)
    assert_alike(make().fit(X.astype(float), y), make().fit(X, y), X)


@pytest.mark.parametrize(
    ("classes", "blank", "kind"),
    [
        (["cat", "dog"], None, list),
        (["cat", "dog"], np.nan, list),
        (["cat", "dog"], -1, list),
        (["cat", "dog"], -1, np.array),
        (["+", "-"], "", np.array),
        (["Mild", "None"], None, list),
        (["cat", "dog"], None, pd.Series),
        (["cat", "dog"], None, pd.Categorical),
        ([3, 7], np.nan, np.array),
        ([-2, 7], pd.NA, pd.array),
        ([False, True], None, list),
    ],
)
def test_classes_keep_their_names_and_missing_values_are_unlabelled(
    make, blobs, classes, blank, kind
):
    X, _, y = blobs()
    plain = make().fit(X, y)
    named = make().fit(X, kind([[*classes, blank][code] for code in y]))
    assert named.classes_.tolist() == classes
    assert named.predict(X).tolist() == [classes[code] for code in plain.predict(X)]
    assert named.transduction_.tolist() == [[*classes, -1][code] for code in plain.transduction_]


@pytest.mark.parametrize("labelled", [4, 16])
def test_four_classes_are_learned_even_from_one_label_each(make, blobs, labelled):
    X, truth, y = blobs(classes=4, apart=9, labelled=labelled)
    model = make().fit(X, y)
    assert model.score(X, truth) == 1
    assert set(model.transduction_[model.labeled_iter_ > 0]) == {0, 1, 2, 3}


def test_given_labels_stay_even_where_they_are_wrong(make, blobs):
    X, _, y = blobs(apart=5)
    y[0] = 1
    model = make().fit(X, y)
    np.testing.assert_array_equal(model.transduction_[:12], y[:12])
    np.testing.assert_array_equal(model.labeled_iter_ == 0, y >= 0)
    np.testing.assert_array_equal(model.labeled_iter_ == -1, model.transduction_ == -1)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([-1, 1, -1, 1], r"-1 marks an unlabelled row, so classes coded as -1 and \+1 must be"),
        ([None] * 4, "labels of 0 class"),
        (["cat", 1, "cat", 1], "mixes text and numbers"),
        ([0.5, 1.5, -1, -1], "continuous"),
    ],
)
def test_labels_that_cannot_be_meant_as_classes_are_refused_with_the_reason(make, y, message):
    with pytest.raises(ValueError, match=message):
        make().fit(np.eye(4), y)


@pytest.mark.parametrize("seed", [0, None, np.random.RandomState(0), np.random.default_rng(0)])
def test_fitting_changes_neither_the_arguments_nor_the_global_random_state(make, blobs, seed):
    X, _, y = blobs()
    forest = make_pipeline(ExtraTreesClassifier(2))
    model = make(forest, rounds=1, random_state=seed)

    def state():
        return pickle.dumps([X, y, forest, seed, np.random.get_state()])  # noqa: NPY002

    before = state()
    model.fit(X, y).predict(X)
    assert state() == before


def test_the_seed_also_decides_a_classifier_that_has_none(make, blobs):
    X, _, y = blobs()
    one, again = (make(ExtraTreesClassifier(2), rounds=1).fit(X, y) for _ in range(2))
    assert_alike(one, again, X)


def test_ties_are_broken_by_the_seed_and_not_by_row_order(make):
    X, y = np.c_[np.arange(44) % 2], np.r_[0, 1, 0, 1, np.full(40, -1)]
    fits = [make(KNeighborsClassifier(1), 1, random_state=seed).fit(X, y) for seed in range(20)]
    picked = np.concatenate([np.flatnonzero(model.labeled_iter_ == 1) for model in fits])
    assert len(set(picked)) > 20
    assert 18 < picked.mean() < 29


def test_the_shortcut_for_a_plain_knn_changes_nothing(make, blobs):
    X, _, y = blobs(classes=3)
    X += 1e6
    knn = KNeighborsClassifier(3)
    assert_alike(make(knn).fit(X, y), make(make_pipeline(knn)).fit(X, y), X)


@pytest.mark.parametrize("wrap", [lambda forest: forest, make_pipeline])
def test_a_warm_forest_still_learns_from_the_new_rows(make, blobs, wrap):
    X, _, y = blobs()
    cold, warm = (wrap(ExtraTreesClassifier(2, warm_start=each)) for each in (False, True))
    assert_alike(make(cold, 1).fit(X, y), make(warm, 1).fit(X, y), X)


def test_an_svms_values_for_three_pairs_are_not_taken_for_three_classes(make, blobs):
    X, _, y = blobs(classes=3)
    assert_alike(make(SVC()).fit(X, y), make(SVC(decision_function_shape="ovo")).fit(X, y), X)


@pytest.mark.parametrize("classes", [["cat", "dog"], [1, 2]])
def test_class_weights_go_by_the_callers_names_for_the_classes(make, blobs, classes):
    X, _, y = blobs()
    names = [[*classes, None][code] for code in y]
    plain = make(LogisticRegression(class_weight={0: 9, 1: 1})).fit(X, y)
    weights = dict(zip(classes, [9, 1], strict=True))
    assert_alike(plain, make(LogisticRegression(class_weight=weights)).fit(X, names), X)


def test_huge_decision_values_still_give_the_classifiers_own_answer(make, blobs):
    X, _, y = blobs(classes=3)
    model = make(Perceptron(), rounds=0).fit(X * 100, y)
    (inner,) = getattr(model, "estimators_", None) or [model.estimator_]
    np.testing.assert_array_equal(model.predict(X * 100), inner.predict(X * 100))


def test_a_weight_for_an_unknown_class_is_refused(make, blobs):
    X, _, y = blobs()
    with pytest.raises(ValueError, match=r"class_weight names 'cat', but .* \[0, 1\]"):
        make(SVC(class_weight={"cat": 2})).fit(X, y)


@pytest.mark.parametrize(
    "hide",
    [
        lambda truth, y: y,
        lambda truth, y: np.ma.array(truth, mask=y < 0),
        lambda truth, y: np.where(y < 0, " ", truth.astype(str)),
        lambda truth, y: pd.Series(truth.astype(str)).mask(y < 0),
    ],
)
def test_unlabelled_rows_are_neither_learned_from_nor_scored(blobs, hide):
    X, truth, y = blobs(apart=8)
    model = cotraining().fit(X, hide(truth, y))
    np.testing.assert_array_equal(model.labeled_iter_ == 0, y >= 0)
    assert model.score(X, hide(truth, y)) == 1


def with_marker(y, marker, dtype):
    converted = np.array([*"ab", marker] if "U" in dtype else [0, 1, marker], dtype=object)[y]
    return converted.astype(dtype) if "U" in dtype else converted.astype(int).astype(dtype)


@pytest.mark.parametrize(
    ("marker", "dtype", "shown"),
    [
        (np.nan, "U", "'nan'"),
        (None, "U", "'None'"),
        (-1, "U1", "'-'"),
        (-1, "u1", "255"),
        (-1, "u2", "65535"),
    ],
)
def test_a_marker_that_numpy_has_converted_is_refused_and_never_a_class(
    blobs, marker, dtype, shown
):
    X, _, y = blobs()
    fits = [
        cotraining().fit,
        selftraining().fit,
        AutoClassifier().fit,
        lambda X, y: suggest_rows(X, y=y),
    ]
    for fit in fits:
        with pytest.raises(ValueError, match=f"y holds {shown}, which is what NumPy makes of"):
            fit(X, with_marker(y, marker, dtype))


def test_nan_as_text_beside_a_real_marker_is_a_class_with_a_warning(make, blobs):
    X, _, y = blobs()
    with pytest.warns(UserWarning, match="y holds 'nan'"):
        model = make().fit(X, np.array(["NA", "nan", ""])[y])
    assert model.classes_.tolist() == ["NA", "nan"]


def test_255_is_a_class_among_256_and_a_known_class_can_be_scored(blobs):
    assert (
        len(cotraining(GaussianNB()).fit(np.c_[0:256], np.arange(256, dtype="u1")).classes_) == 256
    )
    X, truth, y = blobs(apart=8)
    names = np.array(["+", "-", ""])
    assert cotraining().fit(X, names[y]).score(X, names[truth]) == 1


@pytest.mark.parametrize("model", [GaussianNB(), make_pipeline(LogisticRegression(C=1e9, tol=0))])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_of_rows_whose_probability_rounds_to_1_the_farthest_from_the_border_go_first(
    make, model, dtype
):
    X = np.r_[-1.1, -0.9, 0.9, 1.1, np.arange(50, 70), -np.arange(50, 70)].astype(dtype)[:, None]
    y = np.r_[0, 0, 1, 1, np.full(40, -1)]
    assert (clone(model).fit(X[:4], y[:4]).predict_proba(X[4:]).max(axis=1) == 1).all()
    picked = X[make(model, rounds=1).fit(X, y).labeled_iter_ == 1, 0]
    assert sorted(abs(picked)) == sorted(abs(X[:, 0]))[-len(picked) :]


def test_missing_values_are_left_to_an_imputer_inside_and_refused_without_one(make, blobs):
    X, _, y = blobs()
    X[::7, 2] = np.nan
    inner = make_pipeline(SimpleImputer(strategy="constant"), SVC())
    filled = np.nan_to_num(X)
    assert_alike(make(inner).fit(X, y), make(SVC()).fit(filled, y), X, filled)
    for bare in (SVC(), KNeighborsClassifier(3)):
        with pytest.raises(ValueError, match="NaN"):
            make(bare).fit(X, y)


def texts(truth, seed):
    words = np.random.default_rng(seed).integers(8, size=(len(truth), 5)) + 5 * truth[:, None]
    return [" ".join(f"word{number}" for number in row) for row in words]


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_texts_are_left_to_a_vectorizer_inside(make, blobs, kind):
    _, truth, y = blobs()
    X = kind(texts(truth, 0))
    model = make(make_pipeline(TfidfVectorizer(), MultinomialNB())).fit(X, y)
    assert (model.labeled_iter_ > 0).any()
    assert model.score(X, truth) > 0.9


def test_a_data_frame_reaches_the_inner_estimator_with_its_names(make, blobs):
    X, truth, y = blobs()
    frame = pd.DataFrame({"note": texts(truth, 0), "size": X[:, 0]}, index=np.arange(120)[::-1])
    columns = make_column_transformer((TfidfVectorizer(), "note"), (StandardScaler(), ["size"]))
    assert (
        make(make_pipeline(columns, LogisticRegression())).fit(frame, y).score(frame, truth) > 0.85
    )


@pytest.mark.parametrize("named", [True, False])
def test_a_view_may_be_a_column_of_text_beside_a_column_of_numbers(blobs, named):
    X, truth, y = blobs()
    frame = pd.DataFrame({"note": texts(truth, 0), "size": X[:, 0]})
    data, views = (frame, ["note", "size"]) if named else (frame.to_numpy().tolist(), [0, 1])
    words = make_pipeline(TfidfVectorizer(), MultinomialNB())
    model = cotraining([words, GaussianNB()], views=views).fit(data, y)
    assert "word0" in model.estimators_[0][0].vocabulary_
    assert model.score(data, truth) > 0.8


@pytest.mark.parametrize(
    ("model", "key"),
    [
        (cotraining(SVC()), "estimators__gamma"),
        (cotraining([make_pipeline(SVC())]), "estimators__0__svc__gamma"),
        (selftraining(SVC()), "estimator__gamma"),
    ],
)
def test_a_grid_search_reaches_an_inner_estimators_parameter(blobs, model, key):
    X, _, y = blobs(labelled=40, apart=3)
    search = GridSearchCV(model, {key: [1e4, 0.1]}, cv=2).fit(X, y)
    assert search.best_params_ == {key: 0.1}
    assert search.best_estimator_.get_params()[key] == 0.1


def test_setting_one_helpers_parameter_changes_neither_the_others_nor_the_callers_list():
    helpers = [SVC()] * 3
    model = selftraining(helpers=helpers)
    model.set_params(helpers__1__C=5, helpers__2__C=7, helpers__2=LogisticRegression())
    assert [helper.C for helper in model.helpers] == [1, 5, 7]
    assert isinstance(model.helpers[2], LogisticRegression)
    assert [helper.C for helper in helpers] == [1, 1, 1]
    with pytest.raises(ValueError, match="helpers__C: name a place in the list"):
        model.set_params(helpers__C=2)


def test_the_shortcut_for_a_kernel_function_changes_nothing(make, blobs):
    X, _, y = blobs(classes=3)
    assert_alike(make(SVC(kernel=rbf_kernel)).fit(X, y), make(SVC(gamma="auto")).fit(X, y), X)
