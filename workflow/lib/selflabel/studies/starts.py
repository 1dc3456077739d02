"""Where each co-training run starts: its first labels, unlabelled rows and test rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from selflabel.errors import InputError
from selflabel.seeds import rng_for
from selflabel.studies.conditions import BAGS, Condition, StudySettings, positives_in_first_labels
from selflabel.studies.corpus import Corpus
from selflabel.studies.draws import Draw, split_groups
from selflabel.studies.typicalness import fill_bags

# Picks the first labels from the rows that it is given.
Chooser = Callable[[np.ndarray, np.random.Generator], np.ndarray]


@dataclass(frozen=True)
class Starts:
    """First labels come from a bag, or from one of `choosers`, which know no label."""

    corpus: Corpus
    bags: Mapping[str, np.ndarray]  # from `fill_bags`
    settings: StudySettings
    choosers: Mapping[str, Chooser] = field(default_factory=dict)

    def __call__(self, condition: Condition, run: int) -> Draw:
        # The pair is left out of the seed, so that all pairs meet the same draws.
        start = condition[1:] if condition.bag in BAGS else (condition.bag,)
        rng = rng_for(self.settings["seed"], "draw", *start, run)
        return make_draw(self.corpus, partial(self.choose, condition), self.settings, run, rng)

    def choose(
        self, condition: Condition, rows: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        corpus, bags, count = self.corpus, self.bags, self.settings["first_labels"]
        if condition.bag not in BAGS:
            if count > len(rows) // 2:
                raise InputError(f"{len(rows)} rows are too few for {count} first labels.")
            return self.choosers[condition.bag](rows, rng)
        truth = corpus.truth(condition.positive)[rows]
        counts = class_counts(np.bincount(truth), count, condition.distribution)
        if len(rows) < len(corpus.codes):
            scores = bags["typicalness"][rows]
            try:
                bags = fill_bags(scores, corpus.codes[rows], corpus.classes, self.settings)
            except InputError as error:
                raise InputError(f"{error} Only the training groups count: about half.") from None
        return rows[draw_from_bag(bags[condition.bag], truth, counts, rng)]


def at_random(count: int, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(rows, min(count, len(rows) // 2), replace=False)


def make_draw(
    corpus: Corpus, choose: Chooser, settings: StudySettings, run: int, rng: np.random.Generator
) -> Draw:
    """`test_on` is "any" rows, rows of the training groups ("seen") or of others ("unseen")."""
    if settings["test_on"] == "any":
        rows = np.arange(len(corpus.codes))
        return split_rest(choose(rows, rng), rows, rng)
    sides = rng_for(settings["seed"], "groups", run)
    rows, others = split_groups(corpus.groups, corpus.codes, corpus.classes, 0.5, sides)
    draw = split_rest(choose(rows, rng), rows, rng)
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
