"""The real data sets of the benchmarks, fully labelled, read from one folder."""

import tarfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image

from selflabel.dataset import Dataset
from selflabel.io.folder import implied_labels, list_pictures
from selflabel.io.pictures import read_picture
from selflabel.labelling.describing import describe_pictures
from selflabel.views.tiles import cut

PICTURE_SETTINGS = {"colours": 32, "seed": 0, "tile": "whole"}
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
    labels = {str(row): f"{digit:.0f}" for row, digit in enumerate(tables["fou"][:, -1])}
    ids = list(labels)
    return Dataset.unlabelled(ids, X, columns, ids).with_labels(labels, by_group=False)


def load_vistex_tiles(folder: Path) -> Dataset:
    """The 3,904 tiles of the 128 × 128 edition, saved as pictures with meaningless names."""
    pictures, labels = list_pictures(folder / "vistex-128"), {}
    with TemporaryDirectory() as scratch:
        for picture, label in implied_labels(pictures).items():
            for place, tile in enumerate(cut(read_picture(pictures[picture]), VISTEX_TILE)):
                name = sha256(f"{picture} {place}".encode()).hexdigest() + ".png"
                Image.fromarray(tile).save(Path(scratch, name))
                labels[name] = label
        return _described(Path(scratch)).with_labels(labels, by_group=False)


def load_eurosat(folder: Path) -> Dataset:
    """3,000 satellite pictures of ten kinds of land."""
    with TemporaryDirectory() as scratch:
        dataset = _described(unpack_eurosat(folder, Path(scratch)))
    return dataset.with_labels(implied_labels(dataset.ids.tolist()), by_group=False)


def unpack_eurosat(folder: Path, target: Path) -> Path:
    with tarfile.open(folder / "eurosat-3000.tar.gz") as archive:
        archive.extractall(target, filter="data")
    return target / "eurosat"


def _described(folder: Path) -> Dataset:
    files = {name: str(file) for name, file in list_pictures(folder).items()}
    return describe_pictures(files, PICTURE_SETTINGS, workers=1)
