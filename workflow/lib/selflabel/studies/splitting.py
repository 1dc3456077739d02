"""A draw for one run of the co-training study, with or without regard to groups."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from selflabel.seeds import rng_for
from selflabel.studies.corpus import Corpus
from selflabel.studies.draws import Draw, split_groups, split_rest


def make_draw(
    corpus: Corpus,
    choose_first: Callable[[np.ndarray], np.ndarray],
    settings: Mapping[str, Any],
    run: int,
    rng: np.random.Generator,
) -> Draw:
    """`test_on` is "any" rows, rows of the training groups ("seen") or of others ("unseen")."""
    if settings["test_on"] == "any":
        rows = np.arange(len(corpus.codes))
        return split_rest(choose_first(rows), rows, rng)
    sides = rng_for(settings["seed"], "groups", run)
    rows, others = split_groups(corpus.groups, corpus.codes, corpus.classes, 0.5, sides)
    draw = split_rest(choose_first(rows), rows, rng)
    return draw._replace(test=others) if settings["test_on"] == "unseen" else draw
