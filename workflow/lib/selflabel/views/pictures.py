"""All views of a picture: its colours, its texture, and what a pretrained model sees in it."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from selflabel.errors import InputError
from selflabel.io.models import DEFAULT_PICTURE_MODEL
from selflabel.io.pictures import Levels, Source, deep_levels, read_picture
from selflabel.views.appearance import describe_picture, picture_columns
from selflabel.views.pretrained import PictureModel, fetch_model, rows_of

LONGEST_SIDE = 512  # Larger photographs are shrunk: their detail costs time and tells little.


class PictureViews(TransformerMixin, BaseEstimator):
    """Pictures to rows of numbers. A row depends only on its picture and on `state()`.

    A picture is a path, an open binary file, or bytes of shape (height, width, 3).

    Parameters
    ----------
    picture_model : a name on huggingface.co, a folder, or "none".
    tile : the side of the tiles over which texture is averaged, or "whole".
    colours : the size of the palette.
    levels : the values that are black and white in pictures of more than 8 bits.
        By default `fit` finds them, and keeps them as `levels_`.
    n_jobs : the number of threads. It changes no result.
    """

    def __init__(
        self,
        picture_model: str = DEFAULT_PICTURE_MODEL,
        tile: int | str = 64,
        colours: int = 32,
        levels: Levels | None = None,
        n_jobs: int = 1,
    ) -> None:
        self.picture_model, self.tile, self.colours = picture_model, tile, colours
        self.levels, self.n_jobs = levels, n_jobs

    def fit(self, X: Iterable[Source | np.ndarray], y: None = None) -> Self:
        files = (each for each in _listed(X) if not isinstance(each, np.ndarray))
        self.levels_ = self.levels or deep_levels(files)
        return self

    def transform(self, X: Iterable[Source | np.ndarray]) -> np.ndarray:
        """Shape: (pictures, features), in float32."""
        model_vector = PictureModel(self.picture_model).vectorizer()

        def row(source: Source | np.ndarray) -> np.ndarray:
            picture = read_picture(source, LONGEST_SIDE, self.levels_)
            plain = describe_picture(picture, self.colours, self.tile)
            return np.concatenate([plain, model_vector(picture)])

        return rows_of(row, _listed(X), len(self.get_feature_names_out()), self.n_jobs)

    def get_feature_names_out(self, input_features: None = None) -> np.ndarray:
        return np.array([name for view in self._columns().values() for name in view], dtype=object)

    @property
    def views_(self) -> dict[str, list[int]]:
        """Each view's columns."""
        places = iter(range(len(self.get_feature_names_out())))
        return {view: [next(places) for _ in names] for view, names in self._columns().items()}

    def state(self) -> dict[str, Any]:
        return {
            "picture_model": fetch_model(self.picture_model, "picture"),
            "tile": self.tile,
            "colours": self.colours,
            "levels": list(self.levels_) if self.levels_ else None,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        levels = tuple(state["levels"]) if state["levels"] else None
        return cls(state["picture_model"], state["tile"], state["colours"], levels).fit([])

    def _columns(self) -> dict[str, list[str]]:
        names = PictureModel(self.picture_model).get_feature_names_out().tolist()
        return picture_columns(self.colours) | ({"pretrained": names} if names else {})


def _listed(pictures: Iterable[Source | np.ndarray]) -> Iterable[Source | np.ndarray]:
    if isinstance(pictures, str) or not isinstance(pictures, Iterable):
        raise InputError(f"{pictures}: give a list of pictures, not one path.")
    return pictures
