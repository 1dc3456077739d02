"""The speed of the pretrained views beside transformers and sentence-transformers, on one core.

Run it in the environment that tests/pretrained/test_default_models.py describes:
PYTHONPATH=workflow/lib python -m benchmarks.pretrained DATA
"""

import csv
import io
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from sentence_transformers import SentenceTransformer
from threadpoolctl import threadpool_limits
from transformers import AutoModel, BitImageProcessorPil

from benchmarks.timing import side_by_side
from selflabel.io.models import DEFAULT_PICTURE_MODEL, DEFAULT_TEXT_MODEL
from selflabel.views.pictures import PictureViews
from selflabel.views.pretrained import TextModel

PICTURES = 16
TEXTS = {"trec": 512, "clinc10": 512, "banking77": 512, "review_nudging": 32}
REPEATS = 3

Row = tuple[str, int, list[float]]  # the data, the number of items, and the peer's time and ours


def pictures(data: Path) -> Iterator[Row]:
    """From the file's bytes to the vector. Ours has the colour and texture views too."""
    processor = BitImageProcessorPil.from_pretrained(DEFAULT_PICTURE_MODEL)
    model, views = AutoModel.from_pretrained(DEFAULT_PICTURE_MODEL), PictureViews().fit([])

    def peer(files: list[io.BytesIO]) -> None:
        with torch.inference_mode():
            for start in range(0, len(files), 4):  # Larger batches are no faster on one core.
                batch = [Image.open(file) for file in files[start : start + 4]]
                model(**processor(batch, return_tensors="pt"))

    for name in ("flowers-1000.tar", "trashnet-1000.tar", "eurosat-3000.tar.gz"):
        with tarfile.open(data / name) as archive:
            members = [archive.extractfile(each) for each in archive if each.name.endswith(".jpg")]
            chosen = np.random.default_rng(0).choice(len(members), PICTURES, replace=False)
            files = [
                io.BytesIO(file.read()) for place in sorted(chosen) if (file := members[place])
            ]
        works = partial(peer, files), partial(views.transform, files)
        yield name.split("-")[0], PICTURES, side_by_side(*works, repeats=REPEATS)


def texts(data: Path) -> Iterator[Row]:
    """The peer reads only a text's first 256 tokens, and ours reads all."""
    peer, ours = SentenceTransformer(DEFAULT_TEXT_MODEL), TextModel()
    for name, count in TEXTS.items():
        with (data / "texts" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            sample = [row["text"] for row in csv.DictReader(file)][:count]
        works = partial(peer.encode, sample), partial(ours.transform, sample)
        yield name, count, side_by_side(*works, repeats=REPEATS)


if __name__ == "__main__":
    torch.set_num_threads(1)
    print("| Data | Peer, items a CPU second | Ours | Ratio |\n|---|---|---|---|")
    with threadpool_limits(1):
        for measure in (pictures, texts):
            for name, count, (peer, ours) in measure(Path(sys.argv[1])):
                print(f"| {name} | {count / peer:.1f} | {count / ours:.1f} | {peer / ours:.2f} |")
