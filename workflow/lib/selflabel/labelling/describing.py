"""A folder of pictures as a data set with one row a picture."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from selflabel.dataset import Dataset
from selflabel.io.pictures import read_picture
from selflabel.progress import progress
from selflabel.seeds import rng_for
from selflabel.views.palettes_of_files import palettes_for
from selflabel.views.pooled import describe_picture, picture_columns

LONGEST_SIDE = 512  # larger photographs are shrunk: their detail costs time and tells little
PALETTE_PICTURES = 500
PICTURES_PER_WORKER = 200  # fewer are described before another process has started


def describe_pictures(
    pictures: Mapping[str, str], settings: Mapping[str, Any], workers: int
) -> Dataset:
    files, seed = list(pictures.values()), settings["seed"]
    sample = rng_for(seed, "palette pictures").permutation(files)[:PALETTE_PICTURES].tolist()
    # One thread each, so that the numbers do not depend on how many cores there are.
    with threadpool_limits(1):
        palette = next(palettes_for(sample, "kmeans", settings["colours"], seed, LONGEST_SIDE))
        workers = min(workers, len(files) // PICTURES_PER_WORKER + 1)
        rows = Parallel(workers, return_as="generator", inner_max_num_threads=1, backend="loky")(
            delayed(_describe)(file, palette, settings["tile"]) for file in files
        )
        X = np.array(list(progress(rows, "Describing pictures", len(files))))
    return Dataset.unlabelled(list(pictures), X, picture_columns(len(palette)), list(pictures))


def _describe(file: str, palette: np.ndarray, tile: int | str) -> np.ndarray:
    return describe_picture(read_picture(file, LONGEST_SIDE), palette, tile)
