"""The names that labelling/describing.py imports. This module goes when that one does."""

import numpy as np

from selflabel.views import appearance
from selflabel.views.appearance import picture_columns as picture_columns


def describe_picture(picture: np.ndarray, palette: np.ndarray, tile: int | str) -> np.ndarray:
    return appearance.describe_picture(picture, len(palette), tile)
