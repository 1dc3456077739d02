import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.base import clone

from selflabel.errors import InputError
from selflabel.io.graphs import eight_bit
from selflabel.io.models import model_checksum
from selflabel.views.pictures import PictureViews
from selflabel.views.pretrained import PictureModel, TextModel, fetch_model
from tiny_models import picture_model, text_model

RAW = {"do_normalize": False, "size": 8}


def unit(*values):
    return pytest.approx(np.array(values) / np.linalg.norm(values), abs=1e-3)


def noise(seed, height=20, width=30):
    return np.random.default_rng(seed).integers(256, size=(height, width, 3), dtype=np.uint8)


def test_a_text_is_the_mean_of_its_tokens_and_a_missing_one_is_empty(tmp_path):
    texts = ["oak oak elm", "\ud800", 7, "", None, np.nan, pd.NA]
    X = TextModel(text_model(tmp_path)).transform(texts)
    assert X.dtype == np.float32 and X[0] == unit(0, 1, 1, 0, 2, 1)
    assert all(row == unit(1, 1, 1, 0, 0, 0) for row in X[1:3])
    assert all(row == unit(0, 1, 1, 0, 0, 0) for row in X[3:])


def test_a_long_text_counts_whole_in_parts_that_the_model_allows(tmp_path):
    name = text_model(tmp_path, {"sentence_bert_config.json": {"max_seq_length": 6}})
    assert TextModel(name).transform(["oak " * 11 + "elm"])[0] == unit(0, 3, 3, 0, 11, 1)


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode_mean_tokens": False, "pooling_mode_cls_token": True}, (0, 1, 0, 0, 0, 0)),
        ({"pooling_mode_max_tokens": True}, (0, 1, 1, 0, 1, 0)),
        ({"pooling_mode": "lasttoken"}, (0, 0, 1, 0, 0, 0)),
    ],
)
def test_the_models_own_pooling_is_used(tmp_path, pooling, expected):
    name = text_model(tmp_path, {"1_Pooling/config.json": pooling})
    assert TextModel(name).transform(["oak oak"])[0] == unit(*expected)


@pytest.mark.parametrize(
    ("preprocessor", "sides", "expected"),
    [
        (RAW, "h, w", (1, 0, 0.2)),
        ({"image_mean": [0.5] * 3, "image_std": [1, 1, 0.5], "size": 8}, "4, 6", (0.5, -0.5, -0.6)),
        (None, "224, 224", (0.515 / 0.229, -0.456 / 0.224, -0.206 / 0.225)),
    ],
)
def test_the_models_own_preprocessor_is_used(tmp_path, preprocessor, sides, expected):
    model = PictureModel(picture_model(tmp_path, preprocessor, sides))
    assert model.transform([np.full((5, 7, 3), (255, 0, 51), np.uint8)])[0] == unit(*expected)


@pytest.mark.parametrize("width", [10, 40, 400])
def test_the_ends_of_a_long_picture_count(tmp_path, width):
    picture = np.full((10, width, 3), (0, 0, 255), np.uint8)
    picture[:, : width // 10] = (255, 0, 0)
    model = PictureModel(picture_model(tmp_path, RAW | {"size": 50, "resample": 0}))
    for turned in (picture, np.rot90(picture)):
        assert model.transform([turned])[0] == unit(1, 0, 9)


def test_a_changed_folder_has_another_checksum_and_refuses_its_old_pinned_name(tmp_path):
    name = text_model(tmp_path / "my@model")
    pinned, checksum = fetch_model(name, "text"), model_checksum(name)
    assert TextModel(pinned).transform(["oak"])[0] == unit(0, 1, 1, 0, 1, 0)
    Path(name, "notes.txt").write_text("not part of the model")
    assert model_checksum(name) == model_checksum(pinned) == checksum
    text_model(Path(name), {"1_Pooling/config.json": {"pooling_mode": "cls"}})
    assert model_checksum(name) != checksum
    assert TextModel(name).transform(["oak"])[0] == unit(0, 1, 0, 0, 0, 0)
    with pytest.raises(InputError, match="the folder has changed"):
        TextModel(pinned).transform(["oak"])


@pytest.mark.parametrize(
    ("kind", "changes", "problem"),
    [
        ("text", {"model.onnx": None}, "has no model.onnx"),
        ("text", {"model.onnx": "junk"}, "is no usable text model"),
        ("text", {"tokenizer.json": None}, "has no tokenizer.json"),
        ("text", {"tokenizer.json": "{"}, "tokenizer.json is damaged"),
        ("text", {"model.onnx": None, "model.safetensors": ""}, "not a text model of the type"),
        ("picture", {}, "does not run as a picture model"),
    ],
)
def test_an_unusable_model_is_named_with_the_way_out(tmp_path, kind, changes, problem):
    name = text_model(tmp_path)
    for file, content in changes.items():
        (tmp_path / file).unlink() if content is None else (tmp_path / file).write_text(content)
    with pytest.raises(InputError, match=f"(?s){kind}_model=.*{problem}.*{kind}_model=none"):
        fetch_model(name, kind)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: there is no such folder"):
        fetch_model(str(tmp_path / "absent"), "text")


def test_eight_bit_weights_are_close_and_cannot_overflow_sixteen_bits():
    weights = np.random.default_rng(0).standard_t(3, (64, 200)).astype(np.float32)
    weights[:, 0] = 0
    whole, scales = eight_bit(weights)
    assert (abs(whole * scales - weights) <= scales * 0.501).all()
    pairs = whole.astype(int).reshape(32, 2, -1)
    for worst in (pairs.clip(min=0), -pairs.clip(max=0)):
        assert 30_000 < 255 * worst.sum(axis=1).max() < 2**15


def test_paths_open_files_and_arrays_give_the_same_row(tmp_path):
    picture, path = noise(0, 300, 700), tmp_path / "a.png"
    Image.fromarray(picture).save(path)
    views = PictureViews(picture_model(tmp_path / "model", RAW))
    with path.open("rb") as file:
        X = views.fit_transform([path, str(path), file, picture])
    assert X.dtype == np.float32 and (X[0] == X).all()
    assert sum(views.views_.values(), []) == list(range(X.shape[1]))
    assert len(set(views.get_feature_names_out())) == X.shape[1]
    assert X[0, views.views_["pretrained"]] == pytest.approx([3**-0.5] * 3, abs=0.01)


def test_a_row_depends_on_its_picture_alone(tmp_path):
    pictures = [noise(seed, 9 + 13 * seed) for seed in range(7)]
    views = PictureViews(picture_model(tmp_path, RAW), tile=8, n_jobs=3)
    alone = [clone(views).set_params(n_jobs=1).fit_transform([each])[0] for each in pictures]
    assert np.array_equal(views.fit_transform(pictures), alone)
    assert np.array_equal(pickle.loads(pickle.dumps(views)).transform(pictures), alone)
    assert views.transform([]).shape == (0, len(alone[0]))


def test_the_state_keeps_the_scale_of_deep_pictures(tmp_path):
    paths = [tmp_path / "bright.png", tmp_path / "dim.png"]
    for path, factor in zip(paths, (16, 2), strict=True):
        Image.fromarray(noise(0)[..., 0].astype(np.uint16) * factor).save(path)
    views = PictureViews("none", tile="whole", colours=8).fit(paths)
    again = PictureViews.from_state(json.loads(json.dumps(views.state())))
    assert again.levels_ == (0, 4095) and "pretrained" not in again.views_
    assert np.array_equal(again.transform(paths[1:]), views.transform(paths)[1:])


@pytest.mark.parametrize("pictures", ["photos", Path("photos"), noise(0), [np.zeros((4, 4, 3))]])
def test_what_is_no_list_of_pictures_is_refused(pictures):
    with pytest.raises(InputError, match="(?i)give a list"):
        PictureViews("none").fit([]).transform(pictures)


@pytest.mark.parametrize("texts", ["one text", pd.DataFrame({"text": ["oak"]})])
def test_what_is_no_list_of_texts_is_refused(texts):
    with pytest.raises(InputError, match="Give a list of texts"):
        TextModel("none").transform(texts)
