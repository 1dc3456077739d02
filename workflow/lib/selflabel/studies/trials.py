"""One method on one draw: it sees the first labels and the unlabelled rows, and no test row."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from selflabel.learners.methods import Views, fit_method
from selflabel.studies.draws import Draw


def fit_on_draw(
    method: str,
    X: np.ndarray,
    truth: np.ndarray,
    draw: Draw,
    views: Views,
    settings: Mapping[str, Any],
) -> Any:
    """The model's rows are `draw.first`, then `draw.unlabelled`."""
    y = np.concatenate([truth[draw.first], np.full(len(draw.unlabelled), -1)])
    return fit_method(method, X[np.concatenate([draw.first, draw.unlabelled])], y, views, settings)
