"""Other ways to divide a corpus's features into views."""

from dataclasses import replace

import numpy as np

from selflabel.errors import InputError
from selflabel.seeds import rng_for
from selflabel.studies.corpus import Corpus, widths_of


def with_layout(corpus: Corpus, layout: str, seed: int) -> Corpus:
    if layout == "given":
        return corpus
    # Each view at a median distance of 1, so that none drowns the others when joined.
    joined = np.hstack([X / corpus.widths[name] ** 0.5 for name, X in corpus.views.items()])
    *kept, last = corpus.views.values()
    if layout == "joined":
        parts = [joined]
    elif layout == "last_split":
        parts = [*kept, *np.array_split(last, 2, axis=1)]
    else:
        shuffled = rng_for(seed, "layout").permutation(joined, axis=1)
        parts = np.array_split(shuffled, max(len(corpus.views), 2), axis=1)
    if not all(part.size for part in parts):
        raise InputError("There are too few features to split.")
    views = {f"part {n}": np.ascontiguousarray(part) for n, part in enumerate(parts, 1)}
    return replace(corpus, views=views, widths=widths_of(views, seed))
