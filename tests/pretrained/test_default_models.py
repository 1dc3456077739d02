"""Holds our vectors to those of transformers and sentence-transformers.

These tests download three models (270 MB) and need PyTorch, so they run in an environment
of their own. From the project's folder, with any HF_* variables passed on:

    python3 -m venv "$scratch/pretrained"
    "$scratch/pretrained/bin/pip" install --quiet --requirement tests/pretrained/requirements.txt
    PYTHONPATH=$PWD/workflow/lib "$scratch/pretrained/bin/pytest" -n0 --noconftest tests/pretrained
"""

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from PIL import Image
from sentence_transformers import SentenceTransformer
from skimage import data
from transformers import AutoModel, BitImageProcessorPil

from selflabel.io.models import DEFAULT_PICTURE_MODEL, DEFAULT_TEXT_MODEL, REVISIONS
from selflabel.views.pictures import PictureViews
from selflabel.views.pretrained import PictureModel, TextModel, fetch_model

TEXTS = [
    "",
    "oak",
    "My card has not arrived. When was it sent?",
    "Où est le chêne? 橡树在哪里 🌳",
    "SELECT 3.14 FROM plots WHERE id = '#7';\n\t-- done",
    "Leaves were dried for two days, weighed, and photographed against a grey card. " * 15,
]


@pytest.fixture(scope="module", autouse=True)
def graphs_are_built_anew(tmp_path_factory):
    """A graph left in the cache would hide a fault in the code that builds it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path_factory.mktemp("graphs")))
        yield


@pytest.fixture(scope="module")
def pictures():
    greys = [np.dstack([grey] * 3) for grey in (data.brick(), data.grass()[:16, :16])]
    spot = np.pad(np.full((5, 5, 3), 200, np.uint8), [(20, 40), (30, 30), (0, 0)])
    return [data.astronaut(), data.chelsea(), data.immunohistochemistry(), *greys, spot, spot * 0]


@pytest.fixture(scope="module")
def sentence_model():
    return SentenceTransformer(DEFAULT_TEXT_MODEL, revision=REVISIONS[DEFAULT_TEXT_MODEL])


def cosines(ours, theirs):
    return (ours * theirs).sum(axis=1) / np.linalg.norm(theirs, axis=1)


def test_the_defaults_are_pinned():
    for name, kind in ((DEFAULT_PICTURE_MODEL, "picture"), (DEFAULT_TEXT_MODEL, "text")):
        assert fetch_model(name, kind) == f"{name}@{REVISIONS[name]}"


def test_pictures_get_the_vectors_of_transformers_without_its_crop(pictures):
    pinned = {"revision": REVISIONS[DEFAULT_PICTURE_MODEL]}
    processor = BitImageProcessorPil.from_pretrained(DEFAULT_PICTURE_MODEL, **pinned)
    whole = {"size": {"height": 224, "width": 224}, "do_center_crop": False}
    inputs = processor(list(map(Image.fromarray, pictures)), return_tensors="pt", **whole)
    with torch.inference_mode():
        theirs = AutoModel.from_pretrained(DEFAULT_PICTURE_MODEL, **pinned)(**inputs).pooler_output
    agreement = cosines(PictureModel().transform(pictures), theirs.numpy())
    assert agreement.min() > 0.99


def test_texts_get_the_vectors_of_sentence_transformers(sentence_model):
    empty, *others = cosines(TextModel().transform(TEXTS), sentence_model.encode(TEXTS))
    assert empty > 0.97 and min(others) > 0.99  # Rounding evens out less over two tokens.


def test_a_long_text_is_the_mean_of_its_parts(sentence_model):
    halves = ["the old oak tree grows " * 40, "my bank card was lost " * 40]  # 200 tokens each
    ours = TextModel().transform(["".join(halves)])
    features = sentence_model.encode(halves, output_value="token_embeddings")
    theirs = torch.cat(features).mean(dim=0, keepdim=True).numpy()
    assert cosines(ours, theirs) > 0.99


def test_an_onnx_model_from_the_hub_runs_at_its_own_precision(sentence_model):
    ours = TextModel("Xenova/all-MiniLM-L6-v2").transform(TEXTS)
    assert np.allclose(ours, sentence_model.encode(TEXTS), atol=1e-4)


def test_a_vector_is_the_same_alone_in_a_batch_and_in_threads(pictures):
    for model, items in ((TextModel, TEXTS), (PictureViews, pictures)):
        alone = np.vstack([model().fit_transform([item]) for item in items])
        assert np.array_equal(model(n_jobs=3).fit_transform(items[::-1])[::-1], alone)
