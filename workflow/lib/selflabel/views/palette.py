"""Palettes, and the replacement of each pixel by its nearest palette colour."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from math import ceil

import numpy as np

from selflabel.seeds import rng_for

SAMPLE_PIXELS = 50_000
PIXELS_PER_BLOCK = 8192
LUMA = np.array([299, 587, 114])


def palettes_for(
    pictures: Iterable[np.ndarray], count: int, kind: str, colours: int, seed: int
) -> Iterator[np.ndarray]:
    """The studies' palette for each of `count` RGB pictures, which are taken one at a time.

    Call it as `palettes_for(map(read_picture, files), len(files), kind, colours, seed)`.
    `kind` is "kmeans" or "uniform", for one palette in all, or "per_picture".
    """
    rng = rng_for(seed, "palette")
    if kind == "per_picture":
        return (kmeans_palette(sample_pixels([each], 1, rng), colours, rng) for each in pictures)
    if kind == "uniform":
        return repeat(uniform_palette(), count)
    return repeat(kmeans_palette(sample_pixels(pictures, count, rng), colours, rng), count)


def sample_pixels(
    pictures: Iterable[np.ndarray], count: int, rng: np.random.Generator
) -> np.ndarray:
    """An equal share of pixels from each of `count` RGB pictures."""
    share = ceil(SAMPLE_PIXELS / count)
    samples = []
    for picture in pictures:
        pixels = picture.reshape(-1, 3)
        samples.append(pixels[rng.choice(len(pixels), min(share, len(pixels)), replace=False)])
    return np.concatenate(samples)


def kmeans_palette(pixels: np.ndarray, colours: int, rng: np.random.Generator) -> np.ndarray:
    """Whole RGB values, dark to light. Fewer than `colours` if the pixels have fewer."""
    from sklearn.cluster import KMeans  # not at the top: quantizing alone should start fast

    distinct, weights = np.unique(pixels, axis=0, return_counts=True)
    if len(distinct) <= colours:
        return _by_lightness(distinct)
    kmeans = KMeans(colours, n_init=1, random_state=rng.integers(2**31))
    kmeans.fit(distinct.astype(np.float64), sample_weight=weights)
    return _by_lightness(kmeans.cluster_centers_.round())


def uniform_palette() -> np.ndarray:
    """The centres of a grid of 4 reds, 4 greens and 2 blues."""
    four, two = [32, 96, 160, 224], [64, 192]
    return _by_lightness(np.array([(r, g, b) for r in four for g in four for b in two]))


def fixed_palette(colours: int) -> np.ndarray:
    """Labelling's palette, the same for any pictures: a spiral around the greys, dark to light."""
    place = np.arange(colours)[:, None]
    grey, saturation = (place + 0.5) / colours, place * 2**0.5 % 1
    # The golden angle spreads the hues evenly.
    hue = place * np.pi * (3 - 5**0.5) + np.arange(3) * 2 * np.pi / 3
    spiral = grey + saturation * np.minimum(grey, 1 - grey) * np.cos(hue)
    return (255 * spiral).round().astype(np.uint8)


def quantize(picture: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Each pixel's place in the palette; the darker colour where two are equally near."""
    # Whole numbers this small are exact in float32, so every machine gets the same answer.
    colours = palette.astype(np.float32)
    offsets = (colours**2).sum(axis=1)
    pixels = picture.reshape(-1, 3)
    places = np.empty(len(pixels), dtype=np.uint8)
    for start in range(0, len(pixels), PIXELS_PER_BLOCK):
        block = slice(start, start + PIXELS_PER_BLOCK)
        scores = pixels[block].astype(np.float32) @ (-2 * colours.T)
        scores += offsets
        places[block] = scores.argmin(axis=1)
    return places.reshape(picture.shape[:-1])


def _by_lightness(colours: np.ndarray) -> np.ndarray:
    distinct = np.unique(colours.astype(np.uint8), axis=0)
    return distinct[np.argsort(distinct @ LUMA, kind="stable")]
