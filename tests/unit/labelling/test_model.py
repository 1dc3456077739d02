import numpy as np
import pandas as pd
import pytest

from checkouts import ROOT, make_table
from selflabel import TableViews, load_model
from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.labelling.findings import verdict
from selflabel.labelling.labels import Labels
from selflabel.labelling.model import answer, fit_model
from selflabel.learners.method_names import METHODS
from selflabel.planning.plan import Plan
from selflabel.storage import load_state, save_state

TABLE = make_table(("elm", "oak"), 40).assign(site=["north", "south", "east", "west"] * 20)
TRUTH = dict(zip(TABLE["id"], TABLE["label"], strict=True))
CELLS = TABLE.drop(columns=["id", "label"])


def fitted(given, method="auto", checked=()):
    views = TableViews(text_model="none").fit(CELLS)
    X = views.transform(CELLS)
    dataset = Dataset.unlabelled(list(TRUTH), X, views.get_feature_names_out(), views.views_)
    state = {"is_table": True, "pretrained": "none", "state": views.state()}
    settings = Plan({}).studies.method_settings(method)
    return *fit_model(dataset, Labels(given, dict(checked)), state, method, settings), dataset


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    file = tmp_path_factory.mktemp("model") / "model.npz"
    fitted(dict(list(TRUTH.items())[:10]))[0].save(file)
    return file


@pytest.mark.parametrize("method", METHODS)
def test_a_stored_model_gives_the_same_answers_in_any_column_order(tmp_path, method):
    model, _, dataset = fitted(dict(list(TRUTH.items())[:10]), method)
    model.save(tmp_path / "model.npz")
    stored = load_model(tmp_path / "model.npz")
    np.testing.assert_array_equal(
        stored.predict_proba(CELLS.iloc[:, ::-1]), model.probabilities(dataset.X)
    )
    assert (stored.predict(CELLS) == TABLE["label"]).mean() > 0.95


def test_unseen_categories_and_empty_cells_pass_and_a_missing_column_is_named(saved):
    assert load_model(saved).predict(CELLS[:2].assign(site="moon", left_1=np.nan)).tolist() == [
        "elm",
        "oak",
    ]
    with pytest.raises(InputError, match='No column "left_2"'):
        load_model(saved).predict(CELLS.drop(columns="left_2"))


def test_what_a_person_said_stands_also_when_only_the_model_is_passed_on():
    given = dict(list(TRUTH.items())[:30]) | {"000": "oak"}  # the model would say elm
    model, _, dataset = fitted(given, checked={"079": "ash"})
    labels, probabilities = answer(model, dataset, {})
    assert labels["label"].tolist() == list((TRUTH | given | {"079": "ash"}).values())
    assert labels["given"].sum() == 31
    assert labels["guess"].iloc[[0, 79]].tolist() == ["", "oak"]
    assert probabilities.set_index("id").idxmax(axis=1).tolist() == labels["label"].tolist()


def test_rows_of_another_table_are_not_taken_for_the_labelled_ones():
    model, _, dataset = fitted(dict(list(TRUTH.items())[:10]))
    dataset.X[1:] += 1  # only the first row still has the same id and cells
    assert not answer(model, dataset, {})[0]["given"].any()


def test_labels_that_the_data_cannot_explain_lead_with_a_warning():
    def warning(given):
        model, fit, dataset = fitted(given)
        answers, settings = answer(model, dataset, given)[0], {"significance": 0.05, "seed": 0}
        return verdict(answers, Labels(given), fit, settings)["warning"]

    coins = np.random.default_rng(0).choice(["elm", "oak"], 70).tolist()
    assert "close to guessing" in warning(dict(zip(TRUTH, coins, strict=False)))[0]
    assert warning(dict(list(TRUTH.items())[:70])) == []


def cut_short(file):
    file.write_bytes(file.read_bytes()[:-200])


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


def pickled(file):
    np.savez(file, json=np.array([{"selflabel_model": 1}], dtype=object))


def changed(**parts):
    return lambda file: save_state(load_state(file) | parts, file)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (cut_short, "is damaged"),
        (flip_a_bit, "is damaged"),
        (pickled, "is damaged, or is no model"),
        (changed(learner={}), "is damaged"),
        (changed(selflabel_model=2), "has format 2.*Install a newer release"),
        (lambda file: file.unlink(), "does not exist"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_clearly(saved, tmp_path, damage, words):
    (tmp_path / "model.npz").write_bytes(saved.read_bytes())
    damage(tmp_path / "model.npz")
    with pytest.raises(InputError, match=words):
        load_model(tmp_path / "model.npz")


def test_a_model_from_an_earlier_release_still_gives_the_answers_that_it_gave_then():
    rows = pd.read_csv(ROOT / "tests/formats/2/answers.csv")
    found = load_model(ROOT / "tests/formats/2/model.npz").predict_proba(rows.drop(columns="oak"))
    np.testing.assert_allclose(found["oak"], rows["oak"], atol=1e-4)
