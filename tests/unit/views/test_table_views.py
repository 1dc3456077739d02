import json
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from selflabel.errors import InputError
from selflabel.views import tables
from selflabel.views.tables import TableViews

WORDS = np.array(["moss", "damp", "shade", "dune", "dry", "sand", "rock", "roof", "grey"])
PLAIN = pd.DataFrame(
    {
        "x": [1, None, 4, 4],
        "c": ["red", "Red", "01", "01"],
        "same": 5,
        "name": ["a", "b", "c", "d"],
        "tick": [1, None, None, None],
    }
)


def sentences(count=40, words=WORDS, gap=" "):
    rng = np.random.default_rng(0)
    return [gap.join(rng.choice(words, 6)) for _ in range(count)]


def features(frame, **settings):
    views = TableViews(text_model="none", **settings).fit(frame)
    return pd.DataFrame(views.transform(frame), columns=views.get_feature_names_out())


def test_numbers_categories_ticks_and_what_is_left_out():
    views = TableViews()
    X = views.fit_transform(PLAIN)
    assert X.dtype == float
    assert X.tolist() == [[1, 1, 0, 1], [4, 1, 0, 0], [4, 0, 1, 0], [4, 0, 1, 0]]
    assert views.get_feature_names_out().tolist() == ["x", "c=red", "c=01", "tick"]
    assert (views.views_, views.number_columns_) == ({"all": [0, 1, 2, 3]}, ["x", "tick"])
    for words in ('median of their column in: "x"', '"same"', '"name"', '"tick"'):
        assert words in " ".join(views.notes_)


def test_new_rows_get_the_fitted_features():
    views = TableViews().fit(PLAIN)
    new = pd.DataFrame({"tick": [None, 1], "more": 0, "C": ["green", "RED"], "x": [None, "2"]})
    assert views.transform(new).tolist() == [[4, 0, 0, 0], [2, 1, 0, 1]]
    assert views.transform(pd.DataFrame([{"x": 1, "c": 1, "tick": None}])).tolist() == [
        [1, 0, 1, 0]
    ]
    with pytest.raises(InputError, match='No column "c"'):
        views.transform(PLAIN.drop(columns="c"))
    with pytest.raises(InputError, match='Row 1, column "x": "tall" is not a number'):
        views.transform(PLAIN.assign(x="tall"))


def test_any_type_of_column_is_taken():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3, 3], "Int64"),
            "wet": [True, False, True, False],
            "code": pd.Categorical([7, 7, None, 9]),
            "day": pd.to_datetime(["1970-01-02", None, "1970-01-04", "1970-01-04"], utc=True),
            "time": pd.to_timedelta([12, 24, 24, None], unit="h"),
            "price": [Decimal("1.5"), 2, None, 2.0],
            "tags": [["a"], ["a", "b"], ["b"], None],
        }
    )
    assert features(frame).to_dict("list") == {
        "0": [1, 3, 3, 3],
        "wet=TRUE": [1, 0, 1, 0],
        "wet=FALSE": [0, 1, 0, 1],
        "code=7": [1, 1, 0, 0],
        "day": [1, 3, 3, 3],
        "time": [0.5, 1, 1, 1],
        "price": [1.5, 2, 2, 2],
        "tags=a": [1, 1, 0, 0],
        "tags=b": [0, 1, 1, 0],
    }


def test_patterns_make_views():
    frame = pd.DataFrame(np.eye(4), columns=["f_1", "w [cm]", "F_2", "junk"])
    assert TableViews(["f_*", "w [cm]"]).fit(frame).views_ == {"f_*": [0, 2], "w [cm]": [1]}
    with pytest.raises(InputError, match="matches none"):
        TableViews(["g*"]).fit(frame)
    with pytest.raises(InputError, match='nothing to learn.*"same"'):
        TableViews().fit(PLAIN[["same"]])


def test_a_category_gives_few_features(monkeypatch):
    frame = pd.DataFrame({"c": [f"v{n % 200}" for n in range(1000)]})
    assert features(frame).shape == (1000, 30)
    monkeypatch.setattr(tables, "MAX_VALUES", 10_000)
    with pytest.raises(InputError, match="grows past"):
        features(frame)


@pytest.mark.parametrize(
    "layout", ["%Y-%m-%d", "%d.%m.%y", "%d/%m/%Y %H:%M", "%m/%d/%Y", "%d %b %Y"]
)
def test_a_date_is_one_number(layout):
    days = pd.DataFrame({"day": pd.to_datetime([40, 20, 20, 33], unit="D")})
    views = TableViews().fit(days["day"].dt.strftime(layout).to_frame())
    for frame in (days, days["day"].dt.strftime(layout).to_frame()):
        assert views.transform(frame).ravel().tolist() == [40, 20, 20, 33]
    with pytest.raises(InputError, match='"soon" is not a date'):
        views.transform(pd.DataFrame({"day": ["soon"]}))


def test_a_running_number_is_no_feature_unless_it_is_named():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "sample": rng.integers(1, 9, 30).cumsum(),
            "shuffled": rng.permutation(30),
            "day": pd.date_range("2024-01-01", periods=30, freq="W"),
            "sorted_width": np.sort(rng.random(30)),
            "count": rng.integers(0, 1000, 30),
        }
    )
    assert list(features(frame)) == ["sorted_width", "count"]
    assert '"sample", "shuffled", "day"' in TableViews().fit(frame).notes_[0]
    assert list(features(frame, views=["sample"])) == ["sample"]


def test_each_ticked_option_is_a_feature():
    frame = pd.DataFrame(
        {"by": ["bus, car", "car;tram", "bus", "Tram, bus", "car", "none", "none"]}
    )
    found = features(frame)
    assert list(found) == ["by=bus", "by=car", "by=tram", "by=none"]
    assert found.iloc[3].tolist() == [1, 0, 1, 0]


def test_free_text_is_told_from_names_files_dates_and_categories():
    frame = pd.DataFrame(
        {
            "english": sentences(),
            "chinese": sentences(words=list("苔藓潮湿沙丘岩石"), gap=""),
            "key": sentences(gap="_"),
            "file": [f"{text}.JPG" for text in sentences()],
            "person": [f"Ann Smith{n}" for n in range(40)],
            "day": pd.date_range("2024-01-01", periods=20).strftime("%B %d, %Y").tolist()[::-1] * 2,
            "answer": ["I do not agree at all", "I agree in full"] * 20,
        }
    )
    views = TableViews().fit(frame)
    assert views.text_columns_ == ["english", "chinese"]
    assert 'free text (text_columns= names others): "english", "chinese".' in views.notes_[0]
    assert TableViews(text_columns=["Person"]).fit(frame).text_columns_ == ["person"]
    assert TableViews(text_columns=[]).fit(frame).text_columns_ == []


def test_each_text_has_a_view_of_words_and_last_a_pretrained_one(monkeypatch):
    def lengths(texts):
        return np.array([[len(text), 1] for text in texts], np.float32)

    monkeypatch.setattr(tables, "TextModel", lambda name: SimpleNamespace(transform=lengths))
    frame = pd.DataFrame({"a": sentences(), "x": [0.5, 1] * 20, "b": [None, *sentences(39)]})
    views = TableViews().fit(frame)
    names = views.get_feature_names_out()
    X = views.transform(frame)
    assert list(views.views_) == ["all", "a: words", "b: words", "a: pretrained", "b: pretrained"]
    assert sum(views.views_.values(), []) == list(range(X.shape[1])) == list(range(len(names)))
    assert (X.dtype, X[0, -4:].tolist()) == (np.float32, [len(frame["a"][0]), 1, 0, 1])
    assert views.views_of(X.shape[1]) == views.views_


def test_a_table_of_nothing_but_text_is_learned_from_in_a_pipeline():
    frame = pd.DataFrame({"text": sentences(20, WORDS[:4]) + sentences(20, WORDS[4:])})
    y = np.repeat([0, 1], 20)
    pipeline = clone(make_pipeline(TableViews(text_model="none"), LogisticRegression()))
    assert pipeline.fit(frame[::2], y[::2]).score(frame[1::2], y[1::2]) == 1
    assert list(pipeline[0].views_) == ["text: words"]


def test_the_state_is_plain_data_and_gives_the_same_features():
    frame = pd.concat([PLAIN] * 10, ignore_index=True)
    frame = frame.assign(day=["31.01.2024", "02.02.2024"] * 20, text=sentences())
    views = TableViews(["x", "*"], text_model="none").fit(frame)
    state = views.state()
    stored = json.loads(json.dumps(state | {"words": None})) | {"words": state["words"]}
    back = TableViews.from_state(stored)
    assert np.array_equal(back.transform(frame), views.transform(frame))
    assert (back.views_, back.number_columns_) == (views.views_, views.number_columns_)
