"""Items to numbers, in shards. Every vector is cached by the content of its item."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from selflabel.io.versions import whole_or_not_at_all
from selflabel.labelling.items import Items
from selflabel.views.pictures import PictureViews
from selflabel.views.pretrained import TextModel
from selflabel.views.tables import TableViews

PICTURES_PER_PART, TEXTS_PER_PART = 100, 2000  # the most work that a killed job loses


def views_from(views: Mapping[str, Any]) -> Any:
    """The fitted transformer, with its pretrained model."""
    if views["is_table"]:
        return TableViews.from_state(views["state"] | {"text_model": views["pretrained"]})
    return PictureViews.from_state(views["state"] | {"picture_model": views["pretrained"]})


def describe_shard(items: Items, views: Mapping[str, Any], shard: slice, cache: Path) -> np.ndarray:
    """All views of the shard's pictures, or the pretrained vectors of its texts, side by side."""
    if listing := items.listing:
        ids, pictures = items.ids[shard], views_from(views)
        return cached(
            [listing.checksums[item] for item in ids],
            lambda places: pictures.transform(list(listing.files([ids[p] for p in places]))),
            cache,
            PICTURES_PER_PART,
        )
    assert items.table
    cells = items.table.cells[list(items.text_columns)].iloc[shard]
    texts = cells.fillna("").astype(str).to_numpy().ravel().tolist()
    model = TextModel(views["pretrained"])
    vectors = cached(
        [hashlib.sha256(text.encode()).hexdigest() for text in texts],
        lambda places: model.transform([texts[place] for place in places]),
        cache,
        TEXTS_PER_PART,
    )
    return vectors.reshape(len(cells), -1)


def cached(
    keys: Sequence[str], describe: Callable[[list[int]], np.ndarray], cache: Path, part_size: int
) -> np.ndarray:
    """A row for each key. `describe` gets the places of the keys that no earlier job has seen."""
    places = {key.encode(): place for place, key in enumerate(keys)}
    rows: dict[bytes, np.ndarray] = {}
    for part in cache.glob("[!.]*.npz"):
        with np.load(part) as stored:
            found = {key: row for row, key in enumerate(stored["keys"].tolist()) if key in places}
            if found:
                rows |= dict(zip(found, stored["X"][list(found.values())], strict=True))
    missing = [key for key in places if key not in rows]
    for start in range(0, len(missing), part_size):
        batch = missing[start : start + part_size]
        X = describe([places[key] for key in batch])
        with whole_or_not_at_all(cache / f"{uuid4().hex}.npz") as draft:
            np.savez(draft, keys=batch, X=X)
        rows |= dict(zip(batch, X, strict=True))
    print(f"Described {len(missing)} items, and found {len(places) - len(missing)} in the cache.")
    return np.array([rows[key.encode()] for key in keys])


def join_shards(files: Sequence[str], count: int) -> np.ndarray:
    """Shard i of n holds every n-th item from the i-th on, so that new items spread over all."""
    first = np.load(files[0], mmap_mode="r")
    X = np.empty((count, first.shape[1]), first.dtype)
    for place, file in enumerate(files):
        X[place :: len(files)] = np.load(file)
    return X
