"""Supervised reference scores: one learner on random sets of labelled rows."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from selflabel.learners.scores import winners
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.corpus import Corpus
from selflabel.studies.splitting import make_draw
from selflabel.studies.teams import make_learners


def run_ceilings(corpus: Corpus, kind: str, settings: Mapping[str, Any]) -> Rows:
    """A row for each random set, view and positive class."""
    rows = []
    for number in range(1, settings["ceiling_sets"] + 1):
        rng = rng_for(settings["seed"], "ceiling", number)
        choose = partial(_at_random, size=settings["ceiling_size"], rng=rng)
        first, _, test = make_draw(corpus, choose, settings, number, rng)
        used = np.concatenate([first, test])
        team = [(kind, view) for view in corpus.views]
        learners = dict(
            zip(corpus.views, make_learners(team, corpus, used, 2, settings), strict=True)
        )
        for view, positive in product(corpus.views, corpus.classes):
            truth = corpus.truth(positive)
            learners[view].fit(np.arange(len(first)), truth[first])
            predicted = winners(learners[view].probabilities(slice(len(first), None)))
            rows.append(
                {
                    "learner": kind,
                    "view": view,
                    "positive": positive,
                    "set": number,
                    "accuracy": float(np.mean(predicted == truth[test])),
                    "always_negative": float(np.mean(truth[test] == 0)),
                }
            )
    return rows


def _at_random(rows: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(rows, min(size, len(rows) // 2), replace=False)
