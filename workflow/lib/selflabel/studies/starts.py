"""Where each co-training run starts: its first labels, unlabelled rows and test rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from selflabel.errors import InputError
from selflabel.seeds import rng_for
from selflabel.studies.bags import fill_bags
from selflabel.studies.conditions import Condition
from selflabel.studies.corpus import Corpus
from selflabel.studies.draws import Draw, class_counts, draw_from_bag
from selflabel.studies.splitting import make_draw

Chooser = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class BagStarts:
    corpus: Corpus
    bags: Mapping[str, np.ndarray]  # "typical" and "untypical" rows, and everyone's "typicalness"
    settings: Mapping[str, Any]

    def __call__(self, condition: Condition, run: int) -> Draw:
        rng = self.stream(condition, run)
        return make_draw(self.corpus, self.chooser(condition, rng), self.settings, run, rng)

    def stream(self, condition: Condition, run: int) -> np.random.Generator:
        # The pair is left out of the seed, so that all pairs meet the same draws.
        _, *start = condition
        return rng_for(self.settings["seed"], "draw", *start, run)

    def chooser(self, condition: Condition, rng: np.random.Generator) -> Chooser:
        truth = self.corpus.truth(condition.positive)

        def choose(rows: np.ndarray) -> np.ndarray:
            sizes = np.bincount(truth[rows])
            counts = class_counts(sizes, self.settings["first_labels"], condition.distribution)
            return draw_from_bag(self._bag_among(rows, condition.bag), truth, counts, rng)

        return choose

    def _bag_among(self, rows: np.ndarray, bag: str) -> np.ndarray:
        corpus = self.corpus
        if len(rows) == len(corpus.codes):
            return self.bags[bag]
        scores = self.bags["typicalness"][rows]
        try:
            return rows[fill_bags(scores, corpus.codes[rows], corpus.classes, self.settings)[bag]]
        except InputError as error:
            raise InputError(f"{error} Only the training groups count: about half.") from None
