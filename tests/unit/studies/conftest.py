import numpy as np
import pytest

from selflabel.dataset import Dataset
from selflabel.settings import CotrainingVariant
from selflabel.studies import cotraining


@pytest.fixture
def dataset():
    """Three classes of 4, 6 and 8 pictures with 20 tiles each, in two views that overlap."""
    pictures = np.arange(360) // 20
    codes = np.searchsorted([4, 10], pictures, side="right")
    X = np.random.default_rng(0).normal(size=(360, 7)) + 1.5 * (np.arange(7) % 3 == codes[:, None])
    views = {"correlogram": [0, 1, 2], "histogram": [3, 4, 5, 6]}
    ids = [f"tile {row}" for row in range(360)]
    labels = dict(zip(ids, np.array(["bark", "fabric", "leaves"])[codes], strict=True))
    groups = [f"picture {number:02d}" for number in pictures]
    return Dataset.unlabelled(ids, X, "abcdefg", views, groups).with_labels(labels)


@pytest.fixture
def settings():
    """The thesis's, with one run."""
    return CotrainingVariant().model_dump() | {"seed": 0, "runs": 1, "score_every_round": True}


@pytest.fixture
def predictions(monkeypatch):
    """Collects every prediction that the co-training study scores."""
    found, score = [], cotraining.against_the_rest

    def recording(predicted, truth):
        found.extend(predicted.tolist())
        return score(predicted, truth)

    monkeypatch.setattr(cotraining, "against_the_rest", recording)
    return found
