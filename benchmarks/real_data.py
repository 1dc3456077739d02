"""The real data sets of the benchmarks, fully labelled, read from one folder.

Pretrained vectors are slow to compute, so they are kept in the folder that the environment variable
SELFLABEL_BENCHMARK_CACHE names, by default .venv/vectors. Delete it after changing a view.
"""

import json
import os
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from PIL import Image
from sklearn import datasets

from selflabel.io.models import DEFAULT_PICTURE_MODEL, DEFAULT_TEXT_MODEL
from selflabel.io.pictures import read_picture
from selflabel.views.pictures import PictureViews
from selflabel.views.tables import TableViews
from selflabel.views.tiles import cut
from selflabel.views.words import WordView

CACHE = Path(os.environ.get("SELFLABEL_BENCHMARK_CACHE", ".venv/vectors"))
ARCHIVES = {
    "flowers": "flowers-1000.tar",
    "trashnet": "trashnet-1000.tar",
    "eurosat": "eurosat-3000.tar.gz",
}
MAX_PICTURES = 1500
VISTEX_TILE = 16


class Data(NamedTuple):
    X: np.ndarray
    truth: np.ndarray  # classes, numbered from 0
    views: list[list[int]]

    def take(self, rows: np.ndarray) -> "Data":
        return Data(self.X[rows], self.truth[rows], self.views)


def _data(X: np.ndarray, labels: Any, views: dict[str, list[int]]) -> Data:
    return Data(X, np.unique(labels, return_inverse=True)[1], list(views.values()))


def load_mfeat(folder: Path) -> Data:
    """2,000 handwritten digits in six views."""
    files = sorted((folder / "mfeat").glob("mfeat-*.csv"))
    tables = [pd.read_csv(file).to_numpy(np.float64) for file in files]
    X, ends = np.hstack([t[:, :-1] for t in tables]), np.cumsum([t.shape[1] - 1 for t in tables])
    views = [part.tolist() for part in np.split(np.arange(ends[-1]), ends[:-1])]
    return Data(X, tables[0][:, -1].astype(np.intp), views)


def load_vistex_tiles(folder: Path) -> Data:
    """The 3,904 tiles of the 128 × 128 edition, by colour and texture alone."""
    files = sorted((folder / "vistex-128").glob("*.[0-9][0-9][0-9][0-9].*"))
    tiles = [(file, tile) for file in files for tile in cut(read_picture(file), VISTEX_TILE)]
    views = PictureViews(picture_model="none").fit([])
    X = views.transform([tile for _, tile in tiles])
    return _data(X, [file.name.split(".")[0] for file, _ in tiles], views.views_)


def load_table(folder: Path, name: str, useless: np.random.Generator | None = None) -> Data:
    """One of tables/, or of scikit-learn's small sets; with five random columns, if asked."""
    if (file := folder / "tables" / f"{name}.csv").exists():
        frame = pd.read_csv(file).drop(columns="id")
        labels = frame.pop("label")
    else:
        frame, labels = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    if useless:
        days = pd.date_range("2024-01-01", periods=365).strftime("%Y-%m-%d")
        frame["noise"], frame["price"] = useless.normal(size=len(frame)), useless.random(len(frame))
        for column, values in (("date", days), ("shift", [*"ab"]), ("clerk", [*"abcdefghij"])):
            frame[column] = useless.choice(values, len(frame))
    views = TableViews(text_model="none").fit(frame)
    return _data(views.transform(frame), labels, views.views_)


def load_described(folder: Path, name: str) -> Data:
    """A set of pictures, or one of texts/, in the views that `label` gives it."""
    if not (file := CACHE / f"{name}.npz").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(file, **(_pictures if name in ARCHIVES else _texts)(folder, name))
    stored = np.load(file)
    X, views = stored["X"], json.loads(str(stored["views"]))
    if name not in ARCHIVES:
        X = np.hstack([words := WordView().fit_transform(stored["texts"].tolist()), X])
        places = list(range(X.shape[1]))
        views = {"words": places[: words.shape[1]], "pretrained": places[words.shape[1] :]}
    return _data(X, stored["y"], views)


def peer_vectors(folder: Path, name: str) -> np.ndarray:
    """The same items' vectors at full precision. Needs torch and sentence-transformers, once."""
    stored = dict(np.load(file := CACHE / f"{name}.npz"))
    if "full" not in stored:
        import torch
        from sentence_transformers import SentenceTransformer
        from transformers import AutoModel, BitImageProcessorPil

        if name in ARCHIVES:
            prepare = BitImageProcessorPil.from_pretrained(DEFAULT_PICTURE_MODEL)
            model = AutoModel.from_pretrained(DEFAULT_PICTURE_MODEL)
            with _unpacked(folder, name) as root, torch.inference_mode():
                inputs = (
                    prepare(Image.open(root / id), return_tensors="pt") for id in stored["ids"]
                )
                stored["full"] = np.vstack([model(**each).pooler_output for each in inputs])
        else:
            stored["full"] = SentenceTransformer(DEFAULT_TEXT_MODEL).encode(
                stored["texts"].tolist()
            )
        np.savez(file, **stored)
    return stored["full"]


def _unpack(folder: Path, name: str, target: Path) -> Path:
    with tarfile.open(folder / ARCHIVES[name]) as archive:
        archive.extractall(target, filter="data")
    return target / name


@contextmanager
def _unpacked(folder: Path, name: str) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        yield _unpack(folder, name, Path(scratch))


def _pictures(folder: Path, name: str) -> dict[str, Any]:
    with _unpacked(folder, name) as root:
        ids = sorted(file.relative_to(root).as_posix() for file in root.glob("*/*.jpg"))
        ids = np.random.default_rng(0).permutation(ids)[:MAX_PICTURES].tolist()
        X = (views := PictureViews()).fit_transform([root / id for id in ids])
    labels = [id.split("/")[0] for id in ids]
    return {"X": X, "views": json.dumps(views.views_), "y": labels, "ids": ids}


def _texts(folder: Path, name: str) -> dict[str, Any]:
    from selflabel.views.pretrained import TextModel

    table = pd.read_csv(folder / "texts" / f"{name}.csv", dtype=str, keep_default_na=False)
    texts, labels = table["text"].tolist(), table["label"].tolist()
    return {"X": TextModel().transform(texts), "views": "{}", "y": labels, "texts": texts}
