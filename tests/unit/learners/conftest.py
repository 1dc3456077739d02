import numpy as np
import pytest


@pytest.fixture
def blobs():
    """Makes X, the truth, and a y that labels only the first rows. Classes take turns."""

    def make(rows=120, labelled=12, classes=2, apart=1.5, seed=0):
        truth = np.arange(rows) % classes
        centres = apart * (np.arange(6) % classes == truth[:, None])
        X = centres + np.random.default_rng(seed).normal(size=(rows, 6))
        return X, truth, np.where(np.arange(rows) < labelled, truth, -1)

    return make
