"""The palettes of a set of picture files."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from selflabel.io.pictures import read_picture
from selflabel.progress import progress
from selflabel.seeds import rng_for
from selflabel.views.palette import kmeans_palette, sample_pixels, uniform_palette


def palettes_for(
    files: Sequence[str], kind: str, colours: int, seed: int, longest_side: int | None = None
) -> Iterator[np.ndarray]:
    """A palette for each picture: the same for all, unless `kind` is "per_picture"."""
    rng = rng_for(seed, "palette")
    pictures = (read_picture(file, longest_side) for file in progress(files, "Choosing colours"))
    if kind == "per_picture":
        return (kmeans_palette(sample_pixels([each], 1, rng), colours, rng) for each in pictures)
    if kind == "uniform":
        return repeat(uniform_palette(), len(files))
    return repeat(
        kmeans_palette(sample_pixels(pictures, len(files), rng), colours, rng), len(files)
    )
