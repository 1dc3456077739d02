"""The real data sets of the benchmarks, read from one folder."""

import tarfile
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np
import pandas as pd
from PIL import Image

from selflabel.dataset import Dataset
from selflabel.design.seeds import rng_for
from selflabel.features.palette import kmeans_palette, sample_pixels
from selflabel.features.pooled import describe_picture, picture_columns
from selflabel.features.tiles import cut, tile_ids

COLOURS = 32
VISTEX_TILE = 16


def load_mfeat(folder: Path) -> Dataset:
    """2,000 handwritten digits in six views."""
    tables = {
        path.stem.removeprefix("mfeat-"): pd.read_csv(path).to_numpy(np.float64)
        for path in sorted((folder / "mfeat").glob("mfeat-*.csv"))
    }
    columns = {
        view: [f"{view}_{place}" for place in range(table.shape[1] - 1)]
        for view, table in tables.items()
    }
    X = np.hstack([table[:, :-1] for table in tables.values()])
    ids = [str(row) for row in range(len(X))]
    return _dataset(ids, X, columns, [str(int(digit)) for digit in tables["fou"][:, -1]], ids)


def load_vistex_tiles(folder: Path) -> Dataset:
    """The 3,904 tiles of the 128 × 128 edition, each described as a whole picture."""
    tiles, ids, groups = [], [], []
    for path in sorted((folder / "vistex-128").glob("*.ppm")):
        picture = _read_picture(path)
        names = tile_ids(path.name, picture.shape, VISTEX_TILE)
        tiles += list(cut(picture, VISTEX_TILE))
        ids += names
        groups += [path.name] * len(names)
    return _dataset(ids, *_describe(tiles), [name.split(".")[0] for name in groups], groups)


def load_eurosat(folder: Path) -> Dataset:
    """3,000 satellite pictures of ten kinds of land."""
    with tarfile.open(folder / "eurosat-3000.tar.gz") as archive:
        pictures = {
            member.name.removeprefix("eurosat/"): _read_picture(file)
            for member in archive
            if member.name.endswith(".jpg") and (file := archive.extractfile(member))
        }
    ids = sorted(pictures)
    labels = [PurePosixPath(name).parent.name for name in ids]
    return _dataset(ids, *_describe([pictures[name] for name in ids]), labels, ids)


def _read_picture(source: Path | IO[bytes]) -> np.ndarray:
    with Image.open(source) as image:
        return np.asarray(image.convert("RGB"))


def _describe(pictures: list[np.ndarray]) -> tuple[np.ndarray, dict[str, list[str]]]:
    rng = rng_for(0, "palette")
    palette = kmeans_palette(sample_pixels(pictures, len(pictures), rng), COLOURS, rng)
    X = np.array([describe_picture(picture, palette, "whole") for picture in pictures])
    return X, picture_columns(len(palette))


def _dataset(
    ids: list[str],
    X: np.ndarray,
    columns_by_view: dict[str, list[str]],
    labels: list[str],
    groups: list[str],
) -> Dataset:
    columns = [name for names in columns_by_view.values() for name in names]
    views = {view: list(map(columns.index, names)) for view, names in columns_by_view.items()}
    return Dataset(np.array(ids), X, columns, views, np.array(labels), np.array(groups))
