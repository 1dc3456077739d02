"""Where each co-training run starts: its first labels, unlabelled rows and test rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from selflabel.errors import InputError
from selflabel.seeds import rng_for
from selflabel.studies.conditions import (
    CeilingSettings,
    Condition,
    RunSettings,
    positives_in_first_labels,
)
from selflabel.studies.corpus import Corpus
from selflabel.studies.draws import Draw, split_groups
from selflabel.studies.typicalness import fill_bags

Chooser = Callable[[np.ndarray], np.ndarray]  # picks the first labels from the rows it is given


@dataclass(frozen=True)
class BagStarts:
    corpus: Corpus
    bags: Mapping[str, np.ndarray]  # from `fill_bags`
    settings: RunSettings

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


def make_draw(
    corpus: Corpus,
    choose_first: Chooser,
    settings: RunSettings | CeilingSettings,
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


def class_counts(sizes: np.ndarray, total: int, distribution: str) -> list[int]:
    """How many of `total` first labels each class gets: at least one."""
    if len(sizes) == 2:
        positives = positives_in_first_labels(sizes[1] / sizes.sum(), total, distribution)
        return [total - positives, positives]
    if total < len(sizes):
        raise InputError(f"{total} first labels cannot cover {len(sizes)} classes.")
    counts = np.ones(len(sizes), dtype=int)
    for _ in range(total - len(sizes)):
        counts[np.argmax(total * sizes / sizes.sum() - counts)] += 1
    if distribution == "nonmatching":
        by_size = np.argsort(sizes, kind="stable")
        counts[by_size] = counts[by_size[::-1]]
    return counts.tolist()


def draw_from_bag(
    bag: np.ndarray, truth: np.ndarray, counts: Sequence[int], rng: np.random.Generator
) -> np.ndarray:
    """`counts[c]` of the bag's rows of each class c."""
    shuffled = rng.permutation(bag)
    chosen = [shuffled[truth[shuffled] == code][:count] for code, count in enumerate(counts)]
    return rng.permutation(np.concatenate(chosen))


def split_rest(first: np.ndarray, rows: np.ndarray, rng: np.random.Generator) -> Draw:
    """Half of `rows` for testing, at random from those that are not first labels."""
    order = rng.permutation(rows)
    taken = np.zeros(rows.max() + 1, dtype=bool)
    taken[first] = True
    rest = order[~taken[order]]
    return Draw(first, rest[len(rows) // 2 :], rest[: len(rows) // 2])
